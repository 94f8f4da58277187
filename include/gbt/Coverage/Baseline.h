// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Compares results with those of an earlier session, to keep coverage from
// eroding. A figure alone would let a gain in one place hide a loss in another,
// so each obligation is followed through the edits between the two.

#ifndef GBT_COVERAGE_BASELINE_H
#define GBT_COVERAGE_BASELINE_H

#include "gbt/Coverage/Results.h"

namespace gbt {

struct MetricChange {
  Metric Of = Metric::Function;
  Tally Before, After;
  /// Obligations that were covered, and are now uncovered.
  uint64_t Lost = 0;

  /// The share is lower and the gaps are more. Deleting covered code is no
  /// drop.
  bool hasDropped() const;
  bool passes() const { return !Lost && !hasDropped(); }
};

/// An uncovered obligation that the baseline lacks, or has covered.
struct Regression {
  FileObligation Gap;
  bool WasCovered = false;
};

/// It refers to the new results only.
struct BaselineVerdict {
  std::vector<MetricChange> Metrics;
  /// Those that fail a metric, in source order.
  std::vector<Regression> Regressions;
  /// Code that was covered, is still there, and is no longer measured.
  std::vector<Caveat> Vanished;

  bool passes() const;
};

/// The results of the session file \p Path, whose session goes into \p Out,
/// with its files named as those under the root of \p Chosen.
Expected<Results> loadBaseline(StringRef Path, Session &Out, Selection Chosen,
                               const Lexer &Lex);

/// With no \p Metrics, it compares all but the opt-in ones.
BaselineVerdict compareWithBaseline(const Results &Before, const Results &After,
                                    ArrayRef<Metric> Metrics);

} // namespace gbt

#endif // GBT_COVERAGE_BASELINE_H
