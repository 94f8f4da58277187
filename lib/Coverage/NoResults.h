// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells when there is nothing to report, and why. An empty report would read as
// 0 % or 100 %, and either would be a lie.

#ifndef GBT_LIB_COVERAGE_NORESULTS_H
#define GBT_LIB_COVERAGE_NORESULTS_H

#include "gbt/Coverage/Results.h"

namespace gbt {

/// The units of the selected configurations. Fails unless one of them has run
/// in a selected test.
Expected<std::vector<const RecordedUnit *>>
selectUnits(const Session &S, const Selection &Chosen, const Selector &Select);

/// Fails if \p R holds no code, or if all its runs are stale.
Error requireResults(const Results &R, const Selection &Chosen,
                     const Selector &Select);

/// The deepest folder that holds the main files of \p Units, of which there is
/// at least one.
std::string commonFolder(ArrayRef<MatchedUnit> Units);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_NORESULTS_H
