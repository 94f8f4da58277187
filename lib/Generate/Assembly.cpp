// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Assembly.h"
#include "Messages.h"
#include "Native/Observer.h"
#include "Search/Simplify.h"
#include "Slots.h"
#include "gbt/Support/Sorting.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"

namespace gbt {

/// As in Run, for simplifying one test, and for doing so in a hurry.
constexpr uint64_t SimplifyingWork = 100'000'000, HurriedWork = 2'000'000;
constexpr size_t NumBatches = 8;

namespace {

struct Candidate {
  Test Calls;
  /// The markers that it is chosen for, in order.
  std::vector<uint32_t> Needed;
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
    if (auto Own = Chosen.find(Kept.passing(Marker)); Own != Chosen.end()) {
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
  return Chosen;
}

/// Gives back nothing for a candidate whose worker has died.
static std::vector<std::optional<Examined>>
polish(const Workbench &Bench, ArrayRef<Candidate> Candidates) {
  using Message = std::pair<size_t, Examined>;
  std::vector<std::optional<Examined>> Results(Candidates.size());
  const size_t Stride = std::min(NumBatches, (Candidates.size() + 7) / 8);
  for (size_t Batch : llvm::seq(Stride)) {
    auto Work = [&](const Worker &Self) {
      if (llvm::errorToBool(Bench.enter(Self)))
        return;
      Examiner Examine(Bench.Native, Bench.Menu);
      for (size_t Index = Batch; Index < Candidates.size(); Index += Stride) {
        const uint64_t Before = Examine.Work;
        Examined Result = simplify(
            Examine, Bench.S.Api, Examine.examine(Candidates[Index].Calls),
            Candidates[Index].Needed, [&] {
              return Examine.Work - Before <
                     (Self.isCalledOff() ? HurriedWork : SimplifyingWork);
            });
        if (Result.Status == RunStatus::Passed)
          Examine.addObservers(Result);
        Self.send(pack(Message(Index, std::move(Result))));
      }
    };
    Bench.Pool.start(Work, [&](ArrayRef<StringRef> Messages, bool) {
      for (StringRef Each : Messages) {
        auto [Index, Result] = unpack<Message>(Each);
        Results[Index] = std::move(Result);
      }
    });
  }
  Bench.Pool.finishAll();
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
    if (llvm::any_of(T.Markers, [&](uint32_t Marker) {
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
    for (std::optional<Examined> &Polished : polish(*Bench, Chosen))
      if (Polished && Polished->Status == RunStatus::Passed)
        Tests.push_back(std::move(*Polished));
  if (Tests.size() == NumBefore)
    return false;
  dropRedundant(*Bench, Tests);

  const Interface &Api = Bench->S.Api;
  const Machine &Native = Bench->Native;
  sortBy(Tests, [&](const Examined &T) {
    const CallableIndex Entry = entryOf(T.Calls);
    Test Copy = T.Calls;
    return std::tuple(
        Native.site(Native.siteOf(Api.Callables[Entry].Symbol)).At.Line, Entry,
        costOf(Api, Copy));
  });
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
  std::vector<Examined> Findings;
  for (auto &Polished : polish(Bench, chooseFindings(Bench, Kept)))
    if (Polished && Polished->IsFinding)
      Findings.push_back(std::move(*Polished));
  return Findings;
}

} // namespace gbt
