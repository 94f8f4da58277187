// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RandomTerms.h"
#include "llvm/ADT/STLExtras.h"
#include <gtest/gtest.h>

namespace gbt::sym {
namespace {

void expectWithinBounds(Term T, uint64_t Value) {
  EXPECT_LE(T.min(), Value);
  EXPECT_GE(T.max(), Value);
  if (SmallVector<uint64_t> Listed; listValues(T, 1000, 300, Listed)) {
    EXPECT_TRUE(Value > 1000 || llvm::is_contained(Listed, Value));
  }
}

TEST(Term, FoldingKeepsValuesAndBounds) {
  const std::vector<unsigned> Widths[] = {
      {1, 4}, {1, 8, 32}, {1, 32, 64}, {3, 8, 64, 128}};
  for (unsigned Seed = 0; Seed < 4000 && !HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    Meter Effort(~Work(0));
    TermPool Pool(Effort);
    RandomTerms Terms(Pool, Seed, Widths[Seed % std::size(Widths)]);
    std::vector<Assignment> Points;
    while (Points.size() < RandomTerms::NumPoints)
      Points.push_back(Terms.point(Points.size()));
    for (unsigned Step = 0; Step < 40; ++Step) {
      const auto [T, Values] = Terms.next();
      for (auto [Point, Value] : llvm::zip_equal(Points, Values)) {
        ASSERT_TRUE(Point.evaluate(T).bits() == Value) << "step " << Step;
        if (T.width() <= 64)
          expectWithinBounds(T, Value.getZExtValue());
      }
    }
  }
}

TEST(Term, EqualFormsAreIdentical) {
  Meter Effort(~Work(0));
  TermPool Pool(Effort);
  const Term X = Pool.variable(32), Y = Pool.variable(32);
  EXPECT_TRUE((X + 1) + (Y + 2) == (Y + X) + 3);
  EXPECT_TRUE((X + Y) - Y == X);
  EXPECT_TRUE(Pool.concat(extract(X, 8, 24), extract(X, 0, 8)) == X);
}

TEST(Term, AddressesDifferOnlyWithinObjectsThatCannotShareThem) {
  Meter Effort(~Work(0));
  TermPool Pool(Effort);
  const Term A = Pool.address(0, 4, Region::Unique),
             B = Pool.address(1, 4, Region::Unique),
             Freed = Pool.address(2, 4, Region::Heap);
  EXPECT_TRUE(eq(A + 3, B).isFalse());
  EXPECT_TRUE(eq(A, 0).isFalse());
  EXPECT_FALSE(eq(A + 4, B).isConstant());
  EXPECT_FALSE(eq(Freed, Pool.address(3, 4, Region::Heap)).isConstant());
  EXPECT_FALSE(eq(A, Pool.address(4, 4, Region::Anywhere)).isConstant());
}

} // namespace
} // namespace gbt::sym
