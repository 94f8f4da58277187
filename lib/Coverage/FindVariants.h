// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef GBT_LIB_COVERAGE_FINDVARIANTS_H
#define GBT_LIB_COVERAGE_FINDVARIANTS_H

#include "gbt/Coverage/Results.h"

namespace gbt {

/// Fills in FileResult::Variants, and adds the files that have nothing else.
void findVariants(Results &R, Selector &Select);

/// Adds the variants of \p File to its figures, to those of its functions, and
/// to \p Overall.
void countVariants(FileResult &File, Totals &Overall);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_FINDVARIANTS_H
