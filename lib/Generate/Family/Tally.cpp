// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Tally.h"
#include "../Slots.h"
#include "../StoredTest.h"
#include "../Subject/Flags.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt::family {

/// A reproducer is for reading.
constexpr size_t MostCasesOfFinding = 16;

static Dialect dialectOf(const Subject &S, const Standing &Stands) {
  return {S.Includes,
          S.Api,
          withoutFeatures(S.Compile, Stands.Space),
          S.Libraries,
          !S.OrderDependent.empty(),
          Stands.Globals,
          Stands.Stubs,
          Stands.Definitions};
}

Tally::Tally(const Expedition &Trip, const Workbench &Bench,
             const Standing &Stands, std::optional<Metric> Silent)
    : Trip(Trip), Bench(Bench), Stands(Stands), Book(Trip.Book),
      Spoken(Book.Dialects.emplace_back(dialectOf(Bench.S, Stands))),
      Words(Bench, Book.Names), Seen(Bench.S.NumMarkers) {
  llvm::DenseSet<const GoalRecord *> Taken;
  for (const Goal &G : Bench.Aims.all()) {
    const GoalVerdict Described = Words.describe(G);
    GoalRecord *Record = nullptr;
    for (unsigned Rank = 0; !Record || !Taken.insert(Record).second; ++Rank)
      Record = &Book.goal(Described, Rank);
    HasNews |= Record->Present.isFalse();
    const ProductSet Present = Stands.ofGoal(G);
    Own.emplace_back(Record, Present);
    Record->Chunk = Stands.chunkOf(G);
    Record->IsExtra = !G.Follows && G.Wants.Of == Silent;
    Record->Described.IsElsewhere = !Trip.All.isOurs(Record->Chunk);
    Record->Written |= Stands.ofText(G);
    Record->Present |= Present;
    for (uint32_t Marker : G.Evidence)
      if (!Seen[Marker])
        Seen[Marker] = &Book.Sightings.emplace_back();
    for (auto [First, Second] : Bench.Aims.waysOf(G))
      Record->Ways.push_back({Seen[First], Seen[Second], Present});
  }
}

MarkerSets Tally::inQuestion(const FamilyProver &Proofs) const {
  MarkerSets Markers;
  for (auto [Index, G] : llvm::enumerate(Bench.Aims.all()))
    if (const ProductSet Open = open(Index);
        !Open.isFalse() && !Own[Index].first->IsExtra)
      for (uint32_t Marker : G.Evidence)
        if (Seen[Marker])
          Markers[Marker] |=
              Open - Seen[Marker]->On - Proofs.impossible(Marker);
  std::erase_if(Markers,
                [](const auto &Each) { return Each.second.isFalse(); });
  return Markers;
}

/// A goal that is both met and refuted shows a fault in gbt.
void Tally::check(GoalRecord &G) const {
  if (!G.Covered.meets(G.Refuted))
    return;
  Bench.Options.Warn(llvm::formatv(
      "a test reaches code in '{0}' that gbt took for infeasible; its verdict "
      "there is withdrawn; please report this",
      G.Described.Function));
  G.IsDoubted = true;
  G.Covered = G.Refuted = {};
  G.Reason = "a run contradicts the engine";
}

Case Tally::caseOf(Behaviour B) const {
  llvm::json::Value Calls = storeTest(Bench.S.Api, B.Seen.Calls);
  return {std::move(B), &Spoken, std::move(Calls)};
}

void Tally::describe(FamilyTest &T, WrittenTest Head, const Test &Calls) const {
  const Interface &Api = Bench.S.Api;
  const Callable &Entry = Api.Callables[entryOf(Calls)];
  Test Body = withoutClosingSteps(Calls);
  T.Head = {Head.Group, Head.Name, std::move(Head.Comment)};
  T.Record = {Head.Name, "", Entry.Name, Spoken.source(), storeTest(Api, Body)};
  T.Line = Bench.Native.site(Bench.Native.siteOf(Entry.Symbol)).At.Line;
  T.Cost = costOf(Api, Body);
}

void Tally::addFinding(Behaviour B) {
  const Fault Stop = B.Seen.Stop;
  const CodePlace &At = Bench.Native.site(Stop.Site).At;
  FamilyFinding &F = Book.Findings[{At.File, At.Line, Stop.Kind}];
  if (F.Reproducer.Cases.empty()) {
    F = {Stop.Kind, At, Words.functionOf(Stop)};
    describe(F.Reproducer, Words.nameFinding(B.Seen), B.Seen.Calls);
  }
  if (F.Reproducer.Cases.size() < MostCasesOfFinding &&
      F.Reproducer.Record.Source == Spoken.source())
    F.Reproducer.add(caseOf(std::move(B)));
}

void Tally::addTest(const Test &Calls, Generalized Result, const Point &Home) {
  std::vector<uint32_t> Gains;
  for (const auto &[Marker, On] : Result.Markers)
    if (Seen[Marker] &&
        llvm::any_of(Bench.Aims.servedBy(Marker),
                     [&, New = On - Seen[Marker]->On](uint32_t Goal) {
                       return New.meets(open(Goal));
                     }))
      Gains.push_back(Marker);

  // The baselines join no tests.
  std::string Key =
      llvm::formatv("{0} {1}", Spoken.source(), storeTest(Bench.S.Api, Calls));
  if (Trip.Mode >= FamilyMode::Products)
    Key += llvm::formatv(" {0}", llvm::make_range(Home.begin(), Home.end()));
  if (Trip.Mode == FamilyMode::ProductsWithoutReuse)
    Key += std::to_string(Book.Tests.size());
  FamilyTest *&T = Book.test(Key);
  if (!T && Gains.empty())
    return;
  if (!T) {
    auto IsSilent = [&](uint32_t Marker) {
      return llvm::all_of(Bench.Aims.servedBy(Marker), [&](uint32_t Goal) {
        return Own[Goal].first->IsExtra;
      });
    };
    if (!llvm::all_of(Gains, IsSilent))
      std::erase_if(Gains, IsSilent);
    T = &Book.Tests.emplace_back();
    describe(*T, Words.nameTests(Examined{.Calls = Calls, .Markers = Gains})[0],
             Calls);
    Book.Names.insert(T->Head.Name);
  }

  T->Tried |= Stands.ofCalls(Calls);
  ProductSet Valid;
  for (Behaviour &B : Result.Cases) {
    B.On = Stands.Space.describablePart(B.On);
    Valid |= T->add(caseOf(std::move(B)));
  }
  Adopted.emplace_back(Calls, Valid);
  llvm::SetVector<GoalRecord *> Touched;
  for (const auto &[Marker, On] : Result.Markers) {
    if (!Seen[Marker])
      continue;
    Seen[Marker]->By.emplace_back(T, On & Valid);
    Seen[Marker]->On |= On & Valid;
    for (uint32_t Goal : Bench.Aims.servedBy(Marker))
      Touched.insert(Own[Goal].first);
  }
  for (GoalRecord *G : Touched) {
    G->Covered = G->met();
    check(*G);
  }
}

void Tally::adopt(const Workbench &AtHome, const Point &Home,
                  ArrayRef<Test> Tests, const Goal *Only) {
  std::vector<Generalized> Results = generalize(AtHome, Stands, Home, Tests);
  for (auto [Calls, Result] : llvm::zip_equal(Tests, Results)) {
    for (Behaviour &B : Result.Cases)
      if (B.Seen.IsFinding && !hasPredicates(Bench.Options.Input))
        addFinding(B);
    std::erase_if(Result.Cases, [](auto &B) { return B.Seen.IsFinding; });
    if (Only)
      std::erase_if(Result.Markers, [&](const auto &Each) {
        return !llvm::is_contained(Only->Evidence, Each.first);
      });
    addTest(Calls, std::move(Result), Home);
  }
}

void Tally::refute(llvm::function_ref<ProductSet(uint32_t)> Impossible,
                   llvm::function_ref<std::string(const Goal &)> Premises) {
  for (auto [Index, G] : llvm::enumerate(Bench.Aims.all())) {
    ProductSet Refuted = open(Index);
    if (Refuted.isFalse() || G.Evidence.empty())
      continue;
    MarkerSets Known;
    for (uint32_t Marker : G.Evidence)
      Known[Marker] = Impossible(Marker);
    Refuted = Own[Index].second;
    for (auto [First, Second] : Bench.Aims.waysOf(G))
      Refuted &= Known[First] | Known[Second];
    GoalRecord &Record = *Own[Index].first;
    if (Refuted.implies(Record.Refuted))
      continue;
    Record.Refuted |= Refuted;
    if (std::string Assumed = Premises(G);
        Assumed.size() > Record.Premises.size())
      Record.Premises = std::move(Assumed);
    check(Record);
  }
}

} // namespace gbt::family
