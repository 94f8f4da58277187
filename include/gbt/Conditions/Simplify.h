// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reasons about conditions of the size that people write, without a solver.
// The effort is bounded, and where it runs out the answer errs on the safe
// side. Questions about a whole feature model belong in Features.

#ifndef GBT_CONDITIONS_SIMPLIFY_H
#define GBT_CONDITIONS_SIMPLIFY_H

#include "gbt/Conditions/Condition.h"

namespace gbt {

/// False only if no configuration satisfies \p C.
bool mayHold(const Condition &C);

/// A formula that agrees with \p C wherever \p Given holds, with what is
/// redundant dropped and what is common factored out. It keeps the order and,
/// where it can, the shape that the user wrote.
Condition simplify(const Condition &C, const Condition &Given = {});

/// Roughly what either of these costs, in visits of a formula's operands.
inline uint64_t effortOfSolving(const Condition &C) {
  return 32 * uint64_t(std::min(C.size(), 1000U));
}

} // namespace gbt

#endif // GBT_CONDITIONS_SIMPLIFY_H
