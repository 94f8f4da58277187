// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes stretches of steps out of a sequence, and makes the rest alike, so that
// a long test can be written as a loop. Simplify.h goes one value at a time,
// which suits only short tests.

#ifndef GBT_LIB_GENERATE_SEQUENCE_SHORTEN_H
#define GBT_LIB_GENERATE_SEQUENCE_SHORTEN_H

#include "../Search/Examine.h"

namespace gbt {

/// As simplify.
Examined shorten(Machine &Native, Examiner &Examine, Examined Start,
                 ArrayRef<uint32_t> Needed, llvm::function_ref<bool()> MayGoOn);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEQUENCE_SHORTEN_H
