// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Applies a plan to a compilation as its tokens go by, so that no text changes.

#ifndef GBT_INSTRUMENT_TOKENINJECTOR_H
#define GBT_INSTRUMENT_TOKENINJECTOR_H

#include "gbt/Instrument/Plan.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace gbt {

/// What the first pass has read.
struct Reading {
  /// All of the unit's tokens, or at least the first two.
  std::vector<ExpandedToken> Tokens;
  bool IsModule = false;
};

/// Makes \p PP, which has yet to enter its main file, deliver the prelude and
/// the insertions of \p P along with the user's tokens. It is an error if those
/// are not as \p Expected.
void injectPlan(clang::Preprocessor &PP, Plan P, Reading Expected);

} // namespace gbt

#endif // GBT_INSTRUMENT_TOKENINJECTOR_H
