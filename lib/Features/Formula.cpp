// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/Formula.h"
#include "llvm/ADT/DenseSet.h"

namespace gbt {

Formula::Formula(Node N) {
  for (const Formula &Operand : N.Operands)
    N.Depth = std::max(N.Depth, Operand.depth() + 1);
  Root = std::make_shared<const Node>(std::move(N));
}

Formula Formula::selected(FeatureID F) {
  return Formula({.Is = Kind::Selected, .Feature = F});
}

Formula Formula::reaches(FeatureID F, int64_t Bound) {
  return Formula({.Is = Kind::Reaches, .Feature = F, .Number = Bound});
}

Formula Formula::all(std::vector<Formula> Operands) {
  return Operands.size() == 1 ? Operands.front()
                              : Formula({Kind::All, std::move(Operands)});
}

Formula Formula::any(std::vector<Formula> Operands) {
  return Operands.size() == 1 ? Operands.front()
                              : Formula({Kind::Any, std::move(Operands)});
}

Formula Formula::same(Formula A, Formula B) {
  return Formula({Kind::Same, {std::move(A), std::move(B)}});
}

Formula Formula::implies(Formula A, Formula B) {
  return any({!A, std::move(B)});
}

Formula Formula::atLeast(int64_t Count, std::vector<Formula> Operands) {
  const auto Size = int64_t(Operands.size());
  if (Count <= 0 || Count > Size)
    return constant(Count <= 0);
  if (Count == 1)
    return any(std::move(Operands));
  if (Count == Size)
    return all(std::move(Operands));
  return Formula(
      {.Is = Kind::AtLeast, .Operands = std::move(Operands), .Number = Count});
}

Formula Formula::operator!() const {
  return kind() == Kind::Not ? operands().front()
                             : Formula({Kind::Not, {*this}});
}

void forEachAtom(const Formula &F,
                 llvm::function_ref<void(const Formula &)> Visit) {
  llvm::DenseSet<const void *> Seen;
  for (SmallVector<const Formula *> Left = {&F}; !Left.empty();) {
    const Formula &Part = *Left.pop_back_val();
    if (Part.kind() == Formula::Kind::Selected ||
        Part.kind() == Formula::Kind::Reaches)
      Visit(Part);
    for (const Formula &Operand : Part.operands())
      if (Seen.insert(Operand.identity()).second)
        Left.push_back(&Operand);
  }
}

} // namespace gbt
