// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef GBT_FRONTEND_RECURSION_H
#define GBT_FRONTEND_RECURSION_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace gbt {

/// Runs \p Step, on a new stack if this one is nearly full. Statements and
/// expressions nest as deeply as the user likes.
void recurse(llvm::function_ref<void()> Step);

} // namespace gbt

#endif // GBT_FRONTEND_RECURSION_H
