// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The value of each operation on constants.

#include "Node.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include <cmath>

namespace gbt::sym {

using llvm::APFloat;
using llvm::APInt;

const llvm::fltSemantics &floatFormat(unsigned Width) {
  switch (Width) {
  case 16:
    return APFloat::IEEEhalf();
  case 32:
    return APFloat::IEEEsingle();
  case 64:
    return APFloat::IEEEdouble();
  case 80:
    return APFloat::x87DoubleExtended();
  default:
    return APFloat::IEEEquad();
  }
}

static APFloat asFloat(Term T) { return {floatFormat(T.width()), T.bits()}; }

static APFloat computeFloat(Op Is, unsigned Width, uint64_t Detail, Term A,
                            Term B) {
  constexpr auto Nearest = APFloat::rmNearestTiesToEven;
  if (Is == Op::FFromSigned || Is == Op::FFromUnsigned) {
    APFloat Result(floatFormat(Width));
    Result.convertFromAPInt(A.bits(), Is == Op::FFromSigned, Nearest);
    return Result;
  }
  APFloat X = asFloat(A);
  switch (Is) {
  case Op::FAdd:
    return X + asFloat(B);
  case Op::FSub:
    return X - asFloat(B);
  case Op::FMul:
    return X * asFloat(B);
  case Op::FDiv:
    return X / asFloat(B);
  case Op::FSqrt:
    return Width == 32 ? APFloat(std::sqrt(X.convertToFloat()))
                       : APFloat(std::sqrt(X.convertToDouble()));
  case Op::FRound:
    X.roundToIntegral(llvm::RoundingMode(Detail));
    return X;
  default:
    bool LosesInfo = false;
    X.convert(floatFormat(Width), Nearest, &LosesInfo);
    return X;
  }
}

static APInt computeWide(Op Is, unsigned Width, uint64_t Detail, Term A,
                         Term B) {
  const APInt X = A.bits(), Y = B.exists() ? B.bits() : APInt();
  switch (Is) {
  case Op::Add:
    return X + Y;
  case Op::Sub:
    return X - Y;
  case Op::Mul:
    return X * Y;
  case Op::UDiv:
    return Y.isZero() ? APInt::getAllOnes(Width) : X.udiv(Y);
  case Op::SDiv:
    if (Y.isZero())
      return X.isNegative() ? APInt(Width, 1) : APInt::getAllOnes(Width);
    return X.sdiv(Y);
  case Op::URem:
    return Y.isZero() ? X : X.urem(Y);
  case Op::SRem:
    return Y.isZero() ? X : X.srem(Y);
  case Op::And:
    return X & Y;
  case Op::Or:
    return X | Y;
  case Op::Xor:
    return X ^ Y;
  case Op::Shl:
    return X.shl(Y);
  case Op::LShr:
    return X.lshr(Y);
  case Op::AShr:
    return X.ashr(Y);
  case Op::Eq:
    return {1, X == Y};
  case Op::Ult:
    return {1, X.ult(Y)};
  case Op::Slt:
    return {1, X.slt(Y)};
  case Op::Extract:
    return X.extractBits(Width, Detail);
  case Op::Concat:
    return X.concat(Y);
  case Op::SExt:
    return X.sext(Width);
  case Op::FLess:
    return {1, asFloat(A) < asFloat(B)};
  case Op::FEqual:
    return {1, asFloat(A) == asFloat(B)};
  case Op::FToSigned: {
    llvm::APSInt Whole(Width, /*isUnsigned=*/false);
    bool IsExact = false;
    asFloat(A).convertToInteger(Whole, APFloat::rmTowardZero, &IsExact);
    return std::move(Whole);
  }
  default:
    const APFloat Result = computeFloat(Is, Width, Detail, A, B);
    return (Result.isNaN() ? APFloat::getQNaN(floatFormat(Width)) : Result)
        .bitcastToAPInt();
  }
}

Term compute(TermPool *Pool, Op Is, unsigned Width, uint64_t Detail, Term A,
             Term B, Term C) {
  if (Is == Op::Ite)
    return A.isTrue() ? B : C;
  if (Width <= 64 && A.width() <= 64) {
    const uint64_t X = A.value(), Y = B.value();
    switch (Is) {
    case Op::Add:
      return {Width, X + Y};
    case Op::Sub:
      return {Width, X - Y};
    case Op::Mul:
      return {Width, X * Y};
    case Op::And:
      return {Width, X & Y};
    case Op::Or:
      return {Width, X | Y};
    case Op::Xor:
      return {Width, X ^ Y};
    case Op::Shl:
      return {Width, Y < Width ? X << Y : 0};
    case Op::LShr:
      return {Width, Y < Width ? X >> Y : 0};
    case Op::Eq:
      return Term::truth(X == Y);
    case Op::Ult:
      return Term::truth(X < Y);
    case Op::Slt:
      return Term::truth(A.signedValue() < B.signedValue());
    case Op::Extract:
      return {Width, X >> Detail};
    case Op::Concat:
      return {Width, X << B.width() | Y};
    case Op::SExt:
      return {Width, uint64_t(A.signedValue())};
    default:
      break;
    }
  }
  const APInt Result = computeWide(Is, Width, Detail, A, B);
  return Width <= 64 ? Term(Width, Result.getZExtValue())
                     : Pool->constant(Result);
}

} // namespace gbt::sym
