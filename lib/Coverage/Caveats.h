// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef GBT_LIB_COVERAGE_CAVEATS_H
#define GBT_LIB_COVERAGE_CAVEATS_H

#include "gbt/Coverage/Results.h"

namespace gbt {

/// Fills in \p R.Caveats, from the rest of \p R.
void findCaveats(Results &R, const Session &S, Selector &Select);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_CAVEATS_H
