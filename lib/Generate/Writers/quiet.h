// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Follows the code under test in each written file, from the comment on.

/* If gcc inlines the code into tests, it warns of paths not taken. */
#if defined(__OPTIMIZE__) && !defined(__clang__)
#pragma GCC optimize("O0")
#endif
