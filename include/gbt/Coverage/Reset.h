// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Forgets recorded runs, also while programs are running.

#ifndef GBT_COVERAGE_RESET_H
#define GBT_COVERAGE_RESET_H

#include "gbt/Support/LLVM.h"
#include <string>

namespace gbt {

/// Deletes the files with recorded runs under \p Folders. The counts of a
/// running program are set to zero instead, so that it goes on recording.
Error resetData(ArrayRef<std::string> Folders);

} // namespace gbt

#endif // GBT_COVERAGE_RESET_H
