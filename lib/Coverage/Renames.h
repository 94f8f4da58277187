// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells a file that was renamed, and perhaps edited, from a new one.

#ifndef GBT_LIB_COVERAGE_RENAMES_H
#define GBT_LIB_COVERAGE_RENAMES_H

#include "gbt/Support/LLVM.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <map>
#include <string>

namespace gbt {

/// For the index of each of \p Added that continues one of the texts \p
/// Deleted, the index of that text. It does if they share half their lines,
/// which is git's own bar. Each is continued only once, so a copy is new.
std::map<size_t, size_t>
findRenames(ArrayRef<std::string> Deleted, ArrayRef<std::string> Added,
            llvm::function_ref<std::string(const std::string &Name)> Read);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_RENAMES_H
