// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef GBT_LIB_COVERAGE_CAVEATS_H
#define GBT_LIB_COVERAGE_CAVEATS_H

#include "gbt/Coverage/Results.h"

namespace gbt {

/// Adds the caveats of the kind Omitted, which exclusions may then take back.
void findOmissions(Results &R, Selector &Select);

/// Fills in the other R.Caveats, from the rest of \p R.
void findCaveats(Results &R, const Session &S, Selector &Select);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_CAVEATS_H
