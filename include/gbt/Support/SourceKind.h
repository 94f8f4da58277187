// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the name of a file says about the code in it.

#ifndef GBT_SUPPORT_SOURCEKIND_H
#define GBT_SUPPORT_SOURCEKIND_H

#include "gbt/Support/LLVM.h"
#include <optional>

namespace gbt {

enum class SourceKind : uint8_t {
  C,
  CXX,
  /// The interface of a C++ module.
  Module,
  /// C or C++ that compiler drivers do not take for a translation unit.
  Other,
};

/// Empty if the extension of \p Path is none of C or C++.
std::optional<SourceKind> sourceKind(StringRef Path);

} // namespace gbt

#endif // GBT_SUPPORT_SOURCEKIND_H
