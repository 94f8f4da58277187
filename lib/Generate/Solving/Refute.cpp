// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Solving.h"
#include "llvm/IR/Module.h"

namespace gbt {

Refutation refute(const Subject &S, const llvm::Function &Start, bool IsProgram,
                  const llvm::BitVector &Asked, Effort Budget) {
  sym::Surroundings Around;
  Around.IsProgram = IsProgram;
  for (const Stub &Each : S.Api.Stubs) {
    const llvm::Function *F = S.Code->getFunction(Each.Symbol);
    if (F && Each.Is == Stub::Kind::Nondet)
      Around.Inputs.insert(F);
    else if (F && Each.Is != Stub::Kind::Assume)
      Around.StandIns[F] = Each.Name;
  }
  if (const llvm::Function *Open = S.Code->getFunction("__gbt_fopen"))
    Around.StandIns[Open] = "fopen";
  for (const std::string &Thunk : S.Api.Thunks)
    if (const llvm::Function *F = S.Code->getFunction(Thunk))
      Around.Hidden.insert(F);

  sym::Meter Work(Budget * sym::Millisecond);
  sym::Proof Shown = prove(Start, Around, Asked, Work);
  return {std::move(Shown), llvm::divideCeil(Work.spent(), sym::Millisecond)};
}

} // namespace gbt
