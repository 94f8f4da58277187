// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// This is sifting (Rudell, "Dynamic Variable Ordering for Ordered Binary
// Decision Diagrams", 1993) on an estimate of the size, before any diagram is
// built.

#include "Ordering.h"
#include "../Encoder.h"
#include "gbt/Features/Analysis.h"
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <set>

namespace gbt::staged {

namespace {

/// The items of a rule.
struct Tie {
  std::vector<unsigned> Items;
  /// What a diagram has to remember while it is among them.
  double Bits;
};

using Order = std::vector<unsigned>;

} // namespace

/// Each combination of them gets a diagram of its own, so there are none if
/// they have many.
static std::vector<unsigned> switchesOf(const FeatureModel &Model,
                                        const Automaton &A) {
  constexpr unsigned MostCombinations = 32;
  std::set<FeatureID> Listed;
  for (const State &S : A.States)
    Listed.insert(S.Listed.begin(), S.Listed.end());
  Solver S;
  Encoder E(S);
  for (const Constraint &Rule : rulesOf(Model))
    E.require(Rule.Holds);
  std::vector<unsigned> Switches;
  Clause Selected;
  for (FeatureID ID : Listed)
    if (Model.Features[ID].IsDynamic) {
      Switches.push_back(Model.Staged->indexOf(ID));
      Selected.push_back(E.selected(ID));
    }
  for (unsigned Count = 0; S.solve(); ++Count) {
    if (Count == MostCombinations)
      return {};
    Clause Another;
    for (Literal L : Selected)
      Another.push_back(S.holds(L) ? -L : L);
    S.addClause(Another);
  }
  return Switches;
}

/// A feature that all products have, or none, ties nothing together.
static std::vector<Tie> tiesOf(const FeatureModel &Model, const Automaton &A,
                               ArrayRef<unsigned> Switches) {
  const Staging &S = *Model.Staged;
  std::vector<Formula> Selected;
  std::map<FeatureID, unsigned> ItemOf;
  for (auto [Index, I] : llvm::enumerate(S.Items)) {
    Selected.push_back(Formula::selected(I.ID));
    ItemOf[I.ID] = ItemOf[I.Binding.Holder] = Index;
  }
  std::vector<Occurrence> Occurs = *classify(rulesOf(Model), Selected);
  for (unsigned Index : Switches)
    Occurs[Index] = Occurrence::Always;

  std::vector<Tie> Ties;
  auto Add = [&](const Formula &Rule, double LeastBits) {
    std::map<unsigned, std::set<int64_t>> Bounds;
    forEachAtom(Rule, [&](const Formula &Atom) {
      const unsigned Index = ItemOf.at(Atom.feature());
      if (Atom.kind() == Formula::Kind::Reaches)
        Bounds[Index].insert(Atom.number());
      else if (Occurs[Index] == Occurrence::Sometimes)
        Bounds[Index];
    });
    Tie T{{}, LeastBits};
    for (const auto &[Index, Compared] : Bounds) {
      T.Items.push_back(Index);
      T.Bits = std::max(T.Bits, std::log2(Compared.size() + 1));
    }
    if (T.Items.size() > 1)
      Ties.push_back(std::move(T));
  };
  for (const Group &G : Model.Groups) {
    std::vector<Formula> All = {Formula::selected(G.Parent)};
    for (FeatureID Member : G.Members)
      All.push_back(Formula::selected(Member));
    const bool IsFree = G.Min == 0 && G.Max == G.Members.size();
    if (!IsFree || Occurs[ItemOf.at(G.Parent)] == Occurrence::Sometimes)
      Add(Formula::all(std::move(All)), IsFree ? 1 : 1.5);
  }
  for (const Constraint &C : Model.Constraints)
    Add(C.Holds, 1);
  for (const State &Each : A.States)
    for (const Constraint &Demand : Each.Demands)
      Add(Demand.Holds, 1);
  return Ties;
}

/// Moves \p Moved to where the estimate is least, and returns that.
static double sift(Order &O, unsigned Moved, ArrayRef<Tie> Ties) {
  llvm::erase(O, Moved);
  const size_t Size = O.size();
  std::vector<size_t> Places(Size + 1);
  for (auto [Place, Item] : llvm::enumerate(O))
    Places[Item] = Place;

  // The bits that span the gap before each place: if the moved item lies after
  // that gap, and if it lies before. They start as differences.
  std::vector<double> IfAfter(Size + 2), IfBefore(Size + 2);
  for (const Tie &T : Ties) {
    size_t First = Size, Last = 0;
    for (unsigned Item : T.Items)
      if (Item != Moved) {
        First = std::min(First, Places[Item]);
        Last = std::max(Last, Places[Item]);
      }
    const bool HasMoved = llvm::is_contained(T.Items, Moved);
    IfAfter[First + 1] += T.Bits;
    IfAfter[HasMoved ? Size + 1 : Last + 1] -= T.Bits;
    IfBefore[HasMoved ? 0 : First + 1] += T.Bits;
    IfBefore[Last + 1] -= T.Bits;
  }
  // Rules overlap, so only about half of their bits count.
  for (std::vector<double> *Nodes : {&IfAfter, &IfBefore}) {
    std::partial_sum(Nodes->begin(), Nodes->end(), Nodes->begin());
    for (double &Bits : *Nodes)
      Bits = std::exp2(std::min(Bits / 2, 900.0));
  }
  std::partial_sum(IfAfter.begin(), IfAfter.end(), IfAfter.begin());
  std::partial_sum(IfBefore.rbegin(), IfBefore.rend(), IfBefore.rbegin());

  auto CostAt = [&](size_t Place) { return IfAfter[Place] + IfBefore[Place]; };
  size_t Best = 0;
  for (size_t Place = 1; Place <= Size; ++Place)
    if (CostAt(Place) < CostAt(Best))
      Best = Place;
  O.insert(O.begin() + Best, Moved);
  return CostAt(Best);
}

Ordering orderItems(const FeatureModel &Model, const Automaton &A) {
  const std::vector<unsigned> Switches = switchesOf(Model, A);
  const std::vector<Tie> Ties = tiesOf(Model, A, Switches);
  const size_t Size = Model.Staged->Items.size();
  Order Best(Size);
  std::iota(Best.begin(), Best.end(), 0);
  double Least = INFINITY;

  // Sifting gets stuck, so it starts again from the best order with one stretch
  // reversed. It ends when the diagrams are cheaper than the search.
  constexpr double MostWork = 1e8;
  const double WorkOfPass = double(Size) * double(Size + Ties.size());
  std::mt19937 Dice;
  for (double Work = 0; Work < std::min(MostWork, 2000 * Least);) {
    Order O = Best;
    if (Work > 0) {
      const size_t X = Dice() % (Size + 1), Y = Dice() % (Size + 1);
      std::reverse(O.begin() + std::min(X, Y), O.begin() + std::max(X, Y));
    }
    double Cost = INFINITY, Before;
    do {
      Before = Cost;
      for (unsigned Item = 0; Item < Size; ++Item)
        Cost = sift(O, Item, Ties);
      Work += WorkOfPass;
    } while (Cost < 0.99 * Before && Work < MostWork);
    if (Cost < Least) {
      Least = Cost;
      Best = std::move(O);
    }
  }
  return {Switches, Best};
}

} // namespace gbt::staged
