// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/ProductSpace.h"
#include "gbt/Support/Sorting.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace gbt {

ProductSpace::ProductSpace(std::vector<Dimension> Given)
    : Dimensions(std::move(Given)) {
  for (const Dimension &D : Dimensions)
    FirstVariables.push_back(FirstVariables.back() +
                             llvm::Log2_64_Ceil(D.Values.size()));
  for (size_t Index = Dimensions.size(); Index-- > 0;)
    Everything &= where(Index, [](MacroValue) { return true; });
  Valid = Everything;
}

void ProductSpace::renameMacro(size_t Index, std::string Macro) {
  Dimensions[Index].Macro = std::move(Macro);
}

ProductSet ProductSpace::where(size_t Index, uint32_t Value) const {
  ProductSet Set = Diagram::constant(true);
  for (unsigned Number = FirstVariables[Index + 1];
       Number-- > FirstVariables[Index]; Value /= 2)
    Set &= Value % 2 ? Diagram::variable(Number) : ~Diagram::variable(Number);
  return Set;
}

ProductSet
ProductSpace::where(size_t Index,
                    llvm::function_ref<bool(MacroValue)> Holds) const {
  ProductSet Set;
  for (auto [Value, Option] : llvm::enumerate(Dimensions[Index].Values))
    if (Holds(Option.Number))
      Set |= where(Index, Value);
  return Set;
}

ProductSet ProductSpace::only(const Point &P) const {
  ProductSet Set = Diagram::constant(true);
  for (size_t Index = P.size(); Index-- > 0;)
    Set &= where(Index, P[Index]);
  return Set;
}

Diagram
ProductSpace::setOf(const Condition &C,
                    llvm::function_ref<Diagram(const Atom &)> Other) const {
  llvm::DenseMap<uint64_t, Diagram> Known;
  auto OfAtom = [&](const Atom &A) {
    auto Own = llvm::find_if(
        Dimensions, [&](const Dimension &D) { return D.Macro == A.Name; });
    if (A.Is == Atom::Kind::Opaque || Own == Dimensions.end())
      return Other(A);
    return where(Own - Dimensions.begin(),
                 [&](MacroValue Value) { return A.holdsFor(Value); });
  };
  auto Translate = [&](auto &Self, const Condition &Part) -> Diagram {
    if (Part.isNegated())
      return ~Self(Self, !Part);
    if (auto Found = Known.find(Part.id()); Found != Known.end())
      return Found->second;
    Diagram Set = Diagram::constant(true);
    if (Part.kind() == Condition::Kind::Literal)
      Set = OfAtom(Part.atom());
    else
      for (const Condition &Conjunct : Part.conjuncts())
        Set &= Self(Self, Conjunct);
    return Known[Part.id()] = Set;
  };
  return Translate(Translate, C);
}

Point ProductSpace::pointOf(llvm::function_ref<bool(unsigned)> Bit) const {
  Point P(Dimensions.size());
  for (auto [Index, Value] : llvm::enumerate(P))
    for (unsigned Number = FirstVariables[Index];
         Number < FirstVariables[Index + 1]; ++Number)
      Value = 2 * Value + Bit(Number);
  return P;
}

bool ProductSpace::contains(ProductSet Set, const Point &P) const {
  while (!Set.isConstant()) {
    const auto End = llvm::upper_bound(FirstVariables, Set.top());
    Set = Set.branch(
        P[End - FirstVariables.begin() - 1] >> (*End - Set.top() - 1) & 1);
  }
  return Set.isTrue();
}

double ProductSpace::count(const ProductSet &Set) const {
  Diagram Variables = Diagram::constant(true);
  for (unsigned Number = numVariables(); Number-- > 0;)
    Variables &= Diagram::variable(Number);
  return (Set & Valid).count(Variables);
}

/// Gives a variable the value that \p Prefers says, unless that leaves nothing.
static bool descend(ProductSet &Left, unsigned Number, bool Prefers) {
  if (Left.isConstant() || Left.top() != Number)
    return Prefers;
  const bool Value = Prefers != Left.branch(Prefers).isFalse();
  Left = Left.branch(Value);
  return Value;
}

Point ProductSpace::pick(const ProductSet &From) const {
  ProductSet Left = From & Valid;
  return pointOf([&](unsigned Number) { return descend(Left, Number, true); });
}

Point ProductSpace::pickAtRandom(const ProductSet &From,
                                 std::mt19937_64 &Dice) const {
  ProductSet Left = From & Valid;
  return pointOf(
      [&](unsigned Number) { return descend(Left, Number, Dice() % 2); });
}

ProductSet ProductSpace::narrow(ProductSet From,
                                ArrayRef<ProductSet> Wishes) const {
  From &= Valid;
  llvm::DenseSet<unsigned> Seen;
  for (const ProductSet &Wish : Wishes)
    if (Seen.insert(Wish.id()).second)
      if (ProductSet Both = From & Wish; !Both.isFalse())
        From = std::move(Both);
  return From;
}

std::vector<Point> ProductSpace::cover(std::vector<ProductSet> Goals,
                                       std::vector<ProductSet> Wishes) const {
  llvm::DenseSet<unsigned> Seen;
  std::erase_if(Goals, [&](const ProductSet &Goal) {
    return !Seen.insert(Goal.id()).second || !Goal.meets(Valid);
  });
  // Those that leave the least choice choose first.
  sortBy(Goals, [&](const ProductSet &Goal) { return count(Goal); });
  std::vector<Point> Points;
  while (!Goals.empty()) {
    const Point &P =
        Points.emplace_back(pick(narrow(narrow(Valid, Goals), Wishes)));
    for (std::vector<ProductSet> *Sets : {&Goals, &Wishes})
      std::erase_if(*Sets, [&](auto &Set) { return contains(Set, P); });
  }
  return Points;
}

std::vector<std::string> ProductSpace::flagsOf(const Point &P) const {
  std::vector<std::string> Flags;
  for (auto [D, Value] : llvm::zip_equal(Dimensions, P))
    Flags.push_back(D.Values[Value].Number
                        ? "-D" + D.Macro + "=" + D.Values[Value].Text
                        : "-U" + D.Macro);
  return Flags;
}

} // namespace gbt
