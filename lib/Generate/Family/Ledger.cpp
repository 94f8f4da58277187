// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ledger.h"
#include "gbt/Support/Sorting.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt::family {

ProductSet FamilyTest::add(Case More) {
  ProductSet Same = More.On;
  for (const Case &Known : Cases)
    if (Known.Calls != More.Calls)
      Same -= Known.On;
  More.On -= On;
  On |= More.On;
  if (!More.On.isFalse())
    Cases.push_back(std::move(More));
  return Same;
}

ProductSet GoalRecord::met() const {
  ProductSet On;
  for (const Way &Each : Ways)
    if (!IsDoubted && !Each.First->On.isFalse())
      On |= Each.First->On & Each.Second->On & Each.Within;
  return On;
}

GoalRecord &Ledger::goal(const GoalVerdict &V, unsigned Rank) {
  // A route only borrows a place, which may differ between variants.
  const GoalVerdict Nowhere, &Placed = V.EventName == "reached" ? Nowhere : V;
  GoalRecord *&Known =
      GoalsByKey[{Placed.File, Placed.At.Line, Placed.At.Column, Placed.Path,
                  V.MetricName + " " + V.EventName + " " + V.Text, Rank}];
  if (!Known)
    Known = &Goals.emplace_back(GoalRecord{V});
  return *Known;
}

void Ledger::tally(Sighting &S) {
  S.On = {};
  for (const auto &[T, On] : S.By)
    S.On |= On & T->On;
}

void Ledger::reject(FamilyTest &T, StringRef Cause) {
  T.On = {};
  T.Cases.clear();
  llvm::for_each(Sightings, tally);
  for (GoalRecord &G : Goals)
    if (std::exchange(G.Covered, G.met()) != G.Covered)
      G.Reason = "the test that met it did not hold up as a program of its "
                 "own: " +
                 Cause.str();
}

void Ledger::dropRedundant(bool OnlyOnce) {
  llvm::DenseMap<const Sighting *, llvm::SetVector<GoalRecord *>> Served;
  for (GoalRecord &G : Goals)
    for (const GoalRecord::Way &Each : G.Ways)
      for (const Sighting *S : {Each.First, Each.Second})
        Served[S].insert(&G);
  llvm::DenseMap<const FamilyTest *, std::vector<Sighting *>> Seen;
  for (Sighting &S : Sightings)
    for (const FamilyTest *T : llvm::make_first_range(S.By))
      Seen[T].push_back(&S);

  // Those that do least go first, and of those the most complex.
  std::vector<FamilyTest *> Order;
  llvm::append_range(Order, llvm::make_pointer_range(Tests));
  sortBy(Order, [&](const FamilyTest *T) {
    return std::pair(Seen[T].size(), ~T->Cost);
  });
  for (FamilyTest *T : Order) {
    auto Set = [&](ProductSet On) {
      T->On = std::move(On);
      for (Sighting *S : Seen[T])
        tally(*S);
    };
    const ProductSet Before = T->On;
    Set({});
    const bool IsNeeded = llvm::any_of(Seen[T], [&](const Sighting *S) {
      return llvm::any_of(Served[S], [&](const GoalRecord *G) {
        return OnlyOnce ? G->met().isFalse() != G->Covered.isFalse()
                        : G->met() != G->Covered;
      });
    });
    if (IsNeeded)
      Set(Before);
    else
      T->Cases.clear();
  }
  for (GoalRecord &G : Goals)
    G.Covered = G.met();

  // A name needs no number once its namesake is gone.
  llvm::StringSet<> Free;
  for (const FamilyTest &T : Tests)
    if (T.On.isFalse())
      Free.insert(T.Head.Name);
  for (FamilyTest &T : Tests)
    if (const auto [Stem, Number] = StringRef(T.Head.Name).rsplit('_');
        !T.On.isFalse() && llvm::all_of(Number, llvm::isDigit) &&
        Free.erase(Stem))
      T.Record.Name = T.Head.Name = Stem.str();
}

} // namespace gbt::family
