// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Shares out the valid products between the three verdicts of each goal. A goal
// is infeasible in a product that does not have it.

#ifndef GBT_LIB_GENERATE_FAMILY_FAMILYVERDICTS_H
#define GBT_LIB_GENERATE_FAMILY_FAMILYVERDICTS_H

#include "Visit.h"

namespace gbt::family {

/// In the order of the sources.
std::vector<GoalVerdict> judge(const Expedition &Trip, const Presence &Has);

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_FAMILYVERDICTS_H
