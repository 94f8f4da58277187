// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a test can demand of a program that is asked for another state. The test
// sees only a part of a configuration: the items that the code has, and of the
// binding times no more than whether they are static. So for what it sees, a
// reconfiguration is *possible* if some reachable configuration that looks so
// has one, and *certain* if all do. A right program breaks neither rule.

#ifndef GBT_FEATURES_REQUESTS_H
#define GBT_FEATURES_REQUESTS_H

#include "gbt/Features/Automaton.h"

namespace gbt::staged {

/// A number that a test can read.
struct Observable {
  enum class Kind : uint8_t {
    /// Of a feature, 0 or 1.
    Selection,
    /// Of an attribute, whose least value stands for its absence. Its owner is
    /// observable too, or core.
    Value,
    /// Of a persistent item that always exists: 1 if it is bound in a static
    /// stage, or else 0.
    IsStatic,
  };

  FeatureID Item;
  Kind Is;
  bool CanChange;
};

/// In the formulas of a request, the observable I is the feature 2 * I, and
/// after the request it is the next. A Value reaches bounds, and the others are
/// selected. The formulas take it that \p From was rightly reached.
struct Request {
  StateID From, To;
  /// The test may see this change.
  Formula IsAllowed;
  /// These two are about the time before.
  Formula IsPossible, IsCertain;
};

/// One from each reachable state to each state. It is an error if the model is
/// void, if a state matches nothing, or if the test could miss a transition.
Expected<std::vector<Request>> describeRequests(const FeatureModel &Model,
                                                const Automaton &A,
                                                ArrayRef<Observable> Seen);

} // namespace gbt::staged

#endif // GBT_FEATURES_REQUESTS_H
