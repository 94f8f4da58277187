// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Random formulas over four features and one value, against their truth tables.

#include "gbt/Features/Analysis.h"
#include "gbt/Features/Sample.h"
#include "gtest/gtest.h"
#include <random>

using namespace gbt;

constexpr unsigned FeatureCount = 4;

static Formula randomFormula(std::mt19937 &Random, unsigned Depth) {
  if (Depth == 0)
    return Random() % 4 ? Formula::selected(Random() % FeatureCount)
                        : Formula::reaches(0, int(Random() % 4) - 1);
  std::vector<Formula> Operands;
  for (unsigned Count = 2 + Random() % 4; Count > 0; --Count) {
    const Formula Operand = randomFormula(Random, Random() % Depth);
    Operands.push_back(Random() % 2 ? Operand : !Operand);
  }
  if (Random() % 4 == 0)
    return Formula::same(Operands[0], Operands[1]);
  return Formula::atLeast(1 + Random() % 3, Operands);
}

static bool holds(const Formula &F, const Product &P) {
  const int64_t Size = F.operands().size();
  const int64_t Count = llvm::count_if(
      F.operands(), [&](const Formula &Operand) { return holds(Operand, P); });
  switch (F.kind()) {
  case Formula::Kind::Selected:
    return P.Selected[F.feature()];
  case Formula::Kind::Reaches:
    return P.Values[F.feature()] >= F.number();
  case Formula::Kind::Not:
    return Count == 0;
  case Formula::Kind::All:
    return Count == Size;
  case Formula::Kind::Any:
    return Count > 0;
  case Formula::Kind::Same:
    return Count != 1;
  case Formula::Kind::AtLeast:
    return Count >= F.number();
  }
  llvm_unreachable("a formula of no kind");
}

static bool isPossible(std::vector<Formula> Formulas) {
  const Formula All = Formula::all(std::move(Formulas));
  for (uint32_t Bits = 0; Bits < 1 << FeatureCount; ++Bits)
    for (int64_t Value = -2; Value <= 2; ++Value) {
      Product P{llvm::BitVector(FeatureCount), {Value}};
      P.Selected.setBitsInMask(&Bits, 1);
      if (holds(All, P))
        return true;
    }
  return false;
}

TEST(Analysis, AgreesWithTruthTables) {
  std::mt19937 Random(1);
  unsigned Explained = 0;
  for (int Round = 0; Round < 300; ++Round) {
    SCOPED_TRACE(Round);
    std::vector<Constraint> Rules;
    std::vector<Formula> Formulas, Questions;
    for (int I = 0; I < 4; ++I) {
      Rules.push_back({Formulas.emplace_back(randomFormula(Random, 2))});
      Questions.push_back(randomFormula(Random, 2));
    }
    const Formula Valid = Formula::all(Formulas);
    const auto Answers = classify(Rules, Questions);
    ASSERT_EQ(Answers.has_value(), isPossible({Valid}));
    if (!Answers)
      continue;
    const Sample Chosen = llvm::cantFail(sampleProducts(
        std::vector<Feature>(FeatureCount), Rules, {.Goals = Questions}));
    for (const Product &P : Chosen.Products)
      EXPECT_TRUE(holds(Valid, P));

    for (auto [Question, Answer, Where] :
         llvm::zip_equal(Questions, *Answers, Chosen.ProductOfGoal)) {
      EXPECT_EQ(Answer == Occurrence::Always, !isPossible({Valid, !Question}));
      ASSERT_EQ(Answer == Occurrence::Never, !isPossible({Valid, Question}));
      ASSERT_EQ(Answer == Occurrence::Never, !Where);
      if (Where) {
        EXPECT_TRUE(holds(Question, Chosen.Products[*Where]));
        continue;
      }
      // The causes suffice, and none of them can be left out.
      const Causes Because = findCauses(Rules, {Question}).front();
      for (size_t LeftOut = 0; LeftOut <= Because.size(); ++LeftOut) {
        std::vector<Formula> Kept = {Question};
        for (auto [I, Rule] : llvm::enumerate(Because))
          if (I != LeftOut)
            Kept.push_back(Formulas[Rule]);
        EXPECT_EQ(isPossible(Kept), LeftOut < Because.size());
      }
      Explained += Because.size() > 1;
    }
  }
  EXPECT_GT(Explained, 10u);
}
