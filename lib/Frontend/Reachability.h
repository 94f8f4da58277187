// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Follows the constants of a function to the code that they rule out.
//
//   if (sizeof(long) == 2)    // the true outcome is ruled out,
//     narrow();               // and so is this statement
//   return;
//   cleanup();                // but not this one: it is plain dead code
//
// Every label is taken to be reachable.

#ifndef GBT_LIB_FRONTEND_REACHABILITY_H
#define GBT_LIB_FRONTEND_REACHABILITY_H

#include "gbt/Frontend/Site.h"

namespace gbt {

/// Given the constant terms and switches, and the statements that never return,
/// completes Item::RuledOut and Site::CanComplete.
void propagateConstants(Function &F, std::vector<Site> &Sites);

} // namespace gbt

#endif // GBT_LIB_FRONTEND_REACHABILITY_H
