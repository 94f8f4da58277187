// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/Version.h"

llvm::StringRef gbt::version() { return GBT_VERSION; }
