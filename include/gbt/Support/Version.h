// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef GBT_SUPPORT_VERSION_H
#define GBT_SUPPORT_VERSION_H

#include "llvm/ADT/StringRef.h"

namespace gbt {

/// The release of gbt, such as "1.2.0".
llvm::StringRef version();

} // namespace gbt

#endif // GBT_SUPPORT_VERSION_H
