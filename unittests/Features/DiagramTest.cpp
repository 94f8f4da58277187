// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each operation on random functions, against their truth tables.

#include "gbt/Features/Diagram.h"
#include "gtest/gtest.h"
#include <bit>
#include <random>

using namespace gbt;

namespace {

/// Bit R is the value in row R, in which variable V has bit V of R.
using Table = uint64_t;
constexpr unsigned Variables = 6, Rows = 1 << Variables;

template <typename Function> Table tabulate(Function HoldsIn) {
  Table T = 0;
  for (unsigned Row = 0; Row < Rows; ++Row)
    T |= Table(HoldsIn(Row)) << Row;
  return T;
}

bool at(Table T, unsigned Row) { return T >> Row & 1; }

/// That the variables in \p Mask are as in \p Row.
Diagram cube(unsigned Mask, unsigned Row = Rows - 1) {
  Diagram All = Diagram::constant(true);
  for (unsigned V = 0; V < Variables; ++V)
    if (Mask >> V & 1)
      All &= Row >> V & 1 ? Diagram::variable(V) : ~Diagram::variable(V);
  return All;
}

Diagram diagramOf(Table T) {
  Diagram Any;
  for (unsigned Row = 0; Row < Rows; ++Row)
    if (at(T, Row))
      Any |= cube(Rows - 1, Row);
  return Any;
}

Table tableOf(const Diagram &D) {
  return tabulate([&](unsigned Row) {
    Diagram Rest = D;
    while (!Rest.isConstant())
      Rest = Rest.branch(Row >> Rest.top() & 1);
    return Rest.isTrue();
  });
}

Table exists(Table T, unsigned Mask) {
  return tabulate([&](unsigned Row) {
    return (T & tabulate([&](unsigned Other) {
              return ((Row ^ Other) & ~Mask) == 0;
            })) != 0;
  });
}

/// Calls \p Check with three tables, and a set of variables. Some tables are
/// constant, and many ignore some variables.
template <typename Function> void forRandomTables(Function Check) {
  std::mt19937_64 Random(1);
  auto Next = [&]() -> Table {
    const Table T = Random();
    const unsigned Used = Random() | Random() << 1;
    if (Random() % 8 == 0)
      return T % 2 ? ~Table(0) : 0;
    return tabulate([&](unsigned Row) { return at(T, Row & Used); });
  };
  for (int Round = 0; Round < 300; ++Round) {
    const Table A = Next(), B = Next(), C = Next();
    Check(A, B, C, unsigned(Random() % Rows));
  }
}

TEST(Diagram, Connectives) {
  forRandomTables([](Table A, Table B, Table C, unsigned) {
    const Diagram X = diagramOf(A), Y = diagramOf(B), Z = diagramOf(C);
    EXPECT_EQ(tableOf(X), A);
    EXPECT_EQ(tableOf(~X), ~A);
    EXPECT_EQ(tableOf(X & Y), A & B);
    EXPECT_EQ(tableOf(X | Y), A | B);
    EXPECT_EQ(tableOf(X ^ Y), A ^ B);
    EXPECT_EQ(tableOf(X - Y), A & ~B);
    EXPECT_EQ(tableOf(Diagram::choice(X, Y, Z)), (A & B) | (~A & C));
    EXPECT_EQ(X.meets(Y), (A & B) != 0);
    EXPECT_EQ(X.implies(Y), (A & ~B) == 0);
    EXPECT_EQ(X == Y, A == B);
    EXPECT_TRUE((X | Y) == diagramOf(A | B));
  });
}

TEST(Diagram, Quantifiers) {
  forRandomTables([](Table A, Table B, Table C, unsigned Mask) {
    const Diagram X = diagramOf(A), Y = diagramOf(B);
    const unsigned Values = C % Rows;
    EXPECT_EQ(tableOf(X.exists(cube(Mask))), exists(A, Mask));
    EXPECT_EQ(tableOf(X.andExists(Y, cube(Mask))), exists(A & B, Mask));
    EXPECT_EQ(tableOf(X.given(cube(Mask, Values))), tabulate([&](unsigned Row) {
                return at(A, (Row & ~Mask) | (Values & Mask));
              }));
    EXPECT_EQ(tableOf(X.simplified(Y)) & B, A & B);
  });
}

TEST(Diagram, Renaming) {
  forRandomTables([](Table A, Table, Table, unsigned) {
    constexpr unsigned Even = 0b010101;
    const Table OfEven = exists(A, Even << 1);
    EXPECT_EQ(
        tableOf(diagramOf(OfEven).renamed({{0, 1}, {2, 3}, {4, 5}})),
        tabulate([&](unsigned Row) { return at(OfEven, Row >> 1 & Even); }));
    // No diagram has had this variable yet.
    EXPECT_TRUE(diagramOf(A).renamed({{1, 900}}).renamed({{900, 1}}) ==
                diagramOf(A));
  });
}

TEST(Diagram, Measures) {
  forRandomTables([](Table A, Table, Table, unsigned) {
    const Diagram X = diagramOf(A);
    std::vector<unsigned> Support;
    for (unsigned V = 0; V < Variables; ++V)
      if (exists(A, 1 << V) != A)
        Support.push_back(V);
    EXPECT_EQ(X.support(), Support);
    EXPECT_EQ(X.count(cube(Rows - 1)), std::popcount(A));
    EXPECT_EQ(tableOf(Diagram::unpack(X.pack())), A);
  });
}

/// With the two sides apart in the order, this takes a node for each value of
/// one. So the table has to grow, and to collect what is no longer used.
TEST(Diagram, OutlivesCollections) {
  constexpr Table Some = 0x0123456789abcdef;
  constexpr unsigned Bits = 15;
  const Diagram Kept = diagramOf(Some);
  Diagram Equal = Diagram::constant(true), All = Equal;
  for (unsigned V = 0; V < Bits; ++V) {
    const Diagram Left = Diagram::variable(V);
    const Diagram Right = Diagram::variable(Bits + V);
    Equal -= Left ^ Right;
    All &= Left & Right;
  }
  EXPECT_EQ(Equal.size(), 3u * (1 << Bits) - 3);
  EXPECT_EQ(Equal.count(All), 1 << Bits);
  EXPECT_EQ(tableOf(Kept), Some);
}

} // namespace
