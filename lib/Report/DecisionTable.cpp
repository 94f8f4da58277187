// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DecisionTable.h"
#include "Terminal.h"
#include "gbt/Report/Wording.h"
#include "llvm/Support/FormatVariadic.h"
#include <variant>

namespace gbt {

std::string termLabel(size_t Index) {
  std::string Label;
  for (size_t Rest = Index + 1; Rest > 0; Rest = (Rest - 1) / 26)
    Label.insert(Label.begin(), char('A' + (Rest - 1) % 26));
  return Label;
}

static StringRef operatorText(ItemKind K) {
  if (isShortCircuit(K))
    return neutralValue(K) ? " && " : " || ";
  return neutralValue(K) ? " & " : " | ";
}

std::string formula(const DecisionResult &D) {
  const Function &F = *D.ModelFunction;
  std::string Text;
  size_t NumTerms = 0;
  // Expressions and the text between them, the last first.
  SmallVector<std::variant<ItemIndex, StringRef>> Pending = {D.Model->Root};
  while (!Pending.empty()) {
    auto Next = Pending.pop_back_val();
    if (const auto *Punctuation = std::get_if<StringRef>(&Next)) {
      Text += *Punctuation;
      continue;
    }
    const Item &I = F.Items[std::get<ItemIndex>(Next)];
    if (I.IsNegated)
      Text += '!';
    if (I.Kind == ItemKind::Term) {
      Text += termLabel(NumTerms++);
      continue;
    }
    if (I.IsNegated ||
        (I.Is == Role::Operand && F.Items[I.Parent].Kind != I.Kind)) {
      Text += '(';
      Pending.push_back(StringRef(")"));
    }
    Pending.append({I.Children[1], operatorText(I.Kind), I.Children[0]});
  }
  return Text;
}

static void writeTerms(raw_ostream &OS, StringRef Margin,
                       const FunctionResult &F, const DecisionResult &D,
                       const DecisionTree &Tree, const TermStatuses &Terms) {
  std::vector<std::string> Texts;
  size_t TextWidth = 0;
  for (ItemIndex Term : D.Terms) {
    Texts.push_back(printable(expressionText(F.Items[Term], 44)));
    TextWidth = std::max(TextWidth, displayWidth(Texts.back()));
  }
  const size_t LabelWidth = termLabel(D.Terms.size() - 1).size();
  for (auto [Index, Text, Pair] : llvm::enumerate(Texts, D.Pairs)) {
    writePadded(OS << Margin << "  ", termLabel(Index), LabelWidth + 2);
    writePadded(OS, Text, TextWidth + 2);
    const Item &Term = D.ModelFunction->Items[Tree.terms()[Index]];
    if (Pair)
      writeColored(OS, Color::GREEN,
                   llvm::formatv("independent by vectors {0} and {1}",
                                 std::min(Pair->first, Pair->second) + 1,
                                 std::max(Pair->first, Pair->second) + 1));
    else if (Status S = Terms.lookup(&F.Items[D.Terms[Index]]);
             S == Status::Excluded || S == Status::Justified ||
             S == Status::Infeasible)
      OS << name(S);
    else if (std::optional<bool> Value = Term.constant())
      OS << (*Value ? "constant: true" : "constant: false");
    else if (!Tree.canBeIndependent(Index))
      OS << "constant terms keep it from deciding";
    else
      writeColored(OS, Color::RED,
                   hasVectors(D.Recorded) ? "no independence pair"
                                          : "vectors not recorded");
    OS << '\n';
  }
}

char valueLetter(std::optional<bool> Value) {
  if (!Value)
    return '-';
  return *Value ? 'T' : 'F';
}

static void writeVectors(raw_ostream &OS, StringRef Margin,
                         const DecisionResult &D, const DecisionTree &Tree) {
  const std::vector<Vector> Missing = D.missingVectors();
  if (D.Vectors.empty() && Missing.empty())
    return;
  const size_t CellWidth = termLabel(D.Terms.size() - 1).size() + 2;
  const char *RowLabel = "{0,9}  ";
  OS << Margin << llvm::formatv(RowLabel, "vector");
  for (size_t Index = 0; Index < D.Terms.size(); ++Index)
    writePadded(OS, termLabel(Index), CellWidth);
  OS << " result  count\n";

  auto WriteValues = [&](const Vector &V) {
    for (auto [Value, IsEffective] : llvm::zip_equal(V, Tree.effectiveTerms(V)))
      writePadded(OS, std::string{valueLetter(Value), IsEffective ? '*' : ' '},
                  CellWidth);
    OS << ' ' << valueLetter(Tree.result(V));
  };
  for (auto [Index, V, Count] : llvm::enumerate(D.Vectors, D.Counts)) {
    OS << Margin << llvm::formatv(RowLabel, Index + 1);
    WriteValues(V);
    OS << llvm::formatv(" {0,11}\n", Count);
  }
  for (const Vector &V : Missing) {
    writeColored(OS << Margin, Color::RED, llvm::formatv(RowLabel, "missing"));
    WriteValues(V);
    OS << '\n';
  }
}

void writeDecisionTable(raw_ostream &OS, StringRef Margin,
                        const FunctionResult &F, const DecisionResult &D,
                        const TermStatuses &Terms) {
  const DecisionTree Tree = D.tree();
  OS << Margin << "decision " << formula(D) << '\n';
  writeTerms(OS, Margin, F, D, Tree, Terms);
  writeVectors(OS, Margin, D, Tree);
}

} // namespace gbt
