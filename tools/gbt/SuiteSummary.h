// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef GBT_TOOLS_GBT_SUITESUMMARY_H
#define GBT_TOOLS_GBT_SUITESUMMARY_H

#include "gbt/Generate/Suite.h"

namespace gbt {

/// Lists the findings of \p S, the goals that it leaves open, and its figures.
void printSummary(const Suite &S, StringRef Folder, raw_ostream &OS);

/// Faults, and products that do not compile.
size_t numFindings(const Suite &S);

} // namespace gbt

#endif // GBT_TOOLS_GBT_SUITESUMMARY_H
