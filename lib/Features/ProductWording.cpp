// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Puts sets of products into conditions. A set, or else its complement, is
// covered by cubes, each of which is as wide as it can be, as in the steps
// EXPAND and IRREDUNDANT of Espresso (Brayton et al., "Logic Minimization
// Algorithms for VLSI Synthesis", 1984).

#include "gbt/Conditions/Simplify.h"
#include "gbt/Features/ProductSpace.h"
#include "llvm/ADT/BitVector.h"

namespace gbt {

/// Of a condition that is short, and of one that is bearable.
constexpr size_t FewCubes = 8, ManyCubes = 256;

/// That the macro of \p D has one of the \p Values.
static Condition describeValues(const Dimension &D,
                                const llvm::BitVector &Values) {
  using enum Comparison;
  const bool MayBeUndefined = !D.Values.front().Number;
  const size_t First = MayBeUndefined, End = D.Values.size();
  auto NumberAt = [&](size_t Index) { return *D.Values[Index].Number; };
  if (End == 2 && NumberAt(1) == 1 && !D.IsOnlyDefined && !D.IsOpen &&
      D.Values[0].Number.value_or(0) == 0)
    return Values[1] ? Condition::nonzero(D.Macro)
                     : !Condition::nonzero(D.Macro);

  auto Ranges = [&](bool Wanted) {
    SmallVector<Condition> Any;
    for (size_t From = First, To = First; From < End; From = To) {
      while (To < End && Values[To] == Values[From])
        ++To;
      if (Values[From] != Wanted)
        continue;
      Condition Within;
      if (From > First)
        Within = Condition::compare(D.Macro, GreaterOrEqual, NumberAt(From));
      if (To < End)
        Within = Within && Condition::compare(D.Macro, Less, NumberAt(To));
      const bool IsOneNumber =
          To == From + 1 && End > First + 1 &&
          (!D.IsOpen ||
           (From > First && To < End && NumberAt(To) == NumberAt(From) + 1));
      Any.push_back(IsOneNumber
                        ? Condition::compare(D.Macro, Equal, NumberAt(From))
                        : Within);
    }
    return Condition::anyOf(Any);
  };
  const Condition Among = Ranges(true), Outside = !Ranges(false);
  Condition Numbers = Outside.size() < Among.size() ? Outside : Among;
  if (!MayBeUndefined || Values[0] == evaluate(Numbers, [](const Atom &A) {
                           return A.holdsFor(std::nullopt);
                         }))
    return Numbers;
  const Condition IsDefined = Condition::defined(D.Macro);
  return Values[0] ? !IsDefined || Numbers : IsDefined && Numbers;
}

/// Cubes that together hold a set, and nothing else that matters.
class ProductSpace::Cover {
public:
  Cover(const ProductSpace &Space, const ProductSet &Set,
        const ProductSet &Care);

  /// Returns whether \p Most cubes in all are enough.
  bool extend(size_t Most);
  const ProductSet &covered() const { return Covered; }
  Condition describe() const;

private:
  struct Cube {
    /// By dimension, for those of which it does not have all values.
    std::map<size_t, llvm::BitVector> Values;
    ProductSet Members;
  };

  Cube expand(const Point &P) const;

  const ProductSpace &Space;
  /// The dimensions that the set depends on.
  std::vector<size_t> Indices;
  ProductSet Wanted, Forbidden, Covered;
  std::vector<Cube> Cubes;
};

ProductSpace::Cover::Cover(const ProductSpace &Space, const ProductSet &Set,
                           const ProductSet &Care)
    : Space(Space) {
  const ProductSet Plain = Set.simplified(Care);
  const std::vector<unsigned> Support = Plain.support();
  Diagram Others = Diagram::constant(true);
  for (size_t Index = Space.Dimensions.size(); Index-- > 0;) {
    const unsigned First = Space.FirstVariables[Index],
                   End = Space.FirstVariables[Index + 1];
    if (llvm::lower_bound(Support, First) != llvm::lower_bound(Support, End))
      Indices.push_back(Index);
    else
      for (unsigned Number = End; Number-- > First;)
        Others &= Diagram::variable(Number);
  }
  const ProductSet Matters = (Care & Space.Everything).exists(Others);
  Wanted = Matters & Plain;
  Forbidden = Matters - Plain;
}

ProductSpace::Cover::Cube ProductSpace::Cover::expand(const Point &P) const {
  // At each position, what the dimensions after it still ask.
  std::vector<ProductSet> Later(Indices.size() + 1, Diagram::constant(true));
  for (size_t At = Indices.size(); At-- > 0;)
    Later[At] = Later[At + 1] & Space.where(Indices[At], P[Indices[At]]);
  Cube Wide{.Members = Diagram::constant(true)};
  for (auto [At, Index] : llvm::enumerate(Indices)) {
    const ProductSet Danger = Wide.Members & Later[At + 1] & Forbidden;
    if (Danger.isFalse())
      continue;
    llvm::BitVector &Values = Wide.Values[Index];
    Values.resize(Space.Dimensions[Index].Values.size());
    ProductSet Allowed;
    for (uint32_t Value = 0; Value < Values.size(); ++Value)
      if (const ProductSet One = Space.where(Index, Value);
          !One.meets(Danger)) {
        Values.set(Value);
        Allowed |= One;
      }
    Wide.Members &= Allowed;
  }
  return Wide;
}

bool ProductSpace::Cover::extend(size_t Most) {
  for (ProductSet Left; !(Left = Wanted - Covered).isFalse();) {
    if (Cubes.size() >= Most)
      return false;
    const Point P = Space.pointOf([&](unsigned Number) {
      if (Left.isConstant() || Left.top() != Number)
        return false;
      const bool Value = !Left.branch(true).isFalse();
      Left = Left.branch(Value);
      return Value;
    });
    Covered |= Cubes.emplace_back(expand(P)).Members;
  }
  return true;
}

Condition ProductSpace::Cover::describe() const {
  std::vector<ProductSet> Later(Cubes.size() + 1);
  for (size_t At = Cubes.size(); At-- > 0;)
    Later[At] = Later[At + 1] | Cubes[At].Members;
  SmallVector<Condition> Any;
  ProductSet Left = Wanted;
  for (auto [At, Each] : llvm::enumerate(Cubes)) {
    if (Left.implies(Later[At + 1]))
      continue;
    Left -= Each.Members;
    SmallVector<Condition> All;
    for (const auto &[Index, Values] : Each.Values)
      All.push_back(describeValues(Space.Dimensions[Index], Values));
    Any.push_back(Condition::allOf(All));
  }
  return simplify(Condition::anyOf(Any));
}

Condition ProductSpace::describe(const ProductSet &Set,
                                 const ProductSet &Care) const {
  Cover Inside(*this, Set, Care), Outside(*this, ~Set, Care);
  for (size_t Most = FewCubes;; Most *= 4) {
    const bool HasInside = Inside.extend(Most),
               HasOutside = Outside.extend(Most);
    if (!HasInside && !HasOutside)
      continue;
    const Condition First = HasInside ? Inside.describe() : !Outside.describe(),
                    Second = HasOutside ? !Outside.describe() : First;
    return Second.size() < First.size() ? Second : First;
  }
}

ProductSet ProductSpace::describablePart(const ProductSet &Set) const {
  if (Set.support().size() <= llvm::Log2_64(ManyCubes) + 1)
    return Set;
  Cover Inside(*this, Set, Valid), Outside(*this, ~Set, Valid);
  for (size_t Most : {FewCubes, ManyCubes / 4, ManyCubes})
    if (Inside.extend(Most) || Outside.extend(Most))
      return Set;
  return Inside.covered() & Set;
}

Condition ProductSpace::describeValid() const {
  using enum Comparison;
  SmallVector<Condition> All;
  for (const Dimension &D : Dimensions) {
    if (D.IsOpen || D.IsOnlyDefined ||
        (D.Values.size() == 2 && D.Values[1].Number == 1 &&
         D.Values[0].Number.value_or(0) == 0))
      continue;
    SmallVector<Condition> Any;
    for (ArrayRef Left = D.Values; !Left.empty();) {
      const MacroValue Low = Left.front().Number;
      size_t Count = 1;
      while (Low && Count < Left.size() &&
             Left[Count].Number == *Low + int64_t(Count))
        ++Count;
      Any.push_back(!Low ? !Condition::defined(D.Macro)
                    : Count == 1
                        ? Condition::compare(D.Macro, Equal, *Low)
                        : Condition::compare(D.Macro, GreaterOrEqual, *Low) &&
                              Condition::compare(D.Macro, LessOrEqual,
                                                 *Left[Count - 1].Number));
      Left = Left.drop_front(Count);
    }
    All.push_back(Condition::anyOf(Any));
  }
  Cover Inside(*this, Valid, Everything), Outside(*this, ~Valid, Everything);
  All.push_back(Outside.extend(4 * ManyCubes) || !Inside.extend(ManyCubes)
                    ? !Outside.describe()
                    : Inside.describe());
  return Condition::allOf(All);
}

} // namespace gbt
