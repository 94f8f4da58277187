// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Corpus.h"
#include "llvm/ADT/bit.h"

namespace gbt {

Corpus::Corpus(const Machine &Native)
    : FirstFailing(Native.subject().NumMarkers * NumBuckets),
      FirstOutcome(FirstFailing + Native.subject().NumMarkers),
      FirstMatch(FirstOutcome + 2 * Native.comparisons().size()),
      FirstFault(FirstMatch + (1 << 16)),
      Champions(FirstFault + Native.sites().size() * NumFaultKinds, NoIndex),
      Costs(Champions.size(), UINT32_MAX), Nearest(Native.comparisons().size()),
      Reached(Native.subject().NumMarkers) {}

/// Bucket 0 stands for any count. The others begin at 2, 3, 4, 8, 16, 32 and
/// 128.
static unsigned bucketOf(uint32_t Count) {
  return Count <= 3    ? Count - 1
         : Count < 128 ? std::min(llvm::bit_width(Count), 6)
                       : 7;
}

template <typename Visitor>
void Corpus::forEachAspect(const Run &Seen, RunStatus Status, Fault Stop,
                           bool IsFinding, Visitor Visit) const {
  if (IsFinding)
    Visit(aspectOf(Stop));
  if (Status != RunStatus::Passed) {
    for (uint32_t Marker : Seen.Markers)
      if (!Reached[Marker])
        Visit(FirstFailing + Marker);
    return;
  }
  for (uint32_t Marker : Seen.Markers) {
    Visit(Marker * NumBuckets);
    if (Seen.Counts[Marker] > 1)
      Visit(Marker * NumBuckets + bucketOf(Seen.Counts[Marker]));
  }
  for (uint32_t Index : Seen.Compared)
    for (unsigned Outcome : {0, 1})
      if (Seen.Comparisons[Index].Outcomes >> Outcome & 1)
        Visit(FirstOutcome + 2 * Index + Outcome);
  // The least distance may lie in a dead end, as between two zeros. So it also
  // counts how many eighths of one side the other has come to.
  for (uint32_t Index : Seen.Compared) {
    const Run::Nearness &Near = Seen.Comparisons[Index];
    const auto [Less, More] = std::minmax(Near.Left, Near.Right);
    if (Less && More < INT32_MAX && Near.Outcomes != 3 && isOpen(Index))
      Visit(FirstMatch + uint16_t(9 * Index + 8 * Less / More));
  }
  for (uint16_t Match : Seen.Matches)
    Visit(FirstMatch + Match);
}

Corpus::Gain Corpus::appraise(const Run &Seen, bool IsFinding,
                              uint32_t Cost) const {
  Gain Most = Gain::None;
  // A test that is only a little simpler is not worth the look.
  const uint32_t Bar = Cost + Cost / 16 + 1;
  forEachAspect(Seen, Seen.Status, Seen.Stop, IsFinding, [&](Aspect F) {
    if (Bar >= Costs[F])
      return;
    Gain Own = Gain::Guidance;
    if (Champions[F] != NoIndex)
      Own = Gain::Simpler;
    else if (F < FirstFailing && F % NumBuckets == 0)
      Own = failing(F / NumBuckets) == NoIndex ? Gain::New : Gain::Doubtful;
    else if (F >= FirstFault || (F >= FirstFailing && F < FirstOutcome))
      Own = Gain::New;
    Most = std::max(Most, Own);
  });
  if (Most < Gain::Guidance && Seen.Status == RunStatus::Passed)
    for (uint32_t Index : Seen.Compared)
      if (Seen.Comparisons[Index].Distance < Nearest[Index].Distance &&
          isOpen(Index))
        return Gain::Guidance;
  return Most;
}

void Corpus::describe(const Run &Seen, bool IsFinding, Entry &E) const {
  forEachAspect(Seen, E.Status, E.Stop, IsFinding,
                [&](Aspect F) { E.Aspects.push_back(F); });
  if (E.Status == RunStatus::Passed)
    for (uint32_t Index : Seen.Compared)
      if (isOpen(Index))
        E.Distances.emplace_back(Index, Seen.Comparisons[Index].Distance);
}

/// Gives a title to the last entry.
void Corpus::crown(EntryIndex &Holder) {
  ++Titles.back();
  if (Holder != NoIndex && --Titles[Holder] == 0) {
    // Its successor has little new to offer.
    Entries.back().NumPicks =
        std::max(Entries.back().NumPicks, Entries[Holder].NumPicks / 2);
    Entries[Holder] = {};
  }
  Holder = Entries.size() - 1;
}

EntryIndex Corpus::add(Entry E) {
  Entries.push_back(std::move(E));
  Titles.push_back(0);
  const Entry &New = Entries.back();
  for (Aspect F : New.Aspects) {
    if (New.Cost >= Costs[F])
      continue;
    Costs[F] = New.Cost;
    crown(Champions[F]);
    if (F < FirstFailing)
      Reached.set(F / NumBuckets);
  }
  for (auto [Index, Distance] : New.Distances) {
    if (Distance < Nearest[Index].Distance && isOpen(Index)) {
      Nearest[Index].Distance = Distance;
      crown(Nearest[Index].Holder);
    }
  }
  if (Titles.back())
    return Entries.size() - 1;
  Entries.pop_back();
  Titles.pop_back();
  return NoIndex;
}

EntryIndex Corpus::neighbour(uint32_t Marker, const CodeMap &Map,
                             unsigned Skipped, unsigned Bucket) const {
  // Probes are numbered in the order of the source, a term's two side by side.
  EntryIndex Last = failing(Marker);
  if (Last != NoIndex && Skipped-- == 0)
    return Last;
  auto IsOwn = [&](uint32_t Other) {
    return Other < Reached.size() && Map.ownerOf(Other) == Map.ownerOf(Marker);
  };
  for (uint32_t Away = 1; IsOwn(Marker - Away) || IsOwn(Marker + Away);
       ++Away) {
    for (uint32_t Other : {Marker - Away, Marker + Away}) {
      if (!IsOwn(Other) || (Other > Marker + 4 && Last != NoIndex) ||
          !Reached[Other])
        continue;
      Last = passing(Other, passing(Other, Bucket) == NoIndex ? 0 : Bucket);
      if (Skipped-- == 0)
        return Last;
    }
  }
  return Last;
}

std::vector<uint32_t> Corpus::markersOf(EntryIndex Passing) const {
  std::vector<uint32_t> Markers;
  for (Aspect F : Entries[Passing].Aspects)
    if (F < FirstFailing && F % NumBuckets == 0)
      Markers.push_back(F / NumBuckets);
  llvm::sort(Markers);
  return Markers;
}

std::vector<EntryIndex> Corpus::findings() const {
  std::vector<EntryIndex> Found;
  llvm::copy_if(ArrayRef(Champions).drop_front(FirstFault),
                std::back_inserter(Found),
                [](EntryIndex Index) { return Index != NoIndex; });
  return Found;
}

} // namespace gbt
