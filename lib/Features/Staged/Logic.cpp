// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Logic.h"

namespace gbt::staged {

Formula negated(const Formula &F) {
  for (bool Value : {false, true})
    if (F.isConstant(Value))
      return Formula::constant(!Value);
  return !F;
}

static Formula join(std::vector<Formula> Operands, bool IsAll) {
  for (const Formula &F : Operands)
    if (F.isConstant(!IsAll))
      return F;
  llvm::erase_if(Operands,
                 [&](const Formula &F) { return F.isConstant(IsAll); });
  return (IsAll ? Formula::all : Formula::any)(std::move(Operands));
}

Formula allOf(std::vector<Formula> Operands) {
  return join(std::move(Operands), /*IsAll=*/true);
}

Formula anyOf(std::vector<Formula> Operands) {
  return join(std::move(Operands), /*IsAll=*/false);
}

Truth::Truth(const Formula &F, const Formula &IsDefined)
    : NotFalse(anyOf({negated(IsDefined), F})) {
  if (!IsDefined.isConstant(true))
    True = allOf({IsDefined, F});
}

Truth Truth::combine(Formula (*Join)(std::vector<Formula>),
                     ArrayRef<Truth> Operands) {
  auto Joined = [&](auto Part) {
    std::vector<Formula> Parts;
    for (const Truth &T : Operands)
      Parts.push_back((T.*Part)());
    return Join(std::move(Parts));
  };
  Truth Result(Joined(&Truth::isNotFalse));
  if (llvm::any_of(Operands, [](const Truth &T) { return T.True.has_value(); }))
    Result.True = Joined(&Truth::isTrue);
  return Result;
}

Truth Truth::all(std::vector<Truth> Operands) {
  return combine(allOf, Operands);
}

Truth Truth::any(std::vector<Truth> Operands) {
  return combine(anyOf, Operands);
}

Truth Truth::implies(Truth A, Truth B) { return any({!A, std::move(B)}); }

Truth Truth::same(Truth A, Truth B) {
  if (A.True || B.True)
    return all({implies(A, B), implies(B, A)});
  return Truth(Formula::same(A.NotFalse, B.NotFalse));
}

Truth Truth::operator!() const {
  Truth Result(negated(isTrue()));
  if (True)
    Result.True = negated(NotFalse);
  return Result;
}

} // namespace gbt::staged
