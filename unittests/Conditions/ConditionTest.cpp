// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Conditions/Condition.h"
#include "gbt/Conditions/Simplify.h"
#include "gtest/gtest.h"
#include <bitset>
#include <random>

namespace gbt {
namespace {

const Condition A = Condition::defined("A"), B = Condition::defined("B"),
                C = Condition::defined("C");

Condition level(Comparison How, int64_t Number) {
  return Condition::compare("LEVEL", How, Number);
}

TEST(Condition, PrintsInCSyntax) {
  EXPECT_EQ(Condition().str(), "1");
  EXPECT_EQ((A && !A).str(), "0");
  EXPECT_EQ((!(A && (B || !C))).str(),
            "!defined(A) || (!defined(B) && defined(C))");
  EXPECT_EQ((!Condition::nonzero("X")).str(), "!X");
  EXPECT_EQ((!level(Comparison::Greater, 2)).str(), "LEVEL <= 2");
  EXPECT_EQ(Condition::compare("V", Comparison::Less, 16, "0x10").str(),
            "V < 0x10");
  EXPECT_EQ((!Condition::opaque("A + B")).str(), "!(/*opaque*/ A + B)");
}

TEST(Condition, EqualityIgnoresOrderAndSpelling) {
  EXPECT_EQ(A && (B || C), (C || B) && A);
  EXPECT_EQ(level(Comparison::Greater, 1), !level(Comparison::Less, 2));
  EXPECT_NE(A && B, A || B);
}

TEST(Condition, SharedPartsAreWalkedOnce) {
  Condition Parity = A;
  for (int Index = 0; Index < 100; ++Index) {
    Condition Bit = Condition::defined("BIT" + std::to_string(Index));
    Parity = (Parity && !Bit) || (!Parity && Bit);
  }
  EXPECT_EQ(atomsOf(Parity).size(), 101U);
  auto AllDefined = [](const Atom &) { return true; };
  EXPECT_TRUE(evaluate(Parity, AllDefined));
  EXPECT_TRUE(evaluate(simplify(Parity), AllDefined));
}

TEST(Simplify, KnowsHowTheAtomsOfAMacroRelate) {
  Condition High = level(Comparison::GreaterOrEqual, 2);
  EXPECT_EQ(simplify(Condition::defined("LEVEL") && High), High);
  EXPECT_EQ(simplify(Condition::nonzero("LEVEL") && High), High);
  EXPECT_FALSE(mayHold(High && level(Comparison::Equal, 1)));
  EXPECT_TRUE(mayHold(A && !Condition::nonzero("A")));
}

TEST(Simplify, FactorsAndUsesWhatIsGiven) {
  EXPECT_EQ(simplify((A && B) || (A && C)), A && (B || C));
  EXPECT_EQ(simplify((A && B) || (A && !B)), A);
  EXPECT_EQ(simplify(A && (B || C), A && !B), C);
}

/// Three macros, each undefined or from -1 to 3, which tells all atoms apart.
constexpr int NumConfigurations = 6 * 6 * 6;
using Table = std::bitset<NumConfigurations>;

MacroValue valueIn(int Configuration, char Macro) {
  for (; Macro > 'A'; --Macro)
    Configuration /= 6;
  return Configuration % 6 == 5 ? MacroValue() : Configuration % 6 - 1;
}

Table tableOf(const Condition &Formula) {
  Table Result;
  for (int Row = 0; Row < NumConfigurations; ++Row)
    Result[Row] = evaluate(Formula, [&](const Atom &Asks) {
      return Asks.holdsFor(valueIn(Row, Asks.Name[0]));
    });
  return Result;
}

/// A formula, and its truth table by C's own operators.
std::pair<Condition, Table> randomFormula(std::mt19937 &Random, int Depth) {
  if (Depth > 0) {
    auto [Left, LeftTable] = randomFormula(Random, Depth - 1);
    auto [Right, RightTable] = randomFormula(Random, Random() % Depth);
    if (Random() % 2)
      return {Left && Right, LeftTable & RightTable};
    return {!(Left || Right), ~(LeftTable | RightTable)};
  }
  std::string Macro(1, 'A' + Random() % 3);
  const unsigned How = Random() % 7;
  const int Number = Random() % 3;
  Table Rows;
  for (int Row = 0; Row < NumConfigurations; ++Row) {
    MacroValue Value = valueIn(Row, Macro[0]);
    int64_t V = Value.value_or(0);
    Rows[Row] =
        std::array{V == Number, V != Number, (V < Number),     V >= Number,
                   V > Number,  V <= Number, Value.has_value()}[How];
  }
  return {How == 6 ? Condition::defined(Macro)
                   : Condition::compare(Macro, Comparison(How), Number),
          Rows};
}

TEST(Simplify, KeepsTheMeaningOfRandomFormulas) {
  std::mt19937 Random(1);
  for (int Round = 0; Round < 300; ++Round) {
    auto [Formula, Rows] = randomFormula(Random, Round % 7);
    auto [Given, GivenRows] = randomFormula(Random, 1);
    SCOPED_TRACE(Formula.str() + " given " + Given.str());
    ASSERT_EQ(tableOf(Formula), Rows);
    ASSERT_EQ(mayHold(Formula), Rows.any());
    Condition Simple = simplify(Formula);
    ASSERT_EQ(tableOf(Simple), Rows);
    ASSERT_LE(Simple.size(), Formula.size());
    ASSERT_EQ(Simple.isFalse(), Rows.none());
    ASSERT_EQ(tableOf(simplify(Formula, Given)) & GivenRows, Rows & GivenRows);
  }
}

} // namespace
} // namespace gbt
