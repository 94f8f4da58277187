// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Space.h"
#include "llvm/ADT/DenseMap.h"
#include <bit>

namespace gbt::staged {

constexpr size_t MostRemembered = 256, FewVariables = 100;

Diagram Space::Field::reaches(uint64_t Number, bool IsNext) const {
  Diagram Rest = Diagram::constant(Number >> Width == 0);
  for (unsigned Bit = 0; Bit < Width && Number >> Width == 0; ++Bit) {
    const Diagram Set =
        Diagram::variable(First + 2 * (Width - 1 - Bit) + IsNext);
    Rest = Number >> Bit & 1 ? Set & Rest : Set | Rest;
  }
  return Rest;
}

Diagram Space::Field::stays() const {
  Diagram All = Diagram::constant(true);
  for (unsigned V = First; V < First + 2 * Width; V += 2)
    All -= Diagram::variable(V) ^ Diagram::variable(V + 1);
  return All;
}

Diagram Space::Field::variables(bool IsNext) const {
  return reaches((uint64_t(1) << Width) - 1, IsNext);
}

uint64_t Space::Field::read(const std::vector<bool> &Bits) const {
  uint64_t Number = 0;
  for (unsigned Bit = 0; Bit < Width; ++Bit)
    Number = Number << 1 | Bits[First + 2 * Bit];
  return Number;
}

void Space::Field::write(uint64_t Number, std::vector<bool> &Bits) const {
  for (unsigned Bit = Width; Bit-- > 0; Number >>= 1)
    Bits[First + 2 * Bit] = Number & 1;
}

Diagram Space::wellFormed(size_t Index) const {
  const Item &I = Staged.Items[Index];
  const auto &[Selected, Stage, Value] = Layout[Index];
  Diagram HasStage = ~Stage.reaches(I.Binding.Values.size());
  if (!I.isAttribute())
    return HasStage;
  return Diagram::choice(Selected.reaches(1),
                         HasStage - Value.reaches(I.Value->Values.size()),
                         ~Stage.reaches(1) - Value.reaches(1));
}

Diagram Space::rebinding(size_t Index) const {
  const Item &I = Staged.Items[Index];
  const auto &[Selected, Stage, Value] = Layout[Index];
  const Diagram Stays = Selected.stays() & Stage.stays() & Value.stays();
  const Diagram IsDynamic =
      Stage.reaches(I.Binding.Values.rankOf(Staged.NumStatic), /*IsNext=*/true);
  Diagram Allowed =
      Stays | (I.IsResettable ? IsDynamic : IsDynamic & Stage.stays());
  if (!I.isAttribute())
    return Allowed;
  return ~Selected.reaches(1, /*IsNext=*/true) |
         Diagram::choice(Selected.reaches(1), Allowed, IsDynamic);
}

void Space::layOut(const Ordering &Order) {
  auto Allot = [&](uint64_t NumValues) {
    const Field F{NumVariables, unsigned(std::bit_width(NumValues - 1))};
    NumVariables += 2 * F.Width;
    return F;
  };
  auto Hold = [&](const Variable &V) {
    return (Held[V.Holder] = {Allot(V.Values.size()), &V.Values}).first;
  };
  for (unsigned Index : Order.Switches)
    Layout[Index].Selected = Allot(2);
  for (unsigned Index : Order.Items) {
    const Item &I = Staged.Items[Index];
    auto &[Selected, Stage, Value] = Layout[Index];
    if (!Selected.Width)
      Selected = Allot(2);
    Stage = Hold(I.Binding);
    if (I.isAttribute())
      Value = Hold(*I.Value);
  }
  for (unsigned V = 0; V < NumVariables; V += 2) {
    ToNext.emplace_back(V, V + 1);
    ToNow.emplace_back(V + 1, V);
  }
  if (NumVariables > FewVariables)
    Diagram::expectLargeOnes();

  Diagram NoValueChanges = Diagram::constant(true);
  for (unsigned Index : llvm::reverse(Order.Items)) {
    const auto &[Selected, Stage, Value] = Layout[Index];
    for (const Field &F : {Value, Stage, Selected}) {
      Now &= F.variables();
      Next &= F.variables(/*IsNext=*/true);
    }
    Stages &= Stage.variables();
    Valid &= wellFormed(Index);
    Reconfiguration &= rebinding(Index);
    NoValueChanges &= Selected.stays() & Value.stays();
  }
  Reconfiguration -= NoValueChanges;
}

Diagram Space::translate(const Formula &F, Translations &Known) const {
  if (auto Found = Known.find(F.identity()); Found != Known.end())
    return Found->second;
  std::vector<Diagram> Operands;
  for (const Formula &Operand : F.operands())
    Operands.push_back(translate(Operand, Known));
  Diagram &Holds = Known[F.identity()];
  switch (F.kind()) {
  case Formula::Kind::Selected:
    return Holds = fieldsOf(F.feature()).Selected.reaches(1);
  case Formula::Kind::Reaches: {
    const auto &[Rank, Values] = Held.at(F.feature());
    return Holds = Rank.reaches(Values->rankOf(F.number()));
  }
  case Formula::Kind::Not:
    return Holds = ~Operands[0];
  case Formula::Kind::Same:
    return Holds = ~(Operands[0] ^ Operands[1]);
  case Formula::Kind::All:
    Holds = Diagram::constant(true);
    for (const Diagram &Operand : Operands)
      Holds &= Operand;
    return Holds;
  case Formula::Kind::Any:
    for (const Diagram &Operand : Operands)
      Holds |= Operand;
    return Holds;
  case Formula::Kind::AtLeast: {
    std::vector<Diagram> Reached(F.number() + 1);
    Reached[0] = Diagram::constant(true);
    for (const Diagram &Operand : Operands)
      for (size_t Count = F.number(); Count > 0; --Count)
        Reached[Count] |= Operand & Reached[Count - 1];
    return Holds = Reached.back();
  }
  }
  llvm_unreachable("a formula of no kind");
}

Diagram Space::obeying(ArrayRef<Constraint> Demands) const {
  Translations Known;
  Diagram All = Diagram::constant(true);
  for (const Constraint &C : Demands)
    All &= translate(C.Holds, Known);
  return All;
}

Space::Space(const FeatureModel &Model, const Ordering &Order)
    : Staged(*Model.Staged), Layout(Staged.Items.size()) {
  layOut(Order);
  // Rules of one variable simplify all the others. Those come from the bottom
  // up, so that each changes only the top of what there is.
  std::multimap<unsigned, Diagram, std::greater<>> Rules;
  for (const Constraint &Rule : rulesOf(Model))
    if (const Diagram Holds = obeying(Rule); !Holds.isTrue())
      Rules.emplace(Holds.size() == 1 ? NumVariables : Holds.top(), Holds);
  for (const Diagram &Holds : llvm::make_second_range(Rules))
    Valid &= Holds;
}

std::vector<bool> Space::bitsOf(const Configuration &C) const {
  std::vector<bool> Bits(NumVariables);
  for (auto [I, At, Bound] : llvm::zip_equal(Staged.Items, Layout, C)) {
    if (!Bound)
      continue;
    At.Selected.write(I.isAttribute() || Bound->Value, Bits);
    At.Stage.write(I.Binding.Values.rankOf(Bound->Stage), Bits);
    if (I.isAttribute())
      At.Value.write(I.Value->Values.rankOf(Bound->Value), Bits);
  }
  return Bits;
}

Diagram Space::only(const Configuration &C) const {
  const std::vector<bool> Bits = bitsOf(C);
  Diagram Point = Diagram::constant(true);
  for (unsigned V : llvm::make_first_range(llvm::reverse(ToNext)))
    Point &= Bits[V] ? Diagram::variable(V) : ~Diagram::variable(V);
  return Point;
}

Configuration Space::pick(const Diagram &Set, const Configuration *Near) const {
  std::vector<bool> Bits =
      Near ? bitsOf(*Near) : std::vector<bool>(NumVariables);
  // By node, the fewest bits that have to change below it.
  llvm::DenseMap<unsigned, unsigned> Distances = {
      {Diagram::constant(false).id(), NumVariables},
      {Diagram::constant(true).id(), 0}};
  auto DistanceOf = [&](auto &Self, const Diagram &D) -> unsigned {
    if (auto Known = Distances.find(D.id()); Known != Distances.end())
      return Known->second;
    const bool Bit = Bits[D.top()];
    unsigned Least = Self(Self, D.branch(Bit));
    if (Least > 0)
      Least = std::min(Least, Self(Self, D.branch(!Bit)) + 1);
    return Distances[D.id()] = Least;
  };
  for (Diagram D = Set; !D.isConstant(); D = D.branch(Bits[D.top()]))
    if (DistanceOf(DistanceOf, D.branch(Bits[D.top()])) >
        DistanceOf(DistanceOf, D))
      Bits[D.top()].flip();

  Configuration C;
  for (auto [I, At] : llvm::zip_equal(Staged.Items, Layout)) {
    const bool IsSelected = At.Selected.read(Bits);
    if (I.isAttribute() && !IsSelected)
      C.emplace_back();
    else
      C.push_back(Setting{I.isAttribute() ? I.Value->Values[At.Value.read(Bits)]
                                          : IsSelected,
                          unsigned(I.Binding.Values[At.Stage.read(Bits)])});
  }
  return C;
}

double Space::countProducts(const Diagram &Set) const {
  return Set.exists(Stages).count(Now.exists(Stages));
}

/// Most states are entered and left with the same few sets.
static Diagram remembered(auto &Memory, const Diagram &Set, auto Compute) {
  if (auto Known = Memory.find(Set.id()); Known != Memory.end())
    return Known->second.second;
  if (Memory.size() == MostRemembered)
    Memory.clear();
  return (Memory[Set.id()] = {Set, Compute()}).second;
}

Diagram Space::after(const Diagram &Set) {
  return remembered(Afters, Set, [&] {
    return Set.andExists(Reconfiguration, Now).renamed(ToNow);
  });
}

Diagram Space::before(const Diagram &Set) {
  return remembered(Befores, Set, [&] {
    return Set.renamed(ToNext).andExists(Reconfiguration, Next);
  });
}

} // namespace gbt::staged
