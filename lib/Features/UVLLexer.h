// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Splits UVL into tokens, and those into an outline of lines by indentation. A
// line goes on while a bracket is open. Comments and blank lines are gone.

#ifndef GBT_LIB_FEATURES_UVLLEXER_H
#define GBT_LIB_FEATURES_UVLLEXER_H

#include "gbt/Features/FeatureModel.h"

namespace gbt::uvl {

struct Token {
  enum class Kind { Word, Quoted, String, Number, Symbol, End };
  Kind Is;
  /// As it was written, with its quotes.
  StringRef Text;
  unsigned Line;

  bool isName() const { return Is == Kind::Word || Is == Kind::Quoted; }
  StringRef unquoted() const;
};

struct Line {
  /// The last is End, and is not the only one.
  std::vector<Token> Tokens;
  /// The lines that are indented under this one.
  std::vector<Line> Children;
};

/// The result refers to \p Text.
Expected<std::vector<Line>> outline(StringRef Path, StringRef Text);

} // namespace gbt::uvl

#endif // GBT_LIB_FEATURES_UVLLEXER_H
