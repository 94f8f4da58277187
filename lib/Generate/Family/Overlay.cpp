// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Overlay.h"
#include "../Subject/Switches.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt::family {

using llvm::formatv;
using Form = LiftedArm::Form;

/// What a switch statement is given so that it takes none of its cases.
constexpr StringRef NoCase = "0x6b5d3a17";

bool Overlay::isAdded(uint32_t Offset) const {
  const auto Next = Added.upper_bound(Offset);
  return Next != Added.begin() && Offset < std::prev(Next)->second;
}

namespace {

/// Changes to a file, by token.
class Editor {
public:
  Editor(const UnitFile &F, uint32_t File)
      : F(F), File(File), IsErased(F.Regions.size()) {}

  void erase(uint32_t First, uint32_t End) { IsErased.set(First, End); }
  void lift(const LiftedGroup &G, const LiftedArm &A, const std::string &On);
  void replace(uint32_t Token, std::string Text) {
    Replacements[Token] = std::move(Text);
  }
  Overlay finish();

private:
  struct Insertion {
    std::string Text;
    /// If set, Text starts with the `if` that asks for this arm.
    std::pair<const LiftedGroup *, const LiftedArm *> Asks;
  };

  void liftCases(const LiftedArm &A, const Insertion &Opening,
                 const std::string &On);

  const UnitFile &F;
  const uint32_t File;
  llvm::BitVector IsErased;
  std::map<uint32_t, std::vector<Insertion>> Before, After;
  std::map<uint32_t, std::string> Replacements;
  /// By the parentheses of a switch, what hides the labels that are off.
  std::map<std::pair<uint32_t, uint32_t>, std::string> Masks;
};

} // namespace

void Editor::liftCases(const LiftedArm &A, const Insertion &Opening,
                       const std::string &On) {
  for (auto [Position, Label] : llvm::enumerate(A.Labels)) {
    const auto [Case, Colon] = Label;
    std::string &Mask = Masks[A.Operand];
    Mask += "if (__gbt_value == (";
    for (uint32_t At = Case + 1; At < Colon; ++At)
      Mask += F.spelling(At).str() + " ";
    Mask += ")) { if (!" + On + ") __gbt_value = " + NoCase.str() + "; } ";
    const uint32_t End =
        Position + 1 < A.Labels.size() ? A.Labels[Position + 1].first : A.End;
    if (End == Colon + 1)
      continue;
    After[Colon].push_back(Opening);
    Before[End].push_back({"}"});
  }
}

/// The arm's directives are gone, so text can go where they were.
void Editor::lift(const LiftedGroup &G, const LiftedArm &A,
                  const std::string &On) {
  const Insertion Opening{"if (" + On + ") {", {&G, &A}};
  const std::string Jump =
      formatv("goto __gbt_else_{0}; } else __gbt_else_{0}:", A.First);
  switch (A.Is) {
  case Form::Statements:
    if (A.Body == A.End)
      return;
    After[A.Body - 1].push_back(Opening);
    return Before[A.End].push_back(
        {F.spelling(A.End - 1) == ":" ? "; }" : "}"});
  case Form::Cases:
    return liftCases(A, Opening, On);
  case Form::BeforeElse:
    After[A.First - 1].push_back(Opening);
    return Before[A.End].push_back({Jump});
  case Form::AfterElse:
  case Form::LastElse:
    After[A.First].push_back(Opening);
    return Before[A.End].push_back(
        {A.Is == Form::LastElse ? "}" : "else " + Jump + " if (0) {}"});
  }
}

Overlay Editor::finish() {
  for (const auto &[Operand, Mask] : Masks) {
    After[Operand.first].push_back(
        {"__extension__({ __auto_type __gbt_value = +("});
    Before[Operand.second].push_back({"); " + Mask + "__gbt_value; })"});
  }
  Overlay Result{File};
  std::string &Text = Result.Text;
  auto Insert = [&](const auto &All, uint32_t Token) {
    const auto Found = All.find(Token);
    if (Found == All.end())
      return;
    for (const Insertion &Each : Found->second) {
      Text += ' ';
      if (Each.Asks.first)
        Result.Asking[Text.size()] = Each.Asks;
      Result.Added[Text.size()] = Text.size() + Each.Text.size();
      Text += Each.Text + ' ';
    }
  };
  const StringRef Original = F.lexed().Text;
  uint32_t Done = 0;
  for (auto [Token, Spelled] : llvm::enumerate(F.lexed().Tokens)) {
    Text += Original.slice(Done, Spelled.Offset);
    Done = Spelled.Offset + Spelled.Length;
    Insert(Before, Token);
    const StringRef Word = F.spelling(Token);
    const auto Other = Replacements.find(Token);
    if (!IsErased[Token]) {
      Result.Tokens[Text.size()] = Token;
      Text += Other == Replacements.end() ? Word : Other->second;
    }
    if (IsErased[Token] || Other != Replacements.end())
      Text.append(Word.count('\n'), '\n');
    Insert(After, Token);
  }
  Text += Original.substr(Done);
  return Result;
}

Overlay liftedText(const Presence &Has, const Dependence::View &Seen,
                   uint32_t File, Switches &Asked) {
  const UnitFile &F = Has.Code.Files[File];
  Editor Edits(F, File);
  std::map<ChunkIndex, ProductSet> Alike;
  for (const LiftedGroup &G : Seen.lifts().groups()) {
    if (Has.Code.Chunks[G.Chunk].File != File)
      continue;
    if (!Alike.contains(G.Chunk))
      Alike[G.Chunk] = Seen.alike(G.Chunk);
    uint32_t Done = G.First;
    for (const LiftedArm &A : G.Arms) {
      if (!Has.of(A.Region).meets(Alike[G.Chunk]))
        continue;
      Edits.erase(std::exchange(Done, A.End), A.First);
      Edits.lift(G, A, switchExpression(Asked.of(Has.of(A.Region))));
    }
    Edits.erase(Done, G.End);
  }
  for (auto [In, Token] : Seen.lifts().values())
    if (In == File)
      Edits.replace(Token,
                    switchExpression(Has.dimensionOf(F.spelling(Token))));
  return Edits.finish();
}

} // namespace gbt::family
