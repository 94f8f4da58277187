// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The presence conditions of measured sources. Results know which variants the
// builds compiled, which is all that figures need. Why the others were left out
// takes a scan of every unit, and so is worked out only for those who ask.

#ifndef GBT_COVERAGE_VARIANTS_H
#define GBT_COVERAGE_VARIANTS_H

#include "gbt/Conditions/Family.h"
#include "gbt/Coverage/Results.h"

namespace gbt {

/// Scans the fresh units of \p R. Files go by FileName::Path. The #if arms of a
/// file are followed by one arm for each branch that a macro chooses.
/// \p ConfigHeaders add to those that the builds named.
Family familyOf(const Results &R, ArrayRef<std::string> ConfigHeaders = {});

/// The arm of \p V in the family of its results.
const FamilyArm &armOf(const Family &F, const VariantResult &V);

/// The uncovered obligations of the metric `variant`, each with the condition
/// under which a build would meet it.
std::vector<std::pair<SourceLine, Condition>> missedArms(const Results &R,
                                                         const Family &F);

} // namespace gbt

#endif // GBT_COVERAGE_VARIANTS_H
