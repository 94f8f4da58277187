// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Searcher.h"

namespace gbt {

using Gain = Corpus::Gain;
using Kind = Value::Kind;

/// What one step of the search may try and spend.
constexpr unsigned StepRuns = 48;
constexpr uint64_t StepWork = 1'000'000;

Searcher::Searcher(Machine &Native, const Catalog &Menu, Corpus &Kept,
                   const llvm::BitVector &Wanted, uint64_t Seed)
    : Native(Native), Menu(Menu), Api(Menu.Api), Kept(Kept), Wanted(Wanted),
      Dice(Seed), Examine(Native, Menu), Change(Menu, Dice),
      Checksums(Api, Dice), NumAlarms(Native.sites().size()) {}

bool Searcher::isWorthConfirming(const Run &Seen) {
  // An input can have the value of fresh memory by chance.
  constexpr unsigned MaxAlarms = 6;
  return llvm::any_of(Seen.Suspects, [&](const SuspectRead &Read) {
    return NumAlarms[Read.Site] < MaxAlarms &&
           Kept.finding({FaultKind::UninitializedRead, Read.Site}) == NoIndex &&
           ++NumAlarms[Read.Site];
  });
}

void Searcher::consider(Test &T, const Run &Seen) {
  if (Seen.Status == RunStatus::Rejected && Seen.Markers.empty())
    return;
  // A closer look would take several times as long.
  if (Seen.Status == RunStatus::OverLimit &&
      Kept.appraise(Seen, false, 0) < Gain::New)
    return;
  const uint64_t Work = Seen.Work;
  const uint32_t Cost = costOf(Api, T) + Work / 8192 +
                        (Seen.Ended == Outcome::Ending::RanOut ? 300 : 0) +
                        160 * (T.Steps.size() - Seen.NumSteps);
  Examine.Work += 2 * Cost;
  const bool IsFinding = Seen.Status == RunStatus::Faulted &&
                         Kept.appraise(Seen, true, Cost) != Gain::None &&
                         Examine.isFinding(T, Seen);
  Gain Gained = Kept.appraise(Seen, IsFinding, Cost);
  if (isWorthConfirming(Seen))
    Gained = Gain::New;
  if (const Callable &Last = Api.Callables[T.Steps.back().Callee];
      Gained < Gain::New && Last.Reference != NoIndex &&
      Seen.Status == RunStatus::Passed &&
      Kept.finding({FaultKind::Difference, Native.siteOf(Last.Symbol)}) ==
          NoIndex &&
      Examine.mayDiffer(T))
    Gained = Gain::Doubtful;
  if (Gained == Gain::None ||
      (Gained != Gain::New &&
       OptionalWork > Examine.Work / (Gained == Gain::Simpler ? 5 : 2)))
    return;

  const uint64_t Before = Examine.Work;
  const Run *Last = nullptr;
  const Examined Result = Examine.examine(T, &Last);
  // What follows an early end is never called.
  if (Last->NumSteps < T.Steps.size() && Last->NumSteps)
    T.Steps.resize(Last->NumSteps);
  Entry E{T, Cost + (Result.Observed.LeavesMemory ? 400 : 0), Work,
          Result.Status, Result.Stop};
  Kept.describe(*Last, Result.IsFinding, E);
  const EntryIndex Added = Api.Callables[T.Steps.back().Callee].IsEntry
                               ? Kept.add(std::move(E))
                               : NoIndex;
  if (Added != NoIndex && Gained > Gain::Simpler)
    Recent.push_back(Added);
  if (Added == NoIndex || Gained == Gain::Simpler)
    OptionalWork += Examine.Work - Before;
}

bool Searcher::lengthen(Test &T, BlockId Overrun, uint64_t Needed,
                        GlobalIndex Queue) {
  if (Queue != NoIndex) {
    Value &Values = T.Globals[Queue];
    const Type &Element = Api[Api.Globals[Queue].Type];
    const size_t Count = countOf(Values, Element);
    Values.Is = Kind::Block;
    resize(Values, Element, Count + 1 + Dice.below(Count + 1));
    Maker Make(Menu, Dice, T, 0, T.Steps.back().Callee);
    for (size_t Index = Count;
         Index < countOf(Values, Element) && isPacked(Element); ++Index)
      if (Dice.percent(50))
        setElement(Values, Element, Index,
                   Make.scalar(Element, 8 * Element.Size));
    return Count < 4096 && repair(Api, T);
  }
  for (const Slot &S : slotsOf(Api, T)) {
    if (S.V->Is != Kind::Block || S.V->Id != Overrun)
      continue;
    const Type &Element = Api[S.Element];
    const size_t Count = countOf(*S.V, Element);
    const uint64_t Least = Needed / strideOf(Element) + 1;
    // Zeros behind the end of a string would only hide a fault.
    if (Least > MaxCount / 8 ||
        (Element.IsText && S.Of->IsElementConst && !S.V->Bytes.back()))
      return false;
    resize(*S.V, Element, std::max<uint64_t>(Least, 2 * Count));
    return repair(Api, T);
  }
  return false;
}

/// A small share of the work goes into seeing whether slow runs end after all.
const Run &Searcher::run(const Test &T, uint64_t WorkLimit) {
  const uint64_t Before = work();
  const bool IsPatient = PatientWork <= Before / 12;
  const Run &Seen = Examine.run(
      T, {.Salt = uint32_t(Dice.bits()),
          .WorkLimit = IsPatient ? RunOptions::MostWork : WorkLimit});
  PatientWork += work() - std::min(work(), Before + WorkLimit);
  return Seen;
}

/// Considers \p T, whose run is \p First, and longer versions of it.
void Searcher::follow(Test T, const Run &First, uint64_t WorkLimit) {
  const Run *Seen = &First;
  for (unsigned Tries = 0; Tries < 12; ++Tries, Seen = &run(T, WorkLimit)) {
    const BlockId Overrun = Seen->Overrun;
    const uint64_t Needed = Seen->Needed;
    const GlobalIndex Queue = Seen->EmptyQueue;
    const size_t Before = Kept.size();
    consider(T, *Seen);
    // A program that reads inputs for ever must not have all its tests grow.
    const bool IsPromising =
        Overrun ||
        (Queue != NoIndex && (Kept.size() > Before || Dice.percent(35)));
    if (!IsPromising || !lengthen(T, Overrun, Needed, Queue))
      return;
  }
}

void Searcher::attempt(Test T, uint64_t WorkLimit) {
  if (Menu.Sequences && !Menu.conform(T))
    return;
  const Run &Seen = run(T, WorkLimit);
  follow(std::move(T), Seen, WorkLimit);
}

void Searcher::vary(Test T, uint64_t WorkLimit) {
  // One checksum may lie within another.
  for (unsigned Round = 0; Round < 4; ++Round) {
    const Run &Seen = run(T, WorkLimit);
    std::optional<Test> Mended =
        Checksums.mend(T, Seen, /*IsFirst=*/Round == 0);
    follow(std::move(T), Seen, WorkLimit);
    if (!Mended)
      return;
    T = std::move(*Mended);
  }
}

void Searcher::survey() {
  const CodeMap &Map = Menu.Map;
  llvm::BitVector Functions(Native.subject().Model.Functions.size());
  OpenMarkers.clear();
  for (unsigned Marker : Wanted.set_bits()) {
    if (!Kept.reached()[Marker]) {
      OpenMarkers.push_back(Marker);
      Functions.set(Map.ownerOf(Marker));
    }
  }
  // With no goal left, it looks for faults.
  if (OpenMarkers.empty())
    Functions.set();
  OpenComparisons.clear();
  for (auto [Index, Function] : llvm::enumerate(Native.comparisons()))
    if (Kept.nearest(Index) != NoIndex &&
        ((Function != NoIndex && Functions[Function]) || Dice.percent(15)))
      OpenComparisons.push_back(Index);
  Entries.clear();
  for (CallableIndex Entry : Menu.Entries)
    if (Map.around(Entry).Functions.anyCommon(Functions) || Dice.percent(10))
      Entries.push_back(Entry);
  if (Entries.empty())
    Entries = Menu.Entries;
  Alive.clear();
  for (EntryIndex Index = 0; Index < Kept.size(); ++Index)
    if (Kept.isAlive(Index) &&
        (Kept[Index].Status == RunStatus::Passed || Dice.percent(15)))
      Alive.push_back(Index);
}

EntryIndex Searcher::pickAny() {
  // Most entries are kept for a count or a distance, and have less to offer.
  if (const auto Marker = Dice.below(Wanted.size()); Dice.percent(55))
    if (const int Next = Kept.reached().find_first_in(Marker, Wanted.size());
        Next >= 0)
      return Kept.passing(Next);
  for (unsigned Tries = 0; Tries < 8 && !Alive.empty(); ++Tries)
    if (const EntryIndex Index = Dice.pick(Alive); Kept.isAlive(Index))
      return Index;
  return NoIndex;
}

EntryIndex Searcher::pick() {
  while (!Recent.empty() && Dice.percent(70)) {
    std::swap(Recent[Recent.size() - 1 - Dice.low(Recent.size())],
              Recent.back());
    const EntryIndex Index = Recent.back();
    Recent.pop_back();
    if (Kept.isAlive(Index))
      return Index;
  }
  const unsigned Way = Dice.below(100);
  EntryIndex Best = NoIndex;
  // Of a few, the one that has had the least attention.
  for (unsigned Round = 0; Round < 3 && Way < 92; ++Round) {
    EntryIndex Index = NoIndex;
    if (Way < 38 && !OpenMarkers.empty())
      Index = Kept.neighbour(Dice.pick(OpenMarkers), Menu.Map, Dice.low(6),
                             Dice.below(Corpus::NumBuckets));
    else if (Way < 62 && !OpenComparisons.empty())
      Index = Kept.nearest(Dice.pick(OpenComparisons));
    if (Index == NoIndex)
      Index = pickAny();
    if (Best == NoIndex ||
        (Index != NoIndex && Kept[Index].NumPicks < Kept[Best].NumPicks))
      Best = Index;
  }
  return Best;
}

Operands Searcher::operandsOf(const Test &T, uint64_t WorkLimit) {
  const Run &Seen = Examine.run(T, {.KeepsOperands = true,
                                    .Salt = uint32_t(Dice.bits()),
                                    .WorkLimit = WorkLimit});
  Checksums.watch(Seen);
  Operands Result{Seen.Numbers, 0, Seen.Strings, Seen.NumAllocations};
  Result.NumOpen = llvm::partition(Result.Numbers,
                                   [&](const ComparedPair &C) {
                                     return Kept.isOpen(C.Index);
                                   }) -
                   Result.Numbers.begin();
  return Result;
}

void Searcher::step() {
  if (Picks.size() % 32 == 0)
    survey();
  const uint64_t Until = work() + StepWork;
  const EntryIndex Index = pick();
  Picks.push_back(Index);
  if (Index == NoIndex) {
    for (unsigned Left = StepRuns; Left-- > 0 && work() < Until;) {
      Examine.Work += 2000;
      if (Test T = Change.invent(Dice.pick(Entries)); repair(Api, T))
        attempt(std::move(T), RunOptions::limitAfter(0));
    }
    return;
  }
  ++Kept[Index].NumPicks;
  const Test Parent = Kept[Index].Calls;
  const bool Ends = Kept[Index].Status != RunStatus::OverLimit;
  const uint64_t WorkLimit =
      RunOptions::limitAfter(Ends ? Kept[Index].Work : 0);
  const Operands Seen = operandsOf(Parent, WorkLimit);
  Test Other;
  for (unsigned Count = 0; Count < StepRuns && (Count < 4 || work() < Until);
       ++Count) {
    if (Count % 8 == 0) {
      const EntryIndex Donor = pickAny();
      Other = Donor == NoIndex ? Parent : Kept[Donor].Calls;
    }
    Examine.Work += 500;
    if (Test T = Parent; Change.mutate(T, Seen, Other))
      vary(std::move(T), WorkLimit);
  }
}

} // namespace gbt
