// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Solving.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

namespace gbt {

static bool hasLaxFloats(const CompileCommand &Compile) {
  static constexpr StringRef Flags[] = {"-Ofast",
                                        "-ffast-math",
                                        "-ffinite-math",
                                        "-funsafe-math",
                                        "-fassociative-math",
                                        "-freciprocal-math",
                                        "-fno-signed-zeros",
                                        "-fno-honor-",
                                        "-fapprox-func",
                                        "-frounding-math",
                                        "-ffp-model",
                                        "-ffp-eval-method",
                                        "-fdenormal-fp-math",
                                        "-fsingle-precision-constant",
                                        "-fcx-",
                                        "-mfpmath=",
                                        "-mdaz-ftz",
                                        "-mrecip"};
  return llvm::any_of(Compile.Arguments, [](const Argument &A) {
    return llvm::any_of(
        Flags, [&](StringRef Flag) { return A.name().starts_with(Flag); });
  });
}

sym::Surroundings surroundingsOf(const Subject &S) {
  sym::Surroundings Around;
  Around.HasLaxFloats = hasLaxFloats(S.Compile);
  for (const auto &[Symbol, Place] : S.OrderDependent)
    if (const llvm::Function *F = S.Code->getFunction(Symbol))
      Around.Doubtful[F] = "the order of evaluation matters at " +
                           llvm::sys::path::filename(Place).str();
  for (const Stub &Each : S.Api.Stubs) {
    const llvm::Function *F = S.Code->getFunction(Each.Symbol);
    if (F && Each.Is == Stub::Kind::Nondet && F->arg_empty())
      Around.Inputs.insert(F);
    else if (F && Each.Is != Stub::Kind::Assume)
      Around.StandIns[F] = Each.Name;
  }
  if (const llvm::Function *Open = S.Code->getFunction("__gbt_fopen"))
    Around.StandIns[Open] = "fopen";
  for (const std::string &Thunk : S.Api.Thunks)
    if (const llvm::Function *F = S.Code->getFunction(Thunk))
      Around.Hidden.insert(F);
  if (const llvm::Function *Restrict = S.Code->getFunction(RestrictFunction))
    Around.Inputs.insert(Restrict);
  return Around;
}

Refutation refute(const Subject &S, const llvm::Function &Start, bool IsProgram,
                  const llvm::BitVector &Asked, Effort Budget,
                  sym::Variability *Products) {
  sym::Surroundings Around = surroundingsOf(S);
  Around.Products = Products;
  Around.IsProgram = IsProgram;
  sym::Meter Work(Budget * sym::Millisecond);
  sym::Proof Shown = prove(Start, Around, Asked, Work);
  return {std::move(Shown), llvm::divideCeil(Work.spent(), sym::Millisecond)};
}

} // namespace gbt
