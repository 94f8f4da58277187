// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Recipe.h"
#include "gbt/Symbolic/Parts.h"
#include <set>

namespace gbt::family {

using sym::Op;
using sym::Term;

constexpr size_t MostOperations = 400, MostListed = 64, MostPaths = 64;

namespace {

/// By value, extended by its sign, the products that have it.
using Rows = std::map<int64_t, ProductSet>;

class Cook {
public:
  Cook(ProductTerms &Products, unsigned Width)
      : Products(Products), Width(Width) {}

  std::optional<Recipe> of(Term T);

private:
  std::optional<Recipe> derive(Term T);
  /// Empty unless there are few.
  Rows rowsOf(Term T);

  ProductTerms &Products;
  /// Of the whole term.
  const unsigned Width;
  std::map<const sym::Node *, std::optional<Recipe>> Known;
};

} // namespace

Rows Cook::rowsOf(Term T) {
  Rows All;
  if (const ProductTerms::Table &Values = Products.tableOf(T);
      Values.size() <= MostListed && T.width() <= 64)
    for (const auto &[Value, On] : Values)
      All[llvm::SignExtend64(Value.value(), Width)] |= On;
  return All;
}

static Rows given(const Rows &All, const Diagram &Literal) {
  Rows Some;
  for (const auto &[Value, On] : All)
    if (ProductSet Left = On.given(Literal); !Left.isFalse())
      Some[Value] = std::move(Left);
  return Some;
}

/// Additions that make the values: one for each variable that always makes the
/// same difference, and one for each value that is left.
static Recipe sumOf(Rows All) {
  std::set<unsigned> Variables;
  for (const ProductSet &On : llvm::make_second_range(All))
    for (unsigned Number : On.support())
      Variables.insert(Number);
  Recipe Terms;
  for (unsigned Number : Variables) {
    const Diagram Variable = Diagram::variable(Number);
    Rows Without = given(All, ~Variable);
    const Rows With = given(All, Variable);
    const uint64_t Step =
        uint64_t(With.begin()->first) - uint64_t(Without.begin()->first);
    if (!std::ranges::equal(With, Without, [&](auto &A, auto &B) {
          return A.second == B.second && A.first - Step == uint64_t(B.first);
        }))
      continue;
    Terms.push_back({Op::Add, Step, Variable});
    All = std::move(Without);
  }
  Recipe Sum;
  for (const auto &[Value, On] : All)
    Sum.push_back({Op::Add, uint64_t(Value), On});
  llvm::append_range(Sum, Terms);
  return Sum;
}

/// A condition is as long as its diagram has paths, which for a parity are
/// many.
static bool isLegible(const Operation &O) {
  size_t NumPaths = 0;
  for (SmallVector<ProductSet> Left = {O.On};
       !Left.empty() && NumPaths <= MostPaths;)
    if (const ProductSet Set = Left.pop_back_val(); Set.isConstant())
      NumPaths += Set.isTrue();
    else
      Left.append({Set.branch(false), Set.branch(true)});
  return NumPaths <= MostPaths;
}

std::optional<Recipe> Cook::derive(Term T) {
  if (const Rows Few = rowsOf(T); !Few.empty())
    if (Recipe Sum = sumOf(Few); llvm::all_of(Sum, isLegible))
      return Sum;
  const SmallVector<Term, 3> Operands = sym::operandsOf(T);
  if (T.op() == Op::SExt || T.op() == Op::Concat ||
      (T.op() == Op::Extract && isTruncation(T)))
    return of(Operands.back());
  if (T.op() == Op::Ite) {
    const std::optional<ProductSet> Holds =
        Products.setOf(Operands[0], Diagram::constant(true));
    std::optional<Recipe> Then = of(Operands[1]), Else = of(Operands[2]);
    if (!Holds || !Then || !Else)
      return std::nullopt;
    auto [OwnThen, OwnElse] = std::ranges::mismatch(*Then, *Else);
    for (; OwnThen != Then->end(); ++OwnThen)
      OwnThen->On &= *Holds;
    for (; OwnElse != Else->end(); ++OwnElse)
      Then->push_back({OwnElse->Is, OwnElse->Operand, OwnElse->On - *Holds});
    return Then;
  }
  const bool Commutes =
      llvm::is_contained({Op::Add, Op::Mul, Op::And, Op::Or, Op::Xor}, T.op());
  if (!Commutes && T.op() != Op::Sub && T.op() != Op::Shl)
    return std::nullopt;
  const bool IsSwapped = Commutes && rowsOf(Operands[1]).empty();
  const Rows Second = rowsOf(Operands[!IsSwapped]);
  std::optional<Recipe> Result = of(Operands[IsSwapped]);
  if (Second.empty() || !Result)
    return std::nullopt;
  for (const auto &[Value, On] : Second) {
    if (T.op() == Op::Sub)
      Result->push_back({Op::Add, -uint64_t(Value), On});
    else if (T.op() == Op::Shl)
      Result->push_back(
          {Op::Mul, uint64_t(Value) < 64 ? uint64_t(1) << Value : 0, On});
    else
      Result->push_back({T.op(), uint64_t(Value), On});
  }
  return Result;
}

std::optional<Recipe> Cook::of(Term T) {
  if (T.width() < Width)
    return std::nullopt;
  if (T.isConstant())
    return derive(T);
  if (!Known.contains(T.node())) {
    // The depth of the recursion is bounded too.
    std::optional<Recipe> &Own = Known[T.node()];
    if (Known.size() <= 8 * MostOperations)
      Own = derive(T);
    if (Own && (Own->size() > MostOperations || !llvm::all_of(*Own, isLegible)))
      Own.reset();
  }
  return Known[T.node()];
}

static bool changesNothing(const Operation &O) {
  return O.On.isFalse() || O.Operand == (O.Is == Op::Mul   ? 1
                                         : O.Is == Op::And ? ~uint64_t(0)
                                                           : 0);
}

static bool holdsWithNothingOn(ProductSet Set) {
  while (!Set.isConstant())
    Set = Set.branch(false);
  return Set.isTrue();
}

/// What all products add, they add first in each run of additions.
static Recipe tidied(const Recipe &Raw, const ProductSet &Care) {
  Recipe Result;
  size_t Run = 0;
  for (const Operation &Given : Raw) {
    Operation O{Given.Is, Given.Operand, Given.On & Care};
    if (O.Is != Op::Add) {
      Result.push_back(O);
      Run = Result.size();
      continue;
    }
    if (Run == Result.size())
      Result.push_back({Op::Add, 0, Care});
    // It reads best as what a feature adds, and not as what its lack does.
    if (holdsWithNothingOn(Given.On)) {
      Result[Run].Operand += O.Operand;
      O = {Op::Add, -O.Operand, Care - O.On};
    }
    auto Same = llvm::find_if(llvm::drop_begin(Result, Run),
                              [&](auto &Each) { return Each.On == O.On; });
    if (Same == Result.end())
      Result.push_back(O);
    else
      Same->Operand += O.Operand;
  }
  std::erase_if(Result, changesNothing);
  return Result;
}

std::optional<Recipe> recipeFor(Term T, ProductTerms &Products,
                                const ProductSet &Care) {
  const std::optional<Recipe> Raw = Cook(Products, T.width()).of(T);
  return Raw ? std::optional(tidied(*Raw, Care)) : std::nullopt;
}

uint64_t follow(const Recipe &R, const ProductSpace &Space, const Point &P) {
  Term Value = Term::word(0);
  for (const Operation &O : R)
    if (Space.contains(O.On, P))
      Value = apply(O.Is, Value, Term::word(O.Operand));
  return Value.value();
}

} // namespace gbt::family
