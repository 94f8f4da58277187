// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Follows items from one version of a program to the next. A function is known
// by its name or else by its body, so it may move or be renamed; within it,
// items are aligned by their text, and what is left over by its shape.

#ifndef GBT_LIB_COVERAGE_COUNTERPARTS_H
#define GBT_LIB_COVERAGE_COUNTERPARTS_H

#include "gbt/Coverage/Results.h"

namespace gbt {

using ItemOf = std::pair<const FunctionResult *, ItemIndex>;

/// For each item of \p After that continues one of \p Before, that one.
llvm::DenseMap<ItemOf, ItemOf> findCounterparts(const Results &Before,
                                                const Results &After);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_COUNTERPARTS_H
