// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Paths that start from another folder than the current one, as those of a
// compile command or of .gbt.yaml do.

#ifndef GBT_SUPPORT_PATHS_H
#define GBT_SUPPORT_PATHS_H

#include "gbt/Support/LLVM.h"
#include <string>

namespace gbt {

/// What \p Name means in \p Folder: itself, if it is absolute or there is no
/// folder. Dots stay, and the disk is not asked.
std::string inFolder(StringRef Folder, StringRef Name);

} // namespace gbt

#endif // GBT_SUPPORT_PATHS_H
