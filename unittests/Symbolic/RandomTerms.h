// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Random terms, each with the values that SMT-LIB's definitions give it for a
// few assignments. Those are worked out on APInt, without any folding.

#ifndef GBT_UNITTESTS_SYMBOLIC_RANDOMTERMS_H
#define GBT_UNITTESTS_SYMBOLIC_RANDOMTERMS_H

#include "gbt/Symbolic/Solver.h"
#include <array>
#include <random>
#include <vector>

namespace gbt::sym {

class RandomTerms {
public:
  using APInt = llvm::APInt;
  static constexpr size_t NumPoints = 6;

  struct Sample {
    Term Is;
    std::array<APInt, NumPoints> Values;
  };

  RandomTerms(TermPool &Pool, unsigned Seed, std::vector<unsigned> Widths)
      : Pool(Pool), Random(Seed), Widths(std::move(Widths)) {
    for (unsigned Count = 0; Count < 4; ++Count) {
      const unsigned Width = std::min(width(), 64U);
      Variables.push_back(
          sample(Pool.variable(Width, number(Width).getZExtValue()),
                 [&](size_t) { return number(Width); }));
    }
    Made = Variables;
  }

  Assignment point(size_t Index) const {
    Assignment Values;
    for (const Sample &Each : Variables)
      Values.set(Each.Is, Each.Values[Index].getZExtValue());
    return Values;
  }

  /// The condition that the variables have the values of a point.
  Term isAt(size_t Index) const {
    Term Holds = Term::truth(true);
    for (const Sample &Each : Variables)
      Holds &= eq(Each.Is, Pool.constant(Each.Values[Index]));
    return Holds;
  }

  /// One more operation on earlier terms.
  Sample next() { return Made.emplace_back(combine()); }

private:
  template <typename Function>
  static Sample sample(Term Is, const Function &ValueAt) {
    Sample Result;
    Result.Is = Is;
    for (size_t I = 0; I < NumPoints; ++I)
      Result.Values[I] = ValueAt(I);
    return Result;
  }

  unsigned below(size_t End) { return Random() % End; }
  unsigned width() { return Widths[below(Widths.size())]; }

  /// Mostly one that a rule of folding looks for.
  APInt number(unsigned Width) {
    const uint64_t Low = Random(), High = Random();
    const APInt Any = APInt(128, {Low, High}).zextOrTrunc(Width),
                Power = APInt::getOneBitSet(Width, below(Width));
    const APInt Choices[] = {Any,    Any.getLoBits(std::min(Width, 3U)),
                             Power,  Power - 1,
                             -Power, APInt::getZero(Width),
                             ~Power, APInt::getSignedMinValue(Width)};
    return Choices[below(std::size(Choices))];
  }

  Sample operand(unsigned Width) {
    if (below(4) == 0)
      return sample(Term(), [Value = number(Width)](size_t) { return Value; });
    const Sample &From =
        Made[below(2) ? below(Made.size()) : Made.size() - 1 - below(3)];
    if (From.Is.width() > Width) {
      const unsigned Low = below(2) * below(From.Is.width() - Width + 1);
      return sample(extract(From.Is, Low, Width), [&](size_t I) {
        return From.Values[I].extractBits(Width, Low);
      });
    }
    const bool IsSigned = below(2);
    return sample(Pool.resize(From.Is, Width, IsSigned), [&](size_t I) {
      return IsSigned ? From.Values[I].sext(Width) : From.Values[I].zext(Width);
    });
  }

  Sample pick(unsigned Width) {
    Sample Picked = operand(Width);
    if (!Picked.Is.exists())
      Picked.Is = Pool.constant(Picked.Values[0]);
    return Picked;
  }

  static APInt define(Op Is, const APInt &A, const APInt &B) {
    auto Signed = [](bool IsNegative, const APInt &X) {
      return IsNegative ? -X : X;
    };
    switch (Is) {
    case Op::Add:
      return A + B;
    case Op::Sub:
      return A - B;
    case Op::Mul:
      return A * B;
    case Op::UDiv:
      return B.isZero() ? ~B : A.udiv(B);
    case Op::URem:
      return B.isZero() ? A : A.urem(B);
    case Op::SDiv:
      return Signed(A.isNegative() != B.isNegative(),
                    define(Op::UDiv, A.abs(), B.abs()));
    case Op::SRem:
      return Signed(A.isNegative(), define(Op::URem, A.abs(), B.abs()));
    case Op::And:
      return A & B;
    case Op::Or:
      return A | B;
    case Op::Xor:
      return A ^ B;
    case Op::Shl:
      return A.shl(B);
    case Op::LShr:
      return A.lshr(B);
    case Op::AShr:
      return A.ashr(B);
    case Op::Eq:
      return {1, A == B};
    case Op::Ult:
      return {1, A.ult(B)};
    default:
      return {1, A.slt(B)};
    }
  }

  Sample combine() {
    const unsigned Width = width(), Kind = below(24);
    const Sample A = pick(Width), B = pick(Width);
    if (Kind < 16) {
      const auto Is = Op(unsigned(Op::Add) + Kind);
      return sample(apply(Is, A.Is, B.Is), [&](size_t I) {
        return define(Is, A.Values[I], B.Values[I]);
      });
    }
    if (Kind < 18 && Width <= 64)
      return sample(Pool.concat(A.Is, B.Is),
                    [&](size_t I) { return A.Values[I].concat(B.Values[I]); });
    if (Kind < 20) {
      const auto Is = Op(unsigned(Op::Add) + below(3));
      const bool IsSigned = below(2);
      auto Widen = [&](const APInt &X) {
        return IsSigned ? X.sext(2 * Width + 1) : X.zext(2 * Width + 1);
      };
      return sample(Pool.overflows(Is, A.Is, B.Is, IsSigned), [&](size_t I) {
        const APInt Exact = define(Is, Widen(A.Values[I]), Widen(B.Values[I]));
        return APInt(1, Exact != Widen(Exact.trunc(Width)));
      });
    }
    const Sample If = pick(1);
    return sample(ite(If.Is, A.Is, B.Is), [&](size_t I) {
      return (If.Values[I].isOne() ? A : B).Values[I];
    });
  }

  TermPool &Pool;
  std::mt19937_64 Random;
  std::vector<unsigned> Widths;
  std::vector<Sample> Variables, Made;
};

} // namespace gbt::sym

#endif // GBT_UNITTESTS_SYMBOLIC_RANDOMTERMS_H
