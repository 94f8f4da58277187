// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Encoder.h"
#include "gbt/Features/Flatten.h"
#include "llvm/Support/raw_ostream.h"

namespace gbt::staged {

namespace {

/// It quotes every name, so that none is taken for a keyword.
class UVLWriter {
public:
  UVLWriter(const FeatureModel &Model, raw_ostream &OS)
      : Model(Model), OS(OS), Groups(Model.Features.size()) {
    for (const Group &G : Model.Groups)
      Groups[G.Parent].push_back(&G);
  }

  void write();

private:
  void writeName(FeatureID ID) { OS << '"' << Model.Features[ID].Name << '"'; }
  void writeFeature(FeatureID ID, unsigned Indent);
  void writeFormula(const Formula &F, const Formula *Around);

  const FeatureModel &Model;
  raw_ostream &OS;
  /// By parent.
  std::vector<SmallVector<const Group *, 2>> Groups;
};

} // namespace

/// Empty if it takes a cardinality.
static StringRef keywordOf(const Group &G) {
  const size_t Size = G.Members.size();
  if (G.Max != Size)
    return G.Min == 1 && G.Max == 1 ? "alternative" : "";
  return G.Min == Size ? "mandatory"
         : G.Min == 0  ? "optional"
         : G.Min == 1  ? "or"
                       : "";
}

void UVLWriter::writeFeature(FeatureID ID, unsigned Indent) {
  OS.indent(Indent);
  writeName(ID);
  OS << (Model.Features[ID].IsAbstract ? " {abstract true}\n" : "\n");
  for (const Group *G : Groups[ID]) {
    OS.indent(Indent + 2) << keywordOf(*G);
    if (keywordOf(*G).empty())
      OS << '[' << G->Min << ".." << std::max(G->Min, G->Max) << ']';
    OS << '\n';
    for (FeatureID Member : G->Members)
      writeFeature(Member, Indent + 4);
  }
}

void UVLWriter::writeFormula(const Formula &F, const Formula *Around) {
  using enum Formula::Kind;
  if (F.kind() == Selected)
    return writeName(F.feature());
  if (F.kind() == Not) {
    OS << '!';
    return writeFormula(F.operands().front(), &F);
  }
  // UVL has no constants, and every product has the root.
  if (F.operands().empty()) {
    OS << (F.kind() == Any ? "!" : "");
    return writeName(*Model.Root);
  }
  const bool HasBrackets =
      Around && (Around->kind() != F.kind() || F.kind() == Same);
  OS << (HasBrackets ? "(" : "");
  llvm::interleave(
      F.operands(), OS, [&](const Formula &Part) { writeFormula(Part, &F); },
      F.kind() == Same  ? " <=> "
      : F.kind() == All ? " & "
                        : " | ");
  OS << (HasBrackets ? ")" : "");
}

void UVLWriter::write() {
  if (llvm::any_of(Model.Groups,
                   [](const Group &G) { return keywordOf(G).empty(); }))
    OS << "include\n  Boolean.group-cardinality\n";
  OS << "features\n";
  writeFeature(*Model.Root, 2);
  if (!Model.Constraints.empty())
    OS << "constraints\n";
  for (const Constraint &C : Model.Constraints) {
    OS << "  ";
    writeFormula(C.Holds, nullptr);
    OS << '\n';
  }
}

void writeUVL(const FeatureModel &Flat, raw_ostream &OS) {
  UVLWriter(Flat, OS).write();
}

/// The features determine each variable without a name, so the clauses have as
/// many solutions as the model has products.
void writeDIMACS(const FeatureModel &Flat, raw_ostream &OS) {
  Solver S;
  Encoder E(S);
  for (auto [ID, F] : llvm::enumerate(Flat.Features))
    OS << "c " << E.selected(ID) << ' ' << F.Name << '\n';
  for (const Constraint &Rule : rulesOf(Flat))
    E.require(Rule.Holds);
  OS << "p cnf " << S.variableCount() << ' ' << S.clauses().size() << '\n';
  for (const Clause &C : S.clauses()) {
    for (Literal L : C)
      OS << L << ' ';
    OS << "0\n";
  }
}

} // namespace gbt::staged
