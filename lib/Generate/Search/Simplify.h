// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes from a test all that it does not need: calls, globals, elements, and
// the size of numbers. After Zeller and Hildebrandt, "Simplifying and Isolating
// Failure-Inducing Input" (2002).

#ifndef GBT_LIB_GENERATE_SEARCH_SIMPLIFY_H
#define GBT_LIB_GENERATE_SEARCH_SIMPLIFY_H

#include "Examine.h"

namespace gbt {

/// A passing test keeps the markers \p Needed, which are in order, and a
/// finding keeps its fault. It goes on while \p MayGoOn.
Examined simplify(Examiner &Examine, const Interface &Api, Examined Start,
                  ArrayRef<uint32_t> Needed,
                  llvm::function_ref<bool()> MayGoOn);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEARCH_SIMPLIFY_H
