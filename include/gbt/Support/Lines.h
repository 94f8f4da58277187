// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Where a text's lines end, so that tokens and listings agree on their numbers.

#ifndef GBT_SUPPORT_LINES_H
#define GBT_SUPPORT_LINES_H

#include "gbt/Support/LLVM.h"
#include <vector>

namespace gbt {

/// The offset of the first line, which is past any byte-order mark, and the one
/// after each "\n", "\r\n" and lone "\r", as compilers count them.
std::vector<uint32_t> lineStarts(StringRef Text);

} // namespace gbt

#endif // GBT_SUPPORT_LINES_H
