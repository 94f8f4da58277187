// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the code that `if (ENABLE_X)` keeps out of a build as surely as #if.

#ifndef GBT_LIB_COVERAGE_MACROBRANCHES_H
#define GBT_LIB_COVERAGE_MACROBRANCHES_H

#include "gbt/Conditions/Condition.h"
#include "gbt/Model/Unit.h"

namespace gbt {

/// A Then or Else block that other values of the macros would rule in or out.
struct MacroBranch {
  ItemIndex Block = NoItem;
  /// What it, and the branches around it, ask of the macros.
  Condition Guard;
  /// The text that it holds or, if it is not written, leads to.
  Place Reach;
};

/// In source order.
std::vector<MacroBranch> macroBranchesOf(const Function &F);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_MACROBRANCHES_H
