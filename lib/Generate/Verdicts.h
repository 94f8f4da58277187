// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives each goal of a subject its verdict, and says why one is unknown.

#ifndef GBT_LIB_GENERATE_VERDICTS_H
#define GBT_LIB_GENERATE_VERDICTS_H

#include "Campaign.h"
#include "Confirm.h"
#include "Naming.h"

namespace gbt {

/// \p Named is parallel to the tests of \p Made, which are those written.
std::vector<GoalVerdict> judge(const Workbench &Bench, const Campaign &Done,
                               const Namer &Words, const Assembly &Made,
                               ArrayRef<WrittenTest> Named,
                               const Confirmation &Confirmed);

/// \p Obstacle is what stood in the way of a proof, if anything.
std::string whyUnknown(const Workbench &Bench, const Campaign &Done,
                       const Assembly &Made, const Goal &G, StringRef Obstacle);

/// Joins the verdicts that several subjects have for a goal in a shared file.
void joinVerdicts(std::vector<GoalVerdict> &All, std::vector<GoalVerdict> More);

} // namespace gbt

#endif // GBT_LIB_GENERATE_VERDICTS_H
