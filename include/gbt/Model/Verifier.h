// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Says what a well-formed model is. Code that takes a Unit relies on these
// rules without checking them, so each model that is read from a file passes
// through here.

#ifndef GBT_MODEL_VERIFIER_H
#define GBT_MODEL_VERIFIER_H

#include "gbt/Model/Unit.h"

namespace gbt {

/// The most probes that one unit may have.
constexpr uint32_t MaxProbes = 1U << 27;

/// Checks every index and range of probes, that the items are a tree in
/// pre-order, and that each has the children and the target that its kind calls
/// for. Item::Children is taken to agree with Item::Parent.
Error verifyUnit(const Unit &U);

} // namespace gbt

#endif // GBT_MODEL_VERIFIER_H
