// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the reports that list infeasible obligations share.

#ifndef GBT_LIB_REPORT_PROOFS_H
#define GBT_LIB_REPORT_PROOFS_H

#include "gbt/Coverage/Results.h"

namespace gbt {

/// Something that cannot happen, and the metrics that ask for it.
struct Impossibility {
  std::string Place, Gap;
  const Proof *Proved = nullptr;
  SmallVector<StringRef> Metrics;
  /// It is the first at its place, and in code that runs or at its edge.
  bool IsTelling = false;

  /// As in "a.c:3:5: 'n < 0' is never true, assuming 'n > 0'".
  std::string text() const;
};

/// The infeasible obligations among \p Metrics, in source order.
std::vector<Impossibility> listImpossibilities(const Results &R,
                                               ArrayRef<Metric> Metrics);

} // namespace gbt

#endif // GBT_LIB_REPORT_PROOFS_H
