// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the reports that list waivers share.

#ifndef GBT_LIB_REPORT_WAIVERS_H
#define GBT_LIB_REPORT_WAIVERS_H

#include "gbt/Coverage/Results.h"

namespace gbt {

/// A waiver, with how many obligations of each metric it stands for.
struct ListedWaiver : Waiver {
  std::map<Metric, uint64_t> Reach;

  /// Where it is written, or "command line".
  std::string origin() const;
  /// As in "1 branch, 2 statement".
  std::string reachText() const;
  /// Of a justification in force, as in "a.c:3:5: never true: REASON".
  std::string claimText() const;
};

/// All of Results::Waivers, with their reach among \p Metrics.
std::vector<ListedWaiver> listWaivers(const Results &R,
                                      ArrayRef<Metric> Metrics);

/// Whether \p C is about a waiver or a proof, and so leaves the figures
/// complete.
inline bool isFlag(const Caveat &C) {
  return C.Is == Caveat::Kind::Marker || C.Is == Caveat::Kind::Justification ||
         C.Is == Caveat::Kind::Discarded || isRefutation(C);
}

/// The heading of the list in which reports give \p C.
StringRef headingOf(const Caveat &C);
/// All of those, the most urgent first.
inline constexpr StringRef CaveatHeadings[] = {
    "TESTS CONTRADICT THESE PROOFS", "These proofs do not apply",
    "These waivers have no effect", "These figures are incomplete"};

} // namespace gbt

#endif // GBT_LIB_REPORT_WAIVERS_H
