// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The functions that allocate and release memory, or end the run.

#include "Run.h"
#include "llvm/IR/Module.h"

namespace gbt::sym {

using Kind = Object::Kind;

/// Whether this allocation fails.
static Term fails(Run &R) {
  if (R.isAbstract()) {
    // An allocator sets errno, and may be the user's own or run a handler.
    R.Objects.forget(R.Now.Bytes);
    return R.Pool.variable(1);
  }
  const Term Number = R.Now.Allocations + 1,
             Fails = decide(R, eq(R.How.FailingAllocation, Number));
  R.Now.Allocations = Number;
  return Fails;
}

static Term allocate(Run &R, Kind Is, Term Size, Term Fill) {
  Size = R.Pool.resize(Size, 64);
  if (!R.isAbstract())
    doubt(R, "a very large allocation", ult(Term::word(1 << 24), Size));
  if (!R.Now.When)
    return Term::word(0);
  return R.Objects[R.Objects.allocate(R.Now.Bytes, Is, Size, Fill)].Address;
}

static Term allocateOrFail(Run &R, Term Fails, Term Size, Term Fill) {
  if (Fails.isTrue())
    return Term::word(0);
  return ite(Fails, Term::word(0), allocate(R, Kind::Malloc, Size, Fill));
}

/// Its last argument is the size.
static Term mallocModel(Run &R, const Call &C) {
  const Term Fails = fails(R);
  return allocateOrFail(R, Fails, C.Arguments.back(),
                        R.Objects.indeterminate());
}

static Term callocModel(Run &R, const Call &C) {
  Term Fails = fails(R);
  Fails |= R.Pool.overflows(Op::Mul, C[0], C[1], /*IsSigned=*/false);
  return allocateOrFail(R, Fails, C[0] * C[1], zeroFill());
}

template <Kind Is> static Term newModel(Run &R, const Call &C) {
  const Term Address = allocate(R, Is, C[0], R.Objects.indeterminate());
  if (!R.isAbstract())
    return Address;
  noteCallbacks(R, C.Site, R.Code.getFunction(C.Name));
  if (C.Name.contains("nothrow"))
    return ite(fails(R), Term::word(0), Address);
  raise(R, fails(R));
  return Address;
}

static void release(Run &R, Term Pointer, Kind As, Term If) {
  for (const Target &T : targetsOf(R, Pointer)) {
    const Term Applies = If & T.When;
    if (!R.Now.When)
      return;
    if (T.Object == NoObject) {
      fault(R, FaultKind::BadFree, Applies & ~eq(T.Offset, 0));
      continue;
    }
    const Kind Is = R.Objects[T.Object].Is;
    if (Is != As && Is != Kind::Given) {
      if (R.isAbstract() && Pointer != Term::word(0))
        R.Objects.forget(R.Now.Bytes, /*EvenPrivate=*/Is != Kind::Foreign);
      fault(R, FaultKind::BadFree, Applies);
      continue;
    }
    Term &IsAlive = R.Objects.edit(R.Now.Bytes, T.Object).IsAlive;
    const Term WasAlive = std::exchange(IsAlive, IsAlive & ~Applies);
    fault(R, FaultKind::BadFree, Applies & ~(WasAlive & eq(T.Offset, 0)));
  }
}

template <Kind As> static Term freeModel(Run &R, const Call &C) {
  release(R, C[0], As, Term::truth(true));
  if (R.isAbstract())
    R.Objects.forget(R.Now.Bytes);
  return {};
}

static Term reallocModel(Run &R, const Call &C) {
  if (R.isAbstract()) {
    release(R, C[0], Kind::Malloc, Term::truth(true));
    R.Objects.forget(R.Now.Bytes);
    return R.arbitrary(64);
  }
  const Term Fails = fails(R);
  if (Fails.isTrue())
    return Term::word(0);
  Term Kept = Term::word(0);
  for (const Target &T : targetsOf(R, C[0]))
    if (T.Object != NoObject)
      Kept = ite(T.When, R.Objects[T.Object].Size, Kept);
  const Term New = allocate(R, Kind::Malloc, C[1], unsetFill());
  copy(R, New, C[0], ite(ult(Kept, C[1]), Kept, C[1]));
  if (R.Now.When)
    release(R, C[0], Kind::Malloc, ~Fails);
  // As in glibc, no bytes mean that the block is only freed.
  const Term OnlyFrees = eq(C[1], 0) & ~eq(C[0], 0);
  return ite(Fails | OnlyFrees, Term::word(0), New);
}

static Term exitModel(Run &R, const Call &) {
  finish(R);
  return {};
}

static Term abortModel(Run &R, const Call &) {
  fault(R, FaultKind::Abort);
  return {};
}

ArrayRef<NamedBuiltin> libraryFunctions() {
  static constexpr NamedBuiltin Table[] = {
      {"malloc", mallocModel, 1, true},
      {"aligned_alloc", mallocModel, 2, true},
      {"calloc", callocModel, 2, true},
      {"realloc", reallocModel, 2, true},
      {"free", freeModel<Kind::Malloc>, 1, true},
      {"_Znwm", newModel<Kind::New>, 1, true},
      {"_ZnwmRKSt9nothrow_t", newModel<Kind::New>, 1, true},
      {"_ZnwmSt11align_val_t", newModel<Kind::New>, 1, true},
      {"_Znam", newModel<Kind::NewArray>, 1, true},
      {"_ZnamRKSt9nothrow_t", newModel<Kind::NewArray>, 1, true},
      {"_ZnamSt11align_val_t", newModel<Kind::NewArray>, 1, true},
      {"_ZdlPv", freeModel<Kind::New>, 1, true},
      {"_ZdlPvm", freeModel<Kind::New>, 1, true},
      {"_ZdlPvSt11align_val_t", freeModel<Kind::New>, 1, true},
      {"_ZdlPvmSt11align_val_t", freeModel<Kind::New>, 1, true},
      {"_ZdaPv", freeModel<Kind::NewArray>, 1, true},
      {"_ZdaPvm", freeModel<Kind::NewArray>, 1, true},
      {"_ZdaPvSt11align_val_t", freeModel<Kind::NewArray>, 1, true},
      {"_ZdaPvmSt11align_val_t", freeModel<Kind::NewArray>, 1, true},
      {"exit", exitModel},
      {"_exit", exitModel},
      {"_Exit", exitModel},
      {"quick_exit", exitModel},
      {"__gbt_ran_out", exitModel},
      {"abort", abortModel},
  };
  return Table;
}

} // namespace gbt::sym
