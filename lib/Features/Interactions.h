// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Builds a covering array under constraints: solutions among which every valid
// combination of any t variables occurs.

#ifndef GBT_LIB_FEATURES_INTERACTIONS_H
#define GBT_LIB_FEATURES_INTERACTIONS_H

#include "Propagator.h"
#include <random>

namespace gbt {

/// Each row has one literal of each of \p Variables, which must be distinct and
/// at least \p Strength many.
std::vector<Clause> coverInteractions(Solver &S, Propagator &P,
                                      ArrayRef<Literal> Variables,
                                      unsigned Strength,
                                      std::mt19937_64 &Random);

} // namespace gbt

#endif // GBT_LIB_FEATURES_INTERACTIONS_H
