// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Searches the states of a system natively, within one worker, a step at a time
// (after Pretschner, "Zum modellbasierten funktionalen Test reaktiver Systeme",
// 2003). What it finds goes to a Searcher, as whole tests.
//
// Best-first search has an *aim* for each comparison that has had only one
// outcome, with a queue of states by the distance between its operands. Steps
// that do not get to the comparison keep their parent's distance. Where an aim
// stalls, as at a flag, an *episode* starts afresh from its best state, with
// aims for the links of its chain.
//
// Inputs are sampled, so this never shows that a goal cannot be reached.

#ifndef GBT_LIB_GENERATE_SEQUENCE_EXPLORER_H
#define GBT_LIB_GENERATE_SEQUENCE_EXPLORER_H

#include "../Search/Searcher.h"
#include "../Workbench.h"

namespace gbt {

struct Expedition {
  Strategy How = Strategy::BestFirst;
  uint64_t Seed = 0;
  /// It ends once this says so, given its work so far as in Run; or once each
  /// wanted marker is reached.
  llvm::function_ref<bool(uint64_t Work)> IsOver;
  /// Called when a test has reached a new marker.
  llvm::function_ref<void()> Flush;
};

struct ExpeditionReport {
  /// Without that of the searcher.
  uint64_t Work = 0;
  /// The store came to its limit, and states were forgotten.
  bool WasLossy = false;
};

/// Goes on from the tests of \p Kept, to which \p Runner adds.
ExpeditionReport explore(const Workbench &Bench, Searcher &Runner,
                         const Corpus &Kept, const llvm::BitVector &Wanted,
                         const Expedition &Plan);

/// Whether a reference model is given, and no test differs from it yet.
bool seeksDifference(const Workbench &Bench, const Corpus &Kept);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEQUENCE_EXPLORER_H
