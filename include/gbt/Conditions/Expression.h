// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Turns the expression of an #if into a condition, by evaluating it in all
// configurations at once:
//
//   defined(A) + defined(B) > 1      defined(A) && defined(B)
//   2 <= LEVEL                       LEVEL >= 2
//   WIDTH * HEIGHT > 64              an opaque atom

#ifndef GBT_CONDITIONS_EXPRESSION_H
#define GBT_CONDITIONS_EXPRESSION_H

#include "gbt/Conditions/MacroHistory.h"

namespace gbt {

/// The spellings of some tokens.
using Spellings = ArrayRef<StringRef>;

bool isIdentifier(StringRef Spelling);

/// Splits one line into tokens, and drops its comments.
SmallVector<StringRef> splitTokens(StringRef Text);

/// Puts spaces between \p Tokens where people do.
std::string joinTokens(Spellings Tokens);

/// When the expression \p Tokens is not zero, provided that \p Context holds.
/// Whatever is malformed, or beyond the atoms, becomes opaque.
Condition parseCondition(Spellings Tokens, MacroHistory &Macros,
                         const Condition &Context = {});
/// The same, with every macro untouched.
Condition parseCondition(Spellings Tokens);
Condition parseCondition(StringRef Text);

/// The macros that \p A asks about. The result refers to \p A.
SmallVector<StringRef> macrosOf(const Atom &A);
/// The identifiers of an expression for #if that may stand for macros.
SmallVector<StringRef> macrosOf(Spellings Tokens);

/// Whether a compiler or a system header is likely to own this name.
bool isPlatformMacro(StringRef Name);

} // namespace gbt

#endif // GBT_CONDITIONS_EXPRESSION_H
