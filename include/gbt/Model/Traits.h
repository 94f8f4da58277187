// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What those who write a Trait and those who compare them agree on.

#ifndef GBT_MODEL_TRAITS_H
#define GBT_MODEL_TRAITS_H

#include "gbt/Support/LLVM.h"

namespace gbt {

/// The value of a trait that names a flag of the real compiler, under which
/// code means something else than it does to Clang.
inline constexpr llvm::StringLiteral IgnoredByClang = "ignored by Clang";

} // namespace gbt

#endif // GBT_MODEL_TRAITS_H
