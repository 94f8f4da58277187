// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells when there is nothing to report, and why. An empty report would read as
// 0 % or 100 %, and either would be a lie.

#ifndef GBT_LIB_COVERAGE_NORESULTS_H
#define GBT_LIB_COVERAGE_NORESULTS_H

#include "gbt/Coverage/Results.h"

namespace gbt {

inline constexpr StringRef HowToNameTests =
    "no run has a name, so give one with 'gbt run --test NAME' or $GBT_TEST, "
    "run CTest as 'gbt ctest', or include a listener such as <gbt/gtest.h>";

/// The units of the selected configurations. Fails unless one of them has run
/// in one of the selected \p Tests.
Expected<std::vector<const RecordedUnit *>>
selectUnits(const Session &S, const Selection &Chosen, const Selector &Select,
            ArrayRef<NamedTest> Tests);

/// Fails if \p R holds no code, or if all its runs are stale.
Error requireResults(const Results &R, const Selection &Chosen,
                     ArrayRef<NamedTest> Tests);

/// The deepest folder that holds the main files of \p Units, of which there is
/// at least one.
std::string commonFolder(ArrayRef<MatchedUnit> Units);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_NORESULTS_H
