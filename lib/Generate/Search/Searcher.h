// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The native search, within one worker: runs tests, and keeps what they add.

#ifndef GBT_LIB_GENERATE_SEARCH_SEARCHER_H
#define GBT_LIB_GENERATE_SEARCH_SEARCHER_H

#include "Corpus.h"
#include "Examine.h"
#include "Mender.h"
#include "Mutator.h"

namespace gbt {

class Searcher {
public:
  /// \p Wanted are the markers to aim at.
  Searcher(Machine &Native, const Catalog &Menu, Corpus &Kept,
           const llvm::BitVector &Wanted, uint64_t Seed);

  /// Runs \p T, which must be well formed. Where an input turns out too short,
  /// it tries a longer one too.
  void attempt(Test T, uint64_t WorkLimit = RunOptions::MostWork);

  /// Tries every pair of boundary values of the inputs of \p Entry.
  void tryBoundaries(CallableIndex Entry, uint64_t WorkLimit);

  /// Tries a few variations of a test that is near a wanted marker.
  void step();

  /// As in Run.
  uint64_t work() const { return Examine.Work; }
  /// The entries that it has started from, once for each time.
  ArrayRef<EntryIndex> picks() const { return Picks; }

private:
  const Run &run(const Test &T, uint64_t WorkLimit);
  void follow(Test T, const Run &First, uint64_t WorkLimit);
  void vary(Test T, uint64_t WorkLimit);
  void consider(Test &T, const Run &Seen);
  bool isWorthConfirming(const Run &Seen);
  bool lengthen(Test &T, BlockId Overrun, uint64_t Needed, GlobalIndex Queue);
  void survey();
  EntryIndex pick();
  EntryIndex pickAny();
  Operands operandsOf(const Test &T, uint64_t WorkLimit);

  Machine &Native;
  const Catalog &Menu;
  const Interface &Api;
  Corpus &Kept;
  const llvm::BitVector &Wanted;
  Random Dice;
  Examiner Examine;
  Mutator Change;
  Mender Checksums;

  /// What went into looks that were not sure to be needed.
  uint64_t OptionalWork = 0;
  /// What went into runs that were given more than their limit.
  uint64_t PatientWork = 0;
  /// By site, how often a suspect read has been looked into.
  std::vector<uint8_t> NumAlarms;
  std::vector<EntryIndex> Picks;
  /// Those that it has just added and not yet started from.
  std::vector<EntryIndex> Recent;

  // What is left to aim at, as of the last survey.
  std::vector<uint32_t> OpenMarkers, OpenComparisons;
  std::vector<CallableIndex> Entries;
  std::vector<EntryIndex> Alive;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEARCH_SEARCHER_H
