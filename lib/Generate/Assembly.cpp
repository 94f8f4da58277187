// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Assembly.h"
#include "Messages.h"
#include "Native/Observer.h"
#include "Search/Simplify.h"
#include "Sequence/Requests.h"
#include "Sequence/Shorten.h"
#include "Slots.h"
#include "gbt/Support/Sorting.h"
#include "llvm/ADT/MapVector.h"

namespace gbt {

/// As in Run, for simplifying one test, and for doing so in a hurry.
constexpr uint64_t SimplifyingWork = 100'000'000, HurriedWork = 2'000'000;
/// A sequence may be a hundred times as long.
constexpr uint64_t ShorteningWork = 400'000'000;
constexpr size_t NumBatches = 12;

namespace {

struct Candidate {
  Test Calls;
  /// The markers that it is chosen for, in order.
  std::vector<uint32_t> Needed;
  /// If not null, it is to be the finding that this is broken.
  const Protocol::Invariant *Broken = nullptr;
};

} // namespace

llvm::BitVector markersOf(const Workbench &Bench, ArrayRef<Examined> Tests) {
  llvm::BitVector Markers(Bench.S.NumMarkers);
  for (const Examined &T : Tests)
    for (uint32_t Marker : T.Markers)
      Markers.set(Marker);
  return Markers;
}

/// The goals that are hardest to meet choose first, each its simplest test, and
/// most of the others are met on the way. But a test is held only to the
/// markers for which there is no simpler one, or it would keep calls that have
/// nothing to do with its point.
static std::vector<Candidate> choose(const Workbench &Bench, const Corpus &Kept,
                                     const llvm::BitVector &Had,
                                     llvm::BitVector &Tried) {
  const Goals &Aims = Bench.Aims;
  llvm::BitVector Available = Kept.reached();
  Available.reset(Tried) |= Had;
  std::vector<std::pair<uint32_t, const Goal *>> ByCost;
  for (const Goal &G : Aims.all()) {
    const auto Markers = Aims.witnesses(G, Available, &Had);
    if (!Markers || G.IsElsewhere)
      continue;
    uint32_t Cost = 0;
    for (uint32_t Marker : *Markers)
      if (!Had[Marker])
        Cost = std::max(Cost, Kept[Kept.passing(Marker)].Cost);
    if (Cost)
      ByCost.emplace_back(Cost, &G);
  }
  sortBy(ByCost, [](const auto &Each) { return ~Each.first; });

  llvm::MapVector<EntryIndex, Candidate> Chosen;
  llvm::BitVector Reached = Had, Needed(Had.size());
  for (const Goal *G : llvm::make_second_range(ByCost)) {
    const auto Markers = Aims.witnesses(*G, Available, &Reached);
    for (uint32_t Marker : *Markers) {
      Needed.set(Marker);
      if (Reached[Marker])
        continue;
      const EntryIndex Simplest = Kept.passing(Marker);
      Chosen[Simplest].Calls = Kept[Simplest].Calls;
      for (uint32_t Also : Kept.markersOf(Simplest))
        Reached[Also] = Available[Also];
    }
  }
  for (unsigned Marker : Needed.reset(Had).set_bits()) {
    if (auto *Own = Chosen.find(Kept.passing(Marker)); Own != Chosen.end()) {
      Own->second.Needed.push_back(Marker);
      Tried.set(Marker);
    }
  }
  auto Candidates = llvm::make_second_range(Chosen);
  return {Candidates.begin(), Candidates.end()};
}

static std::vector<Candidate> chooseFindings(const Workbench &Bench,
                                             const Corpus &Kept) {
  std::map<std::tuple<StringRef, uint32_t, FaultKind>, EntryIndex> ByLine;
  for (EntryIndex Index : Kept.findings()) {
    const CodePlace &At = Bench.Native.site(Kept[Index].Stop.Site).At;
    EntryIndex &Best =
        ByLine.try_emplace({At.File, At.Line, Kept[Index].Stop.Kind}, Index)
            .first->second;
    if (Kept[Index].Cost < Kept[Best].Cost)
      Best = Index;
  }
  std::vector<Candidate> Chosen;
  for (EntryIndex Index : llvm::make_second_range(ByLine))
    Chosen.push_back({Kept[Index].Calls});
  if (Bench.makesSequences())
    for (const Protocol::Invariant &Each : Bench.S.Sequences->Invariants)
      if (const EntryIndex Index = Kept.passing(Each.Marker); Index != NoIndex)
        Chosen.push_back({Kept[Index].Calls, {Each.Marker}, &Each});
  return Chosen;
}

void forgetPreparations(const Catalog &Menu, Examined &Seen) {
  const Test &T = Seen.Calls;
  if (Menu.Sequences)
    Menu.Sequences->keepOutputs(T, Seen.Observed);
  for (auto [Index, Step] : llvm::enumerate(Seen.Observed.Steps))
    if (Index + T.NumClosingSteps + 1 < T.Steps.size() &&
        (!Menu.Api.Callables[T.Steps[Index].Callee].IsStep || !Index) &&
        Step.Result.Is == Value::Kind::Block && !Step.Result.Parts.empty())
      Step.Result = {Value::Kind::NonNull};
}

static Examined polishOne(const Workbench &Bench, const Worker &Self,
                          const Candidate &Chosen) {
  Examiner Examine(Bench.Native, Bench.Menu);
  auto MayGoOn = [&](uint64_t Most) {
    return Examine.Work < (Self.isCalledOff() ? HurriedWork : Most);
  };
  Examined Result = Examine.examine(Chosen.Calls);
  if (Bench.makesSequences()) {
    Result = shorten(Bench.Native, Examine, std::move(Result), Chosen.Needed,
                     [&] { return MayGoOn(ShorteningWork); });
    Examine.Work = 0;
  }
  if (Result.Calls.Steps.size() - Result.Calls.NumClosingSteps <= MaxSteps)
    Result = simplify(Examine, Bench.S.Api, std::move(Result), Chosen.Needed,
                      [&] { return MayGoOn(SimplifyingWork); });
  if (Chosen.Broken)
    return reproduce(Bench, *Chosen.Broken, Result).value_or(Examined());
  if (Result.Status == RunStatus::Passed)
    Examine.addObservers(Result);
  forgetPreparations(Bench.Menu, Result);
  return Result;
}

/// Leaves out a candidate that takes its worker down.
static std::vector<Examined> polish(const Workbench &Bench,
                                    ArrayRef<Candidate> Candidates) {
  std::vector<Examined> Results;
  const size_t BatchSize = std::max<size_t>(4, Candidates.size() / NumBatches);
  std::deque<ArrayRef<Candidate>> Batches;
  for (; !Candidates.empty();
       Candidates = Candidates.drop_front(Batches.back().size()))
    Batches.push_back(Candidates.take_front(BatchSize));
  while (!Batches.empty()) {
    const ArrayRef<Candidate> Batch = Batches.front();
    Batches.pop_front();
    auto Work = [&](const Worker &Self) {
      if (!llvm::errorToBool(Bench.enter(Self)))
        for (const Candidate &Chosen : Batch)
          Self.send(pack(polishOne(Bench, Self, Chosen)));
    };
    Bench.Pool.start(Work, [&, Batch](ArrayRef<StringRef> Messages, bool) {
      llvm::transform(Messages, std::back_inserter(Results), unpack<Examined>);
      if (Messages.size() + 1 < Batch.size())
        Batches.push_back(Batch.drop_front(Messages.size() + 1));
    });
    if (Batches.empty())
      Bench.Pool.finishAll();
  }
  return Results;
}

/// The most complex tests are the first to go.
static void dropRedundant(const Workbench &Bench,
                          std::vector<Examined> &Tests) {
  std::vector<uint32_t> Counts(Bench.S.NumMarkers);
  std::vector<std::pair<uint32_t, size_t>> ByCost;
  for (auto [Index, T] : llvm::enumerate(Tests)) {
    ByCost.emplace_back(costOf(Bench.S.Api, T.Calls), Index);
    for (uint32_t Marker : T.Markers)
      ++Counts[Marker];
  }
  llvm::sort(ByCost, std::greater());
  llvm::BitVector Reached = markersOf(Bench, Tests);
  for (size_t Index : llvm::make_second_range(ByCost)) {
    Examined &T = Tests[Index];
    llvm::BitVector Without = Reached;
    for (uint32_t Marker : T.Markers)
      Without[Marker] = Counts[Marker] > 1;
    auto IsLost = [&](uint32_t Number) {
      const Goal &G = Bench.Aims.all()[Number];
      return !G.IsElsewhere && !Bench.Aims.isMet(G, Without) &&
             Bench.Aims.isMet(G, Reached);
    };
    if (!T.Purpose.empty() || llvm::any_of(T.Markers, [&](uint32_t Marker) {
          return !Without[Marker] &&
                 llvm::any_of(Bench.Aims.servedBy(Marker), IsLost);
        }))
      continue;
    Reached = std::move(Without);
    for (uint32_t Marker : std::exchange(T.Markers, {}))
      --Counts[Marker];
  }
  std::erase_if(Tests, [](const Examined &T) { return T.Markers.empty(); });
}

/// Whether what tests leave in static state makes any of them go another way,
/// be they run in order or in reverse.
static bool disturbEachOther(const Workbench &Bench, ArrayRef<Examined> Tests) {
  bool Disturb = true;
  auto Work = [&](const Worker &Self) {
    if (llvm::errorToBool(Bench.enter(Self)))
      return;
    for (const Examined &T :
         llvm::concat<const Examined>(Tests, llvm::reverse(Tests))) {
      Outcome Now;
      const Run &Seen =
          Bench.Native.run(T.Calls, {.Continues = true, .Observed = &Now});
      Outcome Common = T.Observed;
      keepCommon(Common, Now, Bench.S.Api, T.Calls);
      std::vector<uint32_t> Markers = Seen.Markers;
      llvm::sort(Markers);
      if (Seen.Status != RunStatus::Passed || Common != T.Observed ||
          Now.Ended != Common.Ended || Now.Released != Common.Released ||
          Now.LeavesMemory != Common.LeavesMemory || Markers != T.Markers ||
          (Common.IsSticky && Common.LeavesMemory))
        return;
    }
    Self.send("independent");
  };
  Bench.Pool.start(Work, [&](ArrayRef<StringRef> Messages, bool) {
    Disturb = Messages.empty();
  });
  Bench.Pool.finishAll();
  return Disturb;
}

bool Assembly::complete() {
  const size_t NumBefore = Tests.size();
  for (std::vector<Candidate> Chosen;
       Chosen = choose(*Bench, *Kept, markersOf(*Bench, Tests), Tried),
       !Chosen.empty();)
    for (Examined &Polished : polish(*Bench, Chosen))
      if (Polished.Status == RunStatus::Passed)
        Tests.push_back(std::move(Polished));
  const bool HasAdded = Tests.size() > NumBefore;
  if (HasAdded)
    dropRedundant(*Bench, Tests);
  std::vector<Examined> Requested;
  if (!std::exchange(HasRequested, true))
    Requested = requestedTests(*Bench, Tests);
  if (!HasAdded && Requested.empty())
    return false;

  const Interface &Api = Bench->S.Api;
  const Machine &Native = Bench->Native;
  sortBy(Tests, [&](const Examined &T) {
    const CallableIndex Entry = entryOf(T.Calls);
    Test Copy = T.Calls;
    return std::tuple(
        Native.site(Native.siteOf(Api.Callables[Entry].Symbol)).At.Line, Entry,
        costOf(Api, Copy));
  });
  llvm::move(Requested, std::back_inserter(Tests));
  // Tests that join later may yet be disturbed, and are then rejected.
  if (!NumBefore &&
      llvm::any_of(Tests, [](auto &T) { return T.Observed.IsSticky; }) &&
      !disturbEachOther(*Bench, Tests))
    for (Examined &T : Tests)
      T.Observed.IsSticky = false;
  return true;
}

void Assembly::reject(size_t Index, const std::string &Cause) {
  for (uint32_t Marker : Tests[Index].Markers)
    Causes.try_emplace(Marker, Cause);
  Tests.erase(Tests.begin() + Index);
}

StringRef Assembly::causeOfLoss(ArrayRef<uint32_t> Markers) const {
  for (uint32_t Marker : Markers)
    if (auto Known = Causes.find(Marker); Known != Causes.end())
      return Known->second;
  return "";
}

std::vector<Examined> assembleFindings(const Workbench &Bench,
                                       const Corpus &Kept) {
  std::vector<Examined> Findings = polish(Bench, chooseFindings(Bench, Kept));
  std::erase_if(Findings, [](const Examined &T) { return !T.IsFinding; });
  return Findings;
}

} // namespace gbt
