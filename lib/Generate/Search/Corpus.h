// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The tests that are worth keeping. A run has *aspects*: the markers that it
// passed and about how often, the outcomes of its comparisons, its fault. For
// each aspect the corpus keeps the simplest test that has it, and for each
// comparison with an outcome yet to be seen, the test that came nearest.

#ifndef GBT_LIB_GENERATE_SEARCH_CORPUS_H
#define GBT_LIB_GENERATE_SEARCH_CORPUS_H

#include "../Native/Machine.h"

namespace gbt {

using Aspect = uint32_t;
using EntryIndex = uint32_t;

struct Entry {
  /// Without closing steps.
  Test Calls;
  uint32_t Cost = 0;
  uint64_t Work = 0;
  RunStatus Status = RunStatus::Passed;
  Fault Stop;
  std::vector<Aspect> Aspects;
  /// By comparison.
  std::vector<std::pair<uint32_t, uint64_t>> Distances;
  /// How often the search has started from it.
  uint32_t NumPicks = 0;
};

class Corpus {
public:
  /// What a run would add, from the least to the most.
  enum class Gain : uint8_t {
    None,
    /// A simpler test for a known aspect.
    Simpler,
    /// An aspect that only guides the search, or a shorter distance.
    Guidance,
    /// A marker that only runs which cannot pass have reached.
    Doubtful,
    New,
  };

  static constexpr unsigned NumBuckets = 8;

  explicit Corpus(const Machine &Native);

  /// \p IsFinding is as in Examined.
  Gain appraise(const Run &Seen, bool IsFinding, uint32_t Cost) const;
  /// Fills in the aspects and distances of \p E, which has its Status and
  /// Stop.
  void describe(const Run &Seen, bool IsFinding, Entry &E) const;
  /// Returns NoIndex if \p E adds nothing.
  EntryIndex add(Entry E);

  /// Indices last. An entry that has been outdone everywhere is empty.
  size_t size() const { return Entries.size(); }
  bool isAlive(EntryIndex Index) const { return Titles[Index] > 0; }
  Entry &operator[](EntryIndex Index) { return Entries[Index]; }
  const Entry &operator[](EntryIndex Index) const { return Entries[Index]; }

  // Each of these gives NoIndex if there is no such entry.
  EntryIndex passing(uint32_t Marker, unsigned Bucket = 0) const {
    return Champions[Marker * NumBuckets + Bucket];
  }
  EntryIndex failing(uint32_t Marker) const {
    return Champions[FirstFailing + Marker];
  }
  EntryIndex finding(Fault F) const { return Champions[aspectOf(F)]; }
  EntryIndex nearest(uint32_t Comparison) const {
    return isOpen(Comparison) ? Nearest[Comparison].Holder : NoIndex;
  }
  uint64_t leastDistance(uint32_t Comparison) const {
    return Nearest[Comparison].Distance;
  }
  /// One that passes the closest marker to \p Marker in its function, but for
  /// the first \p Skipped of those.
  EntryIndex neighbour(uint32_t Marker, const CodeMap &Map,
                       unsigned Skipped = 0, unsigned Bucket = 0) const;

  bool isOpen(uint32_t Comparison) const {
    return Champions[FirstOutcome + 2 * Comparison] == NoIndex ||
           Champions[FirstOutcome + 2 * Comparison + 1] == NoIndex;
  }
  /// The markers that some passing test reaches.
  const llvm::BitVector &reached() const { return Reached; }
  std::vector<uint32_t> markersOf(EntryIndex Passing) const;
  /// In the order of their sites.
  std::vector<EntryIndex> findings() const;

private:
  struct Record {
    uint64_t Distance = UINT64_MAX;
    EntryIndex Holder = NoIndex;
  };

  Aspect aspectOf(Fault F) const {
    return FirstFault + F.Site * NumFaultKinds + unsigned(F.Kind);
  }
  template <typename Visitor>
  void forEachAspect(const Run &Seen, RunStatus Status, Fault Stop,
                     bool IsFinding, Visitor Visit) const;
  void crown(EntryIndex &Holder);

  static constexpr unsigned NumFaultKinds = unsigned(FaultKind::Difference) + 1;
  Aspect FirstFailing, FirstOutcome, FirstMatch, FirstFault;
  std::vector<Entry> Entries;
  /// For each entry, how many aspects and distances it is kept for.
  std::vector<uint32_t> Titles;
  /// By aspect, with its cost.
  std::vector<EntryIndex> Champions;
  std::vector<uint32_t> Costs;
  std::vector<Record> Nearest;
  llvm::BitVector Reached;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEARCH_CORPUS_H
