// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes out a macro call that has insertions inside.
//
// The real compiler's headers may define a system macro otherwise than those
// that Clang read. So such a macro is written as a call wherever that means the
// same, and the real compiler expands it.

#ifndef GBT_LIB_INSTRUMENT_REWRITE_EXPAND_H
#define GBT_LIB_INSTRUMENT_REWRITE_EXPAND_H

#include "Record.h"

namespace gbt {

/// Text that goes into a macro call, next to one of its expanded tokens.
struct InnerInsertion {
  TokenIndex Token = 0;
  /// Ahead of the token and behind any pragma; otherwise directly after it.
  bool IsBefore = false;
  StringRef Text;
};

struct ExpandedCall {
  /// On one line, unless it holds a raw string that is not.
  std::string Text;
  /// Macros that mention themselves, and must be undefined around the text.
  std::vector<StringRef> Recursive;
  /// How many values of __COUNTER__ the call used up.
  unsigned NumCounters = 0;
  /// Where the user's macros in it are defined.
  std::vector<clang::SourceLocation> Definitions;
};

/// Whether \p Call would mean something else in a file that has been rewritten.
bool dependsOnInclusion(const MacroCall &Call);

/// \p Tokens are those of \p Call. \p Insertions are in order.
ExpandedCall expandCall(const MacroCall &Call, ArrayRef<ExpandedToken> Tokens,
                        ArrayRef<InnerInsertion> Insertions,
                        const clang::Preprocessor &PP);

} // namespace gbt

#endif // GBT_LIB_INSTRUMENT_REWRITE_EXPAND_H
