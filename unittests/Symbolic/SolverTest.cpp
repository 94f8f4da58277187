// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RandomTerms.h"
#include "Symbolic/Problem.h"
#include <cmath>
#include <gtest/gtest.h>

namespace gbt::sym {
namespace {

constexpr Work Plenty = 1'000'000 * Millisecond;

struct Solving : testing::Test {
  /// Asks one back end, and checks its solution.
  template <typename BackEnd> Answer ask(BackEnd &Asked, Term Condition) {
    if (Condition.isConstant())
      return Condition.isTrue() ? Answer::Yes : Answer::No;
    Problem P(Pool, Condition);
    Point Found;
    const Answer Exists = Asked.solve(P, Found);
    EXPECT_TRUE(Exists != Answer::Yes || P.violations(Found) == 0);
    return Exists;
  }

  /// Expects that \p T is \p Value, and nothing else, if \p Given holds.
  template <typename BackEnd>
  void expectForced(BackEnd &Asked, Term Given, Term T, Term Value) {
    EXPECT_EQ(ask(Asked, Given & eq(T, Value)), Answer::Yes);
    EXPECT_EQ(ask(Asked, Given & ~eq(T, Value)), Answer::No);
  }

  Meter Effort{Plenty};
  TermPool Pool{Effort};
};

TEST_F(Solving, CircuitsComputeWhatTermsMean) {
  for (unsigned Seed = 0; Seed < 60 && !HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    Circuits Gates;
    RandomTerms Terms(Pool, Seed, {1, 5, 8, Seed % 8 ? 16U : 65U});
    for (unsigned Step = 0; Step < 25; ++Step) {
      const auto [T, Values] = Terms.next();
      for (auto [Index, Value] : llvm::enumerate(Values))
        expectForced(Gates, Terms.isAt(Index), T, Pool.constant(Value));
    }
  }
}

TEST_F(Solving, CircuitsAndSlicingAgreeWithZ3) {
  Z3 Other;
  std::array<unsigned, 3> Counts = {};
  for (unsigned Seed = 0; Seed < 40 && !HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    Circuits Gates;
    Solver Whole(Pool);
    RandomTerms Terms(Pool, Seed, {1, 3, 7});
    Term Before = Term::truth(true);
    for (unsigned Step = 0; Step < 15; ++Step) {
      const Term T = Terms.next().Is, Own = eq(T, Step),
                 Condition = Own & std::exchange(Before, ~Own);
      const Answer Exists = ask(Other, Condition);
      Counts[unsigned(Exists)] += !Condition.isConstant();
      EXPECT_EQ(ask(Gates, Condition), Exists);
      Solution Found = Whole.solveNeatly(Condition, Plenty);
      EXPECT_EQ(Found.Exists, Exists);
      EXPECT_EQ(Found.Values.satisfies(Condition), Exists == Answer::Yes);
    }
  }
  EXPECT_GT(Counts[unsigned(Answer::Yes)], 20U);
  EXPECT_GT(Counts[unsigned(Answer::No)], 20U);
}

Term termOf(float X) {
  return {32, llvm::bit_cast<uint32_t>(std::isnan(X) ? NAN : X)};
}

TEST_F(Solving, FloatsAreThoseOfTheProcessor) {
  using Limits = std::numeric_limits<float>;
  const float Corners[] = {0.0F,          -0.0F,         0.1F,
                           -2.5F,         16777216.0F,   -2147483648.0F,
                           2147483648.0F, Limits::max(), Limits::denorm_min(),
                           Limits::min(), -INFINITY,     NAN};
  const Term X = Pool.variable(32), Y = Pool.variable(32), Other(32, 12345);
  std::minstd_rand Random(1);
  for (const float A : Corners) {
    const float B = Corners[Random() % std::size(Corners)];
    SCOPED_TRACE(testing::Message() << A << " and " << B);
    const bool Fits = A >= -2147483648.0F && A < 2147483648.0F;
    const int32_t Whole = llvm::bit_cast<int32_t>(A);
    const std::pair<Term, Term> Cases[] = {
        {apply(Op::FAdd, X, Y), termOf(A + B)},
        {apply(Op::FSub, X, Y), termOf(A - B)},
        {apply(Op::FMul, X, Y), termOf(A * B)},
        {apply(Op::FDiv, X, Y), termOf(A / B)},
        {apply(Op::FLess, X, Y), Term::truth(A < B)},
        {apply(Op::FEqual, X, Y), Term::truth(A == B)},
        {Pool.convert(Op::FFromSigned, X, 32), termOf(float(Whole))},
        {Pool.convert(Op::FFromUnsigned, X, 32),
         termOf(float(uint32_t(Whole)))},
        {Pool.convert(Op::FConvert, X, 64),
         Term::word(llvm::bit_cast<uint64_t>(double(A)))},
        {Pool.floatToInteger(X, /*IsSigned=*/true, Other),
         Fits ? Term(32, int32_t(A)) : Other}};
    Assignment Values;
    Values.set(X, termOf(A).value());
    Values.set(Y, termOf(B).value());
    Term AllHold = Term::truth(true);
    for (const auto &[T, Expected] : Cases) {
      EXPECT_EQ(Values.evaluate(T).value(), Expected.value());
      AllHold &= eq(T, Expected);
    }
    Z3 Floats;
    const Term First = eq(X, termOf(A));
    expectForced(Floats, First & eq(Y, termOf(B)), AllHold, Term::truth(true));
  }
}

TEST_F(Solving, KeepsUsualValuesAndMakesOthersPlain) {
  const Term Kept = Pool.variable(32, 4711), Moved = Pool.variable(32),
             Letter = Pool.variable(8, 0, Taste::Text);
  Solution Found = Solver(Pool).solveNeatly(
      slt(Kept, Moved) & ult(Kept.like(100), Kept) & ~eq(Letter, 0), Plenty);
  ASSERT_EQ(Found.Exists, Answer::Yes);
  EXPECT_LE(Found.Values.evaluate(Moved).value(), 4712U);
  EXPECT_TRUE(std::isalnum(int(Found.Values.evaluate(Letter).value())));
}

/// What it spends on factoring the product of two primes of 32 bits.
Work giveUp(bool AsFloats, Work Most) {
  Meter Effort(Plenty);
  TermPool Pool(Effort);
  const Term X = Pool.resize(Pool.variable(32), 64),
             Y = Pool.resize(Pool.variable(32), 64);
  Term Condition = eq(X * Y, Term::word(3267000013ULL * 2860486313ULL));
  if (AsFloats)
    Condition &= apply(Op::FLess, X, Y);
  EXPECT_EQ(Solver(Pool).solve(Condition, Most).Exists, Answer::Unknown);
  return Effort.spent();
}

TEST(Solver, GivesUpAfterTheSameWorkEachTime) {
  constexpr Work Most = 100 * Millisecond;
  for (const bool AsFloats : {false, true}) {
    const Work Spent = giveUp(AsFloats, Most);
    EXPECT_GT(Spent, Most / 2);
    EXPECT_LT(Spent, 2 * Most);
    EXPECT_EQ(giveUp(AsFloats, Most), Spent);
  }
}

} // namespace
} // namespace gbt::sym
