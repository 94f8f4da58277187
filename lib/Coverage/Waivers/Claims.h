// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A justification is a *claim* that something never happens. It stands for the
// obligations that say just that, and for those that cannot be met without it:
//
//   if (a && b)     "b is never true" also means that the `if` is never taken,
//     f();          that f() never runs, and that `a` has no independence pair
//
// What it stands for follows from the code alone, never from the counts. So a
// gap that opens nearby, because a test is deleted, stays open.

#ifndef GBT_LIB_COVERAGE_WAIVERS_CLAIMS_H
#define GBT_LIB_COVERAGE_WAIVERS_CLAIMS_H

#include "Outline.h"

namespace gbt {

struct Claim {
  Spot Of;
  /// True and False are an expression's own value, and for a statement that of
  /// its whole condition. Dispatched on a Switch means its implicit default,
  /// and Ended on a statement or function its first block.
  Event Never = Event::Started;

  bool operator==(const Claim &) const = default;
};

struct Consequences {
  /// The tests did what the claim denies.
  bool IsRefuted = false;
  Obligations Stated;
  /// These include the stated ones.
  Obligations Implied;

  /// What the claim justifies, unless it is refuted. An implied obligation can
  /// be met where builds differ in the code around it; then nothing follows.
  const Obligations &justified() const;
};

/// The obligations that \p C denies outright. It makes no sense without any.
Obligations statedBy(Outline &Code, const Claim &C);

Consequences consequencesOf(Outline &Code, const Claim &C);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_WAIVERS_CLAIMS_H
