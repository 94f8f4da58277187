// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Makes terms in their simplest form. A constant is the second operand and the
// outermost summand; shifts and masks by constants are Extract and Concat; a
// disjunction of conditions is a negated conjunction. No rule recurses further
// than a term is wide or a choice is deep.

#include "Node.h"
#include "llvm/ADT/APFloat.h"

namespace gbt::sym {

using llvm::APFloat;
using llvm::APInt;

static TermPool &poolOf(Term A, Term B = {}) {
  return *(A.node() ? A : B).node()->Pool;
}

static bool isZero(Term T) { return T.isConstant() && T == T.like(0); }
static bool isOnes(Term T) { return T.isConstant() && T == T.like(-1); }
static bool isChoice(Term T) { return T.op() == Op::Ite && leavesOf(T); }

static bool isNatural(Term T) {
  return T.width() <= 64 && T.max() <= Term::maskOf(T.width() - 1);
}

static Term plain(Op Is, Term A, Term B) {
  const bool Compares = Is == Op::Eq || Is == Op::Ult || Is == Op::Slt ||
                        Is == Op::FLess || Is == Op::FEqual;
  return poolOf(A, B).intern(Is, Compares ? 1 : A.width(), 0, A, B);
}

/// Applies \p Combine to the leaves of choices, if that leaves a small choice.
template <typename Function>
static Term combineLeaves(Term A, Term B, const Function &Combine) {
  if (!leavesOf(A) || !leavesOf(B) || !(isChoice(A) || isChoice(B)))
    return {};
  if (isChoice(A) && isChoice(B)) {
    if (operand(A, 0) == operand(B, 0)) {
      const Term Then = Combine(operand(A, 1), operand(B, 1));
      return ite(operand(A, 0), Then, Combine(operand(A, 2), operand(B, 2)));
    }
    if (leavesOf(A) * leavesOf(B) > MostLeaves / 2)
      return {};
  }
  if (isChoice(A))
    return mapLeaves(A, [&](Term Leaf) { return Combine(Leaf, B); });
  return mapLeaves(B, [&](Term Leaf) { return Combine(A, Leaf); });
}

static Term add(Term A, Term B) {
  const auto [X, C] = asSum(A);
  const auto [Y, D] = asSum(B);
  const Term Rest = Y.exists() ? plain(Op::Add, X, Y) : X, Constant = C + D;
  if (Rest.isConstant())
    return Rest + Constant;
  return isZero(Constant) ? Rest : plain(Op::Add, Rest, Constant);
}

static Term subtract(Term A, Term B) {
  const auto [X, C] = asSum(A);
  const auto [Y, D] = asSum(B);
  if (!Y.exists())
    return A + (D.like(0) - D);
  if (!X.exists())
    return plain(Op::Sub, C - D, Y);
  if (X == Y)
    return C - D;
  for (unsigned I = 0; I < 2 && X.op() == Op::Add; ++I)
    if (operand(X, I) == Y)
      return operand(X, 1 - I) + (C - D);
  return plain(Op::Sub, X, Y) + (C - D);
}

static Term shift(Op Is, Term A, Term B) {
  if (isZero(A) || isZero(B))
    return A;
  if (!B.isConstant())
    return plain(Is, A, B);
  TermPool &Pool = poolOf(A);
  const unsigned Width = A.width(),
                 By = B.bits().getLimitedValue(Width - (Is == Op::AShr));
  if (By == Width)
    return A.like(0);
  if (Is == Op::Shl)
    return Pool.concat(extract(A, 0, Width - By), Pool.zero(By));
  return Pool.resize(extract(A, By, Width - By), Width, Is == Op::AShr);
}

static Term scale(Op Is, Term A, Term B) {
  if (!B.isConstant())
    return plain(Is, A, B);
  const APInt By = B.bits();
  if (Is == Op::Mul && By.isZero())
    return B;
  // An index keeps its constant part where memory can see it.
  if (const auto [X, C] = asSum(A); Is == Op::Mul && !isZero(C))
    return X * B + C * B;
  if (!By.isPowerOf2())
    return plain(Is, A, B);
  if (Is == Op::URem)
    return A & (B + -1);
  return shift(Is == Op::Mul ? Op::Shl : Op::LShr, A, A.like(By.logBase2()));
}

static bool areOpposite(Term A, Term B) {
  return negated(A) == B || negated(B) == A;
}

static Term conjoin(Term A, Term B) {
  if (areOpposite(A, B))
    return Term::truth(false);
  for (auto [X, Y] : {std::pair(A, B), std::pair(B, A)}) {
    const Term Denied = negated(Y);
    for (unsigned I = 0; I < 2; ++I) {
      if (Y.op() == Op::And && operand(Y, I) == X)
        return Y;
      if (Y.op() == Op::And && areOpposite(operand(Y, I), X))
        return Term::truth(false);
      if (Denied.op() == Op::And && areOpposite(operand(Denied, I), X))
        return X;
    }
  }
  return plain(Op::And, A, B);
}

/// Where to cut \p A and \p B so that a part of their And or Or folds, or 0.
static unsigned seamOf(Term A, Term B) {
  if (B.isConstant()) {
    const APInt Mask = B.bits();
    if (Mask.isShiftedMask() || (~Mask).isShiftedMask())
      return Mask[0] ? Mask.countr_one() : Mask.countr_zero();
  }
  if (A.op() != Op::Concat || !(B.isConstant() || B.op() == Op::Concat))
    return 0;
  for (Term T : {A, B})
    if (T.op() == Op::Concat &&
        (operand(T, 0).isConstant() || operand(T, 1).isConstant()))
      return operand(T, 1).width();
  return 0;
}

static Term bitwise(Op Is, Term A, Term B) {
  if (isZero(B))
    return Is == Op::And ? B : A;
  if (A == B)
    return Is == Op::Xor ? A.like(0) : A;
  if (Is == Op::Xor) {
    if (B.isConstant() && A.op() == Op::Xor && operand(A, 1).isConstant())
      return operand(A, 0) ^ (operand(A, 1) ^ B);
    return plain(Is, A, B);
  }
  if (isOnes(B))
    return Is == Op::And ? A : B;
  if (A.width() == 1)
    return Is == Op::And ? conjoin(A, B) : ~(~A & ~B);
  const unsigned Seam = seamOf(A, B);
  if (!Seam)
    return plain(Is, A, B);
  auto Part = [&](unsigned Low, unsigned Width) {
    const Term X = extract(A, Low, Width);
    return apply(Is, X, extract(B, Low, Width));
  };
  const Term Low = Part(0, Seam);
  return poolOf(A).concat(Part(Seam, A.width() - Seam), Low);
}

/// Whether \p S is an address within its object, or with \p OrEnd just past it.
static bool isWithin(const Sum &S, bool OrEnd) {
  return S.Rest.op() == Op::Address &&
         S.Constant.value() < ~S.Rest.max() + OrEnd;
}

static bool areApart(Region A, Region B) {
  return A == B ? A == Region::Unique
                : A != Region::Anywhere && B != Region::Anywhere;
}

static bool isZeroExtension(Term T) {
  return T.op() == Op::Concat && isZero(operand(T, 0));
}

static Term equal(Term A, Term B) {
  if (A.width() == 1)
    return ~(A ^ B);
  if (A.width() <= 64 && (A.max() < B.min() || B.max() < A.min()))
    return Term::truth(false);
  const Sum X = asSum(A), Y = asSum(B);
  if (X.Rest == Y.Rest)
    return eq(X.Constant, Y.Constant);
  if (isWithin(X, false) && isWithin(Y, false) &&
      areApart(X.Rest.node()->In, Y.Rest.node()->In))
    return Term::truth(false);
  if (B.isConstant() && X.Rest != A)
    return eq(X.Rest, B - X.Constant);
  if (B.isConstant() && A.op() == Op::SExt) {
    const Term Narrow = extract(B, 0, operand(A, 0).width());
    return poolOf(A).resize(Narrow, B.width(), true) == B
               ? eq(operand(A, 0), Narrow)
               : Term::truth(false);
  }
  if (isZeroExtension(A) && (B.isConstant() || isZeroExtension(B))) {
    const unsigned Seam = operand(A, 1).width();
    const Term Low = eq(operand(A, 1), extract(B, 0, Seam));
    return Low & eq(extract(B, Seam, B.width() - Seam), 0);
  }
  return plain(Op::Eq, A, B);
}

static Term below(Term A, Term B) {
  if (A == B || (A.width() <= 64 && A.min() >= B.max()))
    return Term::truth(false);
  if (A.width() <= 64 && A.max() < B.min())
    return Term::truth(true);
  if (const Sum X = asSum(A), Y = asSum(B);
      X.Rest == Y.Rest && isWithin(X, true) && isWithin(Y, true))
    return ult(X.Constant, Y.Constant);
  return isZero(A) ? ~eq(B, A) : plain(Op::Ult, A, B);
}

static bool commutes(Op Is) {
  return Is == Op::Add || Is == Op::Mul || Is == Op::And || Is == Op::Or ||
         Is == Op::Xor || Is == Op::Eq;
}

static Term fold(Op Is, Term A, Term B) {
  if (Term Choice =
          combineLeaves(A, B, [Is](Term X, Term Y) { return apply(Is, X, Y); });
      Choice.exists())
    return Choice;
  if (commutes(Is) && !B.isConstant() &&
      (A.isConstant() || A.node()->Id > B.node()->Id))
    std::swap(A, B);
  const bool AreNatural = isNatural(A) && isNatural(B);
  switch (Is) {
  case Op::Add:
    return add(A, B);
  case Op::Sub:
    return subtract(A, B);
  case Op::Mul:
  case Op::UDiv:
  case Op::URem:
    return scale(Is, A, B);
  case Op::SDiv:
    return AreNatural ? scale(Op::UDiv, A, B) : plain(Is, A, B);
  case Op::SRem:
    return AreNatural ? scale(Op::URem, A, B) : plain(Is, A, B);
  case Op::And:
  case Op::Or:
  case Op::Xor:
    return bitwise(Is, A, B);
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    return shift(Is, A, B);
  case Op::Eq:
    return equal(A, B);
  case Op::Ult:
    return below(A, B);
  case Op::Slt:
    return AreNatural || A == B ? below(A, B) : plain(Is, A, B);
  default:
    return plain(Is, A, B);
  }
}

Term apply(Op Is, Term A, Term B) {
  if (!A.isConstant() || !B.isConstant())
    return fold(Is, A, B);
  const bool Compares =
      Is == Op::FLess || Is == Op::FEqual || (Is >= Op::Eq && Is <= Op::Slt);
  return compute(A.isSmall() ? nullptr : &poolOf(A), Is,
                 Compares ? 1 : A.width(), 0, A, B);
}

Term ite(Term If, Term Then, Term Else) {
  if (If.isConstant() || Then == Else)
    return If.isFalse() ? Else : Then;
  if (const Term Opposite = negated(If); Opposite.exists())
    return ite(Opposite, Else, Then);
  if (Then.op() == Op::Ite && operand(Then, 0) == If)
    Then = operand(Then, 1);
  if (Else.op() == Op::Ite && operand(Else, 0) == If)
    Else = operand(Else, 2);
  if (Then == Else)
    return Then;
  if (Then.width() == 1 && Then.isConstant())
    return Then.isTrue() ? If | Else : ~If & Else;
  if (Then.width() == 1 && Else.isConstant())
    return Else.isTrue() ? ~If | Then : If & Then;
  // Sums over optional parts stay sums, and pointers keep their object.
  if (Then.width() > 1 && !(leavesOf(Then) && leavesOf(Else)))
    if (const Sum X = asSum(Then), Y = asSum(Else); X.Rest == Y.Rest)
      return X.Rest + ite(If, X.Constant, Y.Constant);
  return poolOf(If).intern(Op::Ite, Then.width(), 0, If, Then, Else);
}

Term extract(Term Of, unsigned Low, unsigned Width) {
  if (Width == Of.width())
    return Of;
  if (Of.isSmall())
    return {Width, Of.value() >> Low};
  TermPool &Pool = poolOf(Of);
  if (Of.isConstant())
    return compute(&Pool, Op::Extract, Width, Low, Of);
  if (isChoice(Of))
    return mapLeaves(Of, [&](Term Leaf) { return extract(Leaf, Low, Width); });
  const Term A = operand(Of, 0), B = operand(Of, 1);
  if (Of.op() == Op::Extract)
    return extract(A, Low + Of.node()->Detail, Width);
  if (Of.op() == Op::Concat) {
    if (Low >= B.width())
      return extract(A, Low - B.width(), Width);
    const Term Lower = extract(B, Low, std::min(Width, B.width() - Low));
    return Lower.width() == Width
               ? Lower
               : Pool.concat(extract(A, 0, Width - Lower.width()), Lower);
  }
  if (Of.op() == Op::SExt) {
    Low = std::min(Low, A.width() - 1);
    return Pool.resize(extract(A, Low, std::min(Width, A.width() - Low)), Width,
                       /*IsSigned=*/true);
  }
  return Pool.intern(Op::Extract, Width, Low, Of);
}

/// The one piece that two neighbours make, or no term.
static Term join(TermPool &Pool, Term High, Term Low) {
  const unsigned Width = High.width() + Low.width();
  if (High.isConstant() && Low.isConstant())
    return compute(&Pool, Op::Concat, Width, 0, High, Low);
  if (High.op() == Op::Extract && Low.op() == Op::Extract &&
      operand(High, 0) == operand(Low, 0) &&
      High.node()->Detail == Low.node()->Detail + Low.width())
    return extract(operand(Low, 0), Low.node()->Detail, Width);
  return {};
}

Term TermPool::concat(Term High, Term Low) {
  if (const Term Whole = join(*this, High, Low); Whole.exists())
    return Whole;
  if (High.isConstant() && Low.width() == 1) {
    const Term Set = concat(High, Term::truth(true));
    return ite(Low, Set, concat(High, Term::truth(false)));
  }
  if (const Term Choice = combineLeaves(
          High, Low, [this](Term X, Term Y) { return concat(X, Y); });
      Choice.exists())
    return Choice;
  if (High.op() == Op::Concat)
    return concat(operand(High, 0), concat(operand(High, 1), Low));
  if (Low.op() == Op::Concat)
    if (const Term Upper = join(*this, High, operand(Low, 0)); Upper.exists())
      return concat(Upper, operand(Low, 1));
  return intern(Op::Concat, High.width() + Low.width(), 0, High, Low);
}

Term TermPool::resize(Term T, unsigned Width, bool IsSigned) {
  if (Width <= T.width())
    return extract(T, 0, Width);
  if (T.isSmall() && Width <= 64)
    return {Width, IsSigned ? T.signedValue() : T.value()};
  if (!IsSigned || isNatural(T))
    return concat(zero(Width - T.width()), T);
  return convert(Op::SExt, T.op() == Op::SExt ? operand(T, 0) : T, Width);
}

Term TermPool::convert(Op Is, Term T, unsigned Width, uint64_t Detail) {
  if (T.isConstant())
    return compute(this, Is, Width, Detail, T);
  if (isChoice(T))
    return mapLeaves(
        T, [&](Term Leaf) { return convert(Is, Leaf, Width, Detail); });
  return intern(Is, Width, Detail, T);
}

Term TermPool::floatToInteger(Term T, bool IsSigned, Term IfTooLarge) {
  const unsigned Width = IfTooLarge.width();
  auto Bound = [&](const APInt &Beyond, llvm::RoundingMode Outwards) {
    APFloat Value(floatFormat(T.width()));
    Value.convertFromAPInt(Beyond, /*IsSigned=*/true, Outwards);
    return constant(Value.bitcastToAPInt());
  };
  const APInt Above = APInt::getOneBitSet(Width + 2, Width - IsSigned),
              Below = IsSigned ? ~Above : APInt::getAllOnes(Width + 2);
  Term Fits = apply(Op::FLess, Bound(Below, APFloat::rmTowardNegative), T);
  Fits &= apply(Op::FLess, T, Bound(Above, APFloat::rmTowardPositive));
  return ite(Fits,
             extract(convert(Op::FToSigned, T, Width + !IsSigned), 0, Width),
             IfTooLarge);
}

/// How many bits are enough for \p T.
static unsigned bitsNeeded(Term T, bool IsSigned) {
  if (T.isConstant())
    return IsSigned ? T.bits().getSignificantBits() : T.bits().getActiveBits();
  if (IsSigned && T.op() == Op::SExt)
    return operand(T, 0).width();
  if (T.width() > 64)
    return T.width();
  return std::min<unsigned>(llvm::bit_width(T.max()) + IsSigned, T.width());
}

Term TermPool::overflows(Op Is, Term A, Term B, bool IsSigned) {
  if (Is == Op::Sub && !IsSigned)
    return ult(A, B);
  const unsigned X = bitsNeeded(A, IsSigned), Y = bitsNeeded(B, IsSigned),
                 Needed = Is == Op::Mul ? X + Y : std::max(X, Y) + 1;
  if (Needed <= A.width())
    return Term::truth(false);
  const Term Wrapped = apply(Is, A, B);
  if (Is == Op::Mul) {
    const Term Wide = resize(A, Needed, IsSigned),
               Exact = Wide * resize(B, Needed, IsSigned);
    return ~eq(Exact, resize(extract(Exact, 0, A.width()), Needed, IsSigned));
  }
  if (!IsSigned)
    return ult(Wrapped, A);
  const Term Fell = Is == Op::Add ? slt(Wrapped, A) : slt(A, Wrapped);
  return Fell ^ signOf(B);
}

} // namespace gbt::sym
