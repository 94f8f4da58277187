// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the name of a function says about it.

#ifndef GBT_LIB_GENERATE_SUBJECT_NAMES_H
#define GBT_LIB_GENERATE_SUBJECT_NAMES_H

#include "gbt/Support/LLVM.h"
#include <string>

namespace gbt {

/// Whether the user's \p Pattern, which may be a glob, means the qualified
/// \p Name or an end of it.
bool matchesName(StringRef Pattern, StringRef Name);
bool matchesAny(ArrayRef<std::string> Patterns, StringRef Name);

/// A function of the C library that touches nothing outside the process, other
/// than through a stream that is open, and does the same on every run.
bool isHarmless(StringRef Name);
/// As in Harness::Intercepted.
bool isIntercepted(StringRef Name);
bool isAllocator(StringRef Name);
bool readsStandardInput(StringRef Name);
/// A variable of the C library that programs like to declare themselves.
bool isLibraryVariable(StringRef Name);

/// Whether the function of the C++ library with this demangled name touches the
/// system.
bool touchesSystem(StringRef Demangled);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_NAMES_H
