// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The *expanded* tokens of a translation unit: what the parser receives from
// the preprocessor, in order. Their indices are the one way in which the rest
// of gbt points into a compilation.

#ifndef GBT_FRONTEND_TOKENS_H
#define GBT_FRONTEND_TOKENS_H

#include "gbt/Support/LLVM.h"
#include <cstdint>

namespace clang {
class Token;
} // namespace clang

namespace gbt {

using TokenIndex = uint32_t;

struct ExpandedToken {
  /// The raw encoding of a clang::SourceLocation.
  uint32_t Location = 0;
  /// Of the spelling; 0 for the annotation that stands for a pragma.
  uint32_t Length = 0;
  /// A clang::tok::TokenKind.
  uint16_t Kind = 0;
  /// It is a pragma's annotation, or one of the tokens of an OpenMP pragma.
  bool IsPragma = false;
};

/// Whether \p T, reported by a preprocessor's token watcher, is given an index.
/// The end of the file is not, nor are annotations other than pragmas.
bool isIndexed(const clang::Token &T);

} // namespace gbt

#endif // GBT_FRONTEND_TOKENS_H
