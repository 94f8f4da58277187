// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Checks counters against the conservation equations.
//
// Every net preserves its token, so what goes into an item must come out of it,
// and what one child hands on the next one must receive:
//
//   started(then) = true(condition)
//   normal        = normal(then) + normal(else)
//
// Counts that break an equation point at a misplaced probe, a data race, or a
// function that returned twice. docs/model.md lists the equations.

#ifndef GBT_MODEL_EQUATIONS_H
#define GBT_MODEL_EQUATIONS_H

#include "gbt/Model/Counters.h"

namespace gbt {

struct Violation {
  ItemIndex Item = NoItem;
  /// As in "started(then) = true(condition)". A bare counter is that of the
  /// item, and others are named by their relation to it.
  std::string Equation;
  /// The values of its two sides.
  uint64_t Left = 0, Right = 0;
};

/// What is known of the runs that were counted.
enum class AbruptEnds : uint8_t {
  /// They may have thrown, called exit or longjmp, or crashed.
  Possible,
  /// They did none of that, so a start without an end is a fault too.
  RuledOut,
};

/// Returns the equations that \p Counts violates, ordered by item. None apply
/// to an irregular function, and the counts of CountMode::Hit satisfy none.
std::vector<Violation> checkEquations(const Function &F,
                                      const FunctionCounts &Counts,
                                      AbruptEnds Ends = AbruptEnds::Possible);

} // namespace gbt

#endif // GBT_MODEL_EQUATIONS_H
