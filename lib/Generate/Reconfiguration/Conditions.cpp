// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conditions.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt::reconfiguration {

using llvm::formatv;
using enum Formula::Kind;

namespace {

class ConditionWriter {
public:
  explicit ConditionWriter(ArrayRef<Wire> Wires) : Wires(Wires) {}
  std::string define(StringRef Name, const Formula &Holds);

private:
  void countUses(const Formula &F);
  std::string spellAtom(const Formula &F, bool Holds) const;
  std::string spell(const Formula &F, const Formula *Around);
  void addStatement(StringRef Text);

  const ArrayRef<Wire> Wires;
  llvm::DenseMap<const void *, unsigned> Uses;
  /// The local that holds each part that is used twice.
  llvm::DenseMap<const void *, std::string> Locals;
  std::string Body;
};

} // namespace

void ConditionWriter::countUses(const Formula &F) {
  if (++Uses[F.identity()] == 1)
    for (const Formula &Operand : F.operands())
      countUses(Operand);
}

std::string ConditionWriter::spellAtom(const Formula &F, bool Holds) const {
  const std::string Field =
      formatv("spec_{0}.of_{1}", F.feature() % 2 ? "now" : "was",
              Wires[F.feature() / 2].Name);
  if (F.kind() == Selected)
    return formatv("({0} == {1})", Field, int(Holds));
  return formatv("({0} {1} {2})", Field, Holds ? ">=" : "<", F.number());
}

/// Breaks lines after the operators that join conditions.
void ConditionWriter::addStatement(StringRef Text) {
  constexpr size_t Width = 80;
  std::string Line = "  ";
  while (!Text.empty()) {
    const size_t End = Text.find_first_of("&|");
    const StringRef Part =
        Text.take_front(End == StringRef::npos ? End : End + 1);
    Text = Text.drop_front(Part.size());
    if (Line.size() + Part.size() > Width && Line.size() > 2)
      Body += std::exchange(Line, "     ") + "\n";
    Line += Part;
  }
  Body += Line + "\n";
}

std::string ConditionWriter::spell(const Formula &F, const Formula *Around) {
  if (F.kind() == Selected || F.kind() == Reaches)
    return spellAtom(F, /*Holds=*/true);
  if (F.kind() == Not)
    return spellAtom(F.operands().front(), /*Holds=*/false);
  if (auto Known = Locals.find(F.identity()); Known != Locals.end())
    return Known->second;
  SmallVector<std::string> Parts;
  for (const Formula &Operand : F.operands())
    Parts.push_back(spell(Operand, &F));
  const std::string Text = llvm::join(Parts, F.kind() == All ? " & " : " | ");
  if (Uses[F.identity()] == 1)
    return Around && Around->kind() != F.kind() ? "(" + Text + ")" : Text;
  const std::string Local = formatv("spec_{0}", Locals.size() + 1);
  addStatement("const int " + Local + " = " + Text + ";");
  return Locals[F.identity()] = Local;
}

std::string ConditionWriter::define(StringRef Name, const Formula &Holds) {
  countUses(Holds);
  addStatement("return " + spell(Holds, nullptr) + ";");
  return formatv("static int {0}(void) {{\n{1}}\n\n", Name, Body);
}

std::string defineCondition(StringRef Name, const Formula &Holds,
                            ArrayRef<Wire> Wires) {
  return ConditionWriter(Wires).define(Name, Holds);
}

} // namespace gbt::reconfiguration
