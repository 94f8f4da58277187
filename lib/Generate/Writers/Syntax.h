// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Pieces of C and C++ as text: expressions with no more parentheses than they
// need, lines that fit the page, and comments that stay comments.

#ifndef GBT_LIB_GENERATE_WRITERS_SYNTAX_H
#define GBT_LIB_GENERATE_WRITERS_SYNTAX_H

#include "gbt/Generate/Interface.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace gbt::writers {

constexpr size_t PageWidth = 80;

/// \p Code with each identifier outside literals and comments replaced.
std::string replaceNames(StringRef Code,
                         llvm::function_ref<std::string(StringRef)> By);

/// The parts of \p Code between those of the \p Separators that are outside
/// brackets and literals.
SmallVector<StringRef> splitOutside(StringRef Code, char Separator);

/// \p Expression, made fit to stand beside a binary operator, or before a
/// postfix one.
std::string asOperand(StringRef Expression);
std::string asPrimary(StringRef Expression);
/// \p Expression, made fit to be one argument of a macro.
std::string asArgument(StringRef Expression);

std::string addressOf(StringRef Object);
std::string objectAt(StringRef Pointer);
std::string memberOf(StringRef Object, StringRef Member);
std::string elementAt(StringRef Array, uint64_t Index);
std::string callOf(StringRef Function, ArrayRef<std::string> Arguments);

/// `int (*Name)(void)`, or without \p Name the type alone.
std::string declarator(const Type &Of, StringRef Name = "");

/// \p Statement, broken into lines of 80 columns where that is possible.
std::string layOut(StringRef Statement, unsigned Indent);

/// A comment with these \p Lines, which may be any bytes.
std::string commentOf(ArrayRef<std::string> Lines, unsigned Indent = 0);

} // namespace gbt::writers

#endif // GBT_LIB_GENERATE_WRITERS_SYNTAX_H
