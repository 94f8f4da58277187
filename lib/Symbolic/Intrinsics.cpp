// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's intrinsics other than those of libm, and gbt's hooks.

#include "Run.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace gbt::sym {

using namespace llvm;

static Term nothing(Run &, const Call &) { return {}; }
static Term first(Run &, const Call &C) { return C[0]; }
static Term anything(Run &R, const Call &C) { return R.arbitrary(C.Width); }

static Term markHook(Run &R, const Call &C) {
  mark(R, C[0]);
  return {};
}

static Term faultHook(Run &R, const Call &C) {
  if (!R.isAbstract())
    fault(R, FaultKind(pin(R, C[0], "a fault").value()));
  return {};
}

static Term assumeHook(Run &R, const Call &C) {
  R.Abstract.Assumes = true;
  assume(R, ~eq(C[0], 0));
  return {};
}

static Term switchHook(Run &R, const Call &C) {
  return R.How.Switch ? R.How.Switch(C[0].value()) : R.arbitrary(C.Width);
}

template <bool Copies> static Term transfer(Run &R, const Call &C) {
  const Term Size = R.Pool.resize(C[2], 64);
  if (R.isAbstract() && !C[3].isFalse()) {
    // It is volatile.
    R.Objects.expose(C[0]);
    R.Objects.forget(R.Now.Bytes);
  } else if (Copies) {
    copy(R, C[0], C[1], Size);
  } else {
    fill(R, C[0], C[1], Size);
  }
  return {};
}

template <bool Starts> static Term lifetime(Run &R, const Call &C) {
  const Targets Found = R.Objects.resolve(C.Arguments.back());
  if (Found.size() == 1 && Found[0].Object != NoObject &&
      R.Objects[Found[0].Object].Is == Object::Kind::Stack)
    R.Objects.edit(R.Now.Bytes, Found[0].Object) = {
        Term::truth(Starts), R.Objects.indeterminate(), {}};
  return {};
}

/// Says that the registers are used up, so that all arguments are in memory.
static Term startArguments(Run &R, const Call &C) {
  if (Triple(R.Code.getTargetTriple()).getArch() != Triple::x86_64 ||
      !R.top().Variadic.exists()) {
    cut(R, "variable arguments");
    return {};
  }
  store(R, C[0], Term(32, 48));
  store(R, C[0] + 4, Term(32, 176));
  store(R, C[0] + 8, R.top().Variadic);
  store(R, C[0] + 16, Term::word(0));
  return {};
}

static Term copyArguments(Run &R, const Call &C) {
  copy(R, C[0], C[1], Term::word(24));
  return {};
}

template <unsigned Piece> static Term reverse(Run &R, const Call &C) {
  Term Result = extract(C[0], 0, Piece);
  for (unsigned Low = Piece; Low < C.Width; Low += Piece)
    Result = R.Pool.concat(Result, extract(C[0], Low, Piece));
  return Result;
}

static Term countOnes(Run &R, const Call &C) {
  const unsigned Narrow = std::min(C.Width, Log2_32(C.Width) + 1);
  Term Count(Narrow, 0);
  for (unsigned Bit = 0; Bit < C.Width; ++Bit)
    Count = Count + R.Pool.resize(extract(C[0], Bit, 1), Narrow);
  return R.Pool.resize(Count, C.Width);
}

template <bool AreLeading> static Term countZeros(Run &R, const Call &C) {
  Term Count = C[1].isTrue() ? R.arbitrary(C.Width) : C[0].like(C.Width);
  for (unsigned Zeros = C.Width; Zeros-- > 0;)
    Count = ite(extract(C[0], AreLeading ? C.Width - 1 - Zeros : Zeros, 1),
                C[0].like(Zeros), Count);
  return Count;
}

template <bool IsLeft> static Term funnel(Run &, const Call &C) {
  const Term Width = C[2].like(C.Width), By = apply(Op::URem, C[2], Width),
             High = apply(Op::Shl, C[0], IsLeft ? By : Width - By);
  return High | apply(Op::LShr, C[1], IsLeft ? Width - By : By);
}

static Term absolute(Run &, const Call &C) {
  const Term Negated = C[0].like(0) - C[0];
  return ite(signOf(C[0]), Negated, C[0]);
}

template <Op Less, bool IsLeast> static Term extreme(Run &, const Call &C) {
  return ite(apply(Less, C[0], C[1]), C[!IsLeast], C[IsLeast]);
}

template <Op Is, bool IsSigned>
static Term withOverflow(Run &R, const Call &C) {
  const unsigned Low =
      8 * R.Objects.layout()
              .getStructLayout(cast<StructType>(C.Site->getType()))
              ->getElementOffset(1);
  const Term Value = R.Pool.resize(apply(Is, C[0], C[1]), Low);
  return R.Pool.resize(
      R.Pool.concat(R.Pool.overflows(Is, C[0], C[1], IsSigned), Value),
      C.Width);
}

/// What an optimiser finds out is not for a proof to rely on.
static Term objectSize(Run &R, const Call &C) {
  return R.isAbstract() || C[1].isTrue() ? R.arbitrary(C.Width)
                                         : Term(C.Width, ~uint64_t(0));
}

static Term mask(Run &, const Call &C) { return C[0] & C[1]; }

ArrayRef<NamedBuiltin> intrinsics() {
  static constexpr NamedBuiltin Table[] = {
      {MarkHook, markHook, 1, true},
      {FaultHook, faultHook, 1, true},
      {AssumeHook, assumeHook, 1, true},
      {SwitchHook, switchHook, 1, true},
      {ComparedHook, nothing, 0, true},
      {UndefinedHook, anything, 0, true},
      {"llvm.abs", absolute, 1, true},
      {"llvm.assume", nothing, 0, true},
      {"llvm.bitreverse", reverse<1>, 1, true},
      {"llvm.bswap", reverse<8>, 1, true},
      {"llvm.ctlz", countZeros<true>, 2, true},
      {"llvm.ctpop", countOnes, 1, true},
      {"llvm.cttz", countZeros<false>, 2, true},
      {"llvm.donothing", nothing, 0, true},
      {"llvm.expect", first, 1, true},
      {"llvm.expect.with.probability", first, 1, true},
      {"llvm.experimental.noalias.scope.decl", nothing, 0, true},
      {"llvm.fshl", funnel<true>, 3, true},
      {"llvm.fshr", funnel<false>, 3, true},
      {"llvm.invariant.end", nothing, 0, true},
      {"llvm.invariant.start", anything, 0, true},
      {"llvm.is.constant", anything, 0, true},
      {"llvm.launder.invariant.group", first, 1, true},
      {"llvm.lifetime.end", lifetime<false>, 1, true},
      {"llvm.lifetime.start", lifetime<true>, 1, true},
      {"llvm.memcpy", transfer<true>, 4, true},
      {"llvm.memcpy.inline", transfer<true>, 4, true},
      {"llvm.memmove", transfer<true>, 4, true},
      {"llvm.memset", transfer<false>, 4, true},
      {"llvm.memset.inline", transfer<false>, 4, true},
      {"llvm.objectsize", objectSize, 2, true},
      {"llvm.prefetch", nothing, 0, true},
      {"llvm.ptrmask", mask, 2, true},
      {"llvm.sadd.with.overflow", withOverflow<Op::Add, true>, 2, true},
      {"llvm.smax", extreme<Op::Slt, false>, 2, true},
      {"llvm.smin", extreme<Op::Slt, true>, 2, true},
      {"llvm.smul.with.overflow", withOverflow<Op::Mul, true>, 2, true},
      {"llvm.ssub.with.overflow", withOverflow<Op::Sub, true>, 2, true},
      {"llvm.stackrestore", nothing, 0, true},
      {"llvm.stacksave", anything, 0, true},
      {"llvm.threadlocal.address", first, 1, true},
      {"llvm.uadd.with.overflow", withOverflow<Op::Add, false>, 2, true},
      {"llvm.umax", extreme<Op::Ult, false>, 2, true},
      {"llvm.umin", extreme<Op::Ult, true>, 2, true},
      {"llvm.umul.with.overflow", withOverflow<Op::Mul, false>, 2, true},
      {"llvm.usub.with.overflow", withOverflow<Op::Sub, false>, 2, true},
      {"llvm.va_copy", copyArguments, 2},
      {"llvm.va_end", nothing, 0, true},
      {"llvm.va_start", startArguments, 1},
      {"llvm.var.annotation", nothing, 0, true},
  };
  return Table;
}

} // namespace gbt::sym
