// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ProductTerms.h"
#include "gbt/Symbolic/Parts.h"

namespace gbt::family {

using sym::Term;

constexpr size_t MostValues = 1024, MostPairs = 16 * MostValues;

ProductTerms::ProductTerms(const ProductSpace &Space, const Switches &Asked,
                           const Point &Usual, sym::Solver &Solve)
    : Space(Space), Asked(Asked), Solve(Solve) {
  for (unsigned Number = 0; Number < Space.numVariables(); ++Number)
    Variables.push_back(Solve.pool().variable(
        1, Space.contains(Diagram::variable(Number), Usual)));
  fixInputs({});
}

Term ProductTerms::termOf(const ProductSet &Set) {
  if (Set.isConstant())
    return Term::truth(Set.isTrue());
  if (const auto Known = Terms.find(Set.id()); Known != Terms.end())
    return Known->second.second;
  const Term Then = termOf(Set.branch(true)),
             Made = ite(Variables[Set.top()], Then, termOf(Set.branch(false)));
  Terms[Set.id()] = {Set, Made};
  return Made;
}

Term ProductTerms::switchValue(uint32_t Switch) {
  const ArrayRef<std::pair<int32_t, ProductSet>> Positions = Asked[Switch];
  Term Value(32, Positions.front().first);
  for (const auto &[Number, On] : Positions.drop_front())
    Value = ite(termOf(On), Term(32, Number), Value);
  return Value;
}

Point ProductTerms::productIn(sym::Assignment &Values) const {
  return Space.pointOf(
      [&](unsigned Number) { return Values.satisfies(Variables[Number]); });
}

void ProductTerms::fixInputs(sym::Assignment Values) {
  Inputs = std::move(Values);
  Tables.clear();
  for (auto [Number, Bit] : llvm::enumerate(Variables))
    Tables[Bit.node()] = {{Term::truth(false), ~Diagram::variable(Number)},
                          {Term::truth(true), Diagram::variable(Number)}};
}

ProductTerms::Table ProductTerms::combine(Term T) {
  const SmallVector<Term, 3> Operands = sym::operandsOf(T);
  if (Operands.empty())
    return {{Inputs.evaluate(T), Diagram::constant(true)}};
  SmallVector<Table, 3> Parts;
  for (Term Operand : Operands)
    Parts.push_back(tableOf(Operand));

  Table Result;
  std::map<std::pair<uint64_t, bool>, size_t> Rows;
  auto Add = [&](Term Value, const ProductSet &On) {
    Solve.pool().meter().charge(On.isTrue() ? 100 : sym::Microsecond);
    if (On.isFalse())
      return;
    const auto [Row, IsNew] =
        Rows.try_emplace({Value.value(), Value.isSmall()}, Result.size());
    if (IsNew)
      Result.emplace_back(Value, On);
    else
      Result[Row->second].second |= On;
  };
  if (T.op() == sym::Op::Ite) {
    for (const auto &[Holds, Where] : Parts[0]) {
      const Table &Chosen = Parts[Holds.isTrue() ? 1 : 2];
      if (Chosen.empty())
        return {};
      for (const auto &[Value, On] : Chosen)
        Add(Value, On & Where);
    }
  } else if (Parts.size() == 1) {
    for (const auto &[Value, On] : Parts[0])
      Add(computeWith(T, Value), On);
  } else if (Parts[0].size() * Parts[1].size() <= MostPairs) {
    for (const Table &Part : Parts)
      if (T.op() == sym::Op::And && Part.size() == 1 && Part[0].first.isFalse())
        return Part;
    for (const auto &[Left, Where] : Parts[0])
      for (const auto &[Right, On] : Parts[1])
        Add(computeWith(T, {Left, Right}), On & Where);
  }
  return Result.size() > MostValues ? Table() : Result;
}

const ProductTerms::Table &ProductTerms::tableOf(Term T) {
  if (T.isConstant())
    return OfConstant = {{T, Diagram::constant(true)}};
  forEachPart(
      T, [&](const sym::Node *N) { return Tables.contains(N); },
      [&](Term Part) {
        Tables[Part.node()] =
            Solve.pool().meter().isExhausted() ? Table() : combine(Part);
      });
  return Tables[T.node()];
}

std::optional<ProductSet> ProductTerms::setOf(Term Condition,
                                              const ProductSet &Care) {
  if (const Table &Rows = tableOf(Condition); !Rows.empty()) {
    for (const auto &[Holds, On] : Rows)
      if (Holds.isTrue())
        return On & Care;
    return ProductSet();
  }
  // That a sum of many terms never overflows takes no table to show.
  for (bool Always : {true, false})
    if (Solve
            .solve((Always ? ~Condition : Condition) & termOf(Care),
                   Solve.pool().meter().left() / 4)
            .Exists == sym::Answer::No)
      return Always ? Care : ProductSet();
  return std::nullopt;
}

} // namespace gbt::family
