// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The instructions that compute. Flags such as `nsw` are ignored: a result
// wraps around, and one that the machine does not define is arbitrary.

#include "Run.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/TargetParser/Triple.h"

namespace gbt::sym {

using namespace llvm;

static Term compareIntegers(CmpInst::Predicate How, Term A, Term B) {
  if (ICmpInst::isEquality(How))
    return How == CmpInst::ICMP_EQ ? eq(A, B) : ~eq(A, B);
  const Op Less = CmpInst::isSigned(How) ? Op::Slt : Op::Ult;
  if (ICmpInst::isGT(How) || ICmpInst::isLE(How))
    std::swap(A, B);
  const Term Holds = apply(Less, A, B);
  return ICmpInst::isGT(How) || ICmpInst::isLT(How) ? Holds : ~Holds;
}

/// The bits of a predicate say whether it holds for equal, greater, less and
/// unordered operands.
static Term compareFloats(unsigned How, Term A, Term B) {
  if (How & CmpInst::FCMP_UNO)
    return ~compareFloats(How ^ CmpInst::FCMP_TRUE, A, B);
  if (How == CmpInst::FCMP_ORD) {
    const Term IsOrdered = ~isNaN(A);
    return IsOrdered & ~isNaN(B);
  }
  Term Holds = Term::truth(false);
  if (How & CmpInst::FCMP_OEQ)
    Holds |= apply(Op::FEqual, A, B);
  if (How & CmpInst::FCMP_OGT)
    Holds |= apply(Op::FLess, B, A);
  if (How & CmpInst::FCMP_OLT)
    Holds |= apply(Op::FLess, A, B);
  return Holds;
}

static Term unless(Run &R, Term IsUndefined, Term Value) {
  if (IsUndefined.isFalse())
    return Value;
  return ite(under(*R.Now.When, IsUndefined), R.arbitrary(Value.width()),
             Value);
}

static Term divide(Run &R, Op Is, Term A, Term B) {
  if (!R.isAbstract())
    return apply(Is, A, B);
  Term IsUndefined = eq(B, 0);
  if (Is == Op::SDiv || Is == Op::SRem) {
    const Term IsLeast =
        eq(A, R.Pool.constant(APInt::getSignedMinValue(A.width())));
    IsUndefined |= IsLeast & eq(B, -1);
  }
  return unless(R, IsUndefined, apply(Is, A, B));
}

static Term shift(Run &R, Op Is, Term A, Term B) {
  const Term Shifted = apply(Is, A, B);
  return R.isAbstract() ? unless(R, ~ult(B, B.like(B.width())), Shifted)
                        : Shifted;
}

/// Whether a compiler may add a product in \p F without rounding it. Once it
/// has inlined calls, any number may be one.
static bool mayFuse(const Function &F) {
  return !Triple(F.getParent()->getTargetTriple()).isX86() ||
         F.getFnAttribute("target-features")
             .getValueAsString()
             .contains("+fma");
}

/// Whether every build of the source gives this float operation's IEEE result.
static bool isReliable(Run &R, const Instruction &I) {
  auto MayBeWider = [](const Value *V) {
    return V->getType()->isX86_FP80Ty() || V->getType()->isHalfTy();
  };
  if (R.Abstract.DistrustsFloats || MayBeWider(&I) ||
      MayBeWider(I.getOperand(0)) ||
      (isa<FPMathOperator>(I) && I.getFastMathFlags().any()))
    return false;
  return (I.getOpcode() != Instruction::FAdd &&
          I.getOpcode() != Instruction::FSub) ||
         !mayFuse(*I.getFunction());
}

static Term calculateFloat(Run &R, const Operation &O, Term A, Term B) {
  switch (O.Opcode) {
  case Instruction::FAdd:
    return apply(Op::FAdd, A, B);
  case Instruction::FSub:
    return apply(Op::FSub, A, B);
  case Instruction::FMul:
    return apply(Op::FMul, A, B);
  case Instruction::FDiv:
    return apply(Op::FDiv, A, B);
  case Instruction::FRem: {
    if (R.isAbstract())
      return R.arbitrary(O.Width);
    APFloat X(floatFormat(O.Width), pin(R, A, "a remainder").bits());
    X.mod(APFloat(floatFormat(O.Width), pin(R, B, "a remainder").bits()));
    return R.Pool.constant(X.bitcastToAPInt());
  }
  case Instruction::FNeg:
    return A ^ R.Pool.constant(APInt::getSignMask(O.Width));
  case Instruction::FCmp:
    return compareFloats(cast<CmpInst>(O.Source)->getPredicate(), A, B);
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return R.Pool.floatToInteger(A, O.Opcode == Instruction::FPToSI,
                                 R.arbitrary(O.Width));
  case Instruction::SIToFP:
    return R.Pool.convert(Op::FFromSigned, A, O.Width);
  case Instruction::UIToFP:
    return R.Pool.convert(Op::FFromUnsigned, A, O.Width);
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return R.Pool.convert(Op::FConvert, A, O.Width);
  default:
    return {};
  }
}

static Term abstractFloat(Run &R, const Operation &O, Term A, Term B) {
  auto &Plain = R.Abstract.PlainFloats;
  const bool TakesFloats = !isa<SIToFPInst, UIToFPInst>(O.Source);
  for (Term *Each : {&A, &B})
    if (auto Found = Plain.find(Each->node());
        TakesFloats && Found != Plain.end())
      *Each = Found->second;
  const Term Result = calculateFloat(R, O, A, B);
  if (!Result.exists())
    return Result;
  if (!isReliable(R, *O.Source))
    return R.arbitrary(O.Width);
  if (!TakesFloats || !O.Source->getType()->isFloatingPointTy() ||
      isNaN(Result).isFalse())
    return Result;
  // Which NaN comes out depends on the processor and the compiler.
  const Term Any = R.arbitrary(O.Width), AnyIsNaN = isNaN(Any),
             Either = ite(isNaN(Result) & AnyIsNaN, Any, Result);
  Plain[Either.node()] = Result;
  return Either;
}

Term calculate(Run &R, const Operation &O) {
  if (O.Operands.empty() || O.Opcode == Operation::Unsupported)
    return {};
  const Term A = R.get(O.Operands[0]),
             B = O.Operands.size() > 1 ? R.get(O.Operands[1]) : Term();
  switch (O.Opcode) {
  case Instruction::Add:
    return A + B;
  case Instruction::Sub:
    return A - B;
  case Instruction::Mul:
    return A * B;
  case Instruction::And:
    return A & B;
  case Instruction::Or:
    return A | B;
  case Instruction::Xor:
    return A ^ B;
  case Instruction::UDiv:
    return divide(R, Op::UDiv, A, B);
  case Instruction::SDiv:
    return divide(R, Op::SDiv, A, B);
  case Instruction::URem:
    return divide(R, Op::URem, A, B);
  case Instruction::SRem:
    return divide(R, Op::SRem, A, B);
  case Instruction::Shl:
    return shift(R, Op::Shl, A, B);
  case Instruction::LShr:
    return shift(R, Op::LShr, A, B);
  case Instruction::AShr:
    return shift(R, Op::AShr, A, B);
  case Operation::Overflow:
    return R.Pool.overflows(Op(O.Detail / 2), A, B, O.Detail % 2);
  case Instruction::ICmp:
    return compareIntegers(cast<CmpInst>(O.Source)->getPredicate(), A, B);
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::PtrToInt:
  case Instruction::IntToPtr:
  case Instruction::BitCast:
    return R.Pool.resize(A, O.Width, O.Opcode == Instruction::SExt);
  default:
    break;
  }
  R.Effort.charge(100);
  return R.isAbstract() ? abstractFloat(R, O, A, B)
                        : calculateFloat(R, O, A, B);
}

} // namespace gbt::sym
