// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the preprocessor did in the user's files, as far as the rewriter must
// redo or undo it. Offsets count bytes from the start of a file.

#ifndef GBT_LIB_INSTRUMENT_REWRITE_RECORD_H
#define GBT_LIB_INSTRUMENT_REWRITE_RECORD_H

#include "gbt/Frontend/Tokens.h"
#include "clang/Lex/Token.h"
#include <map>
#include <string>
#include <vector>

namespace clang {
class MacroInfo;
class Preprocessor;
} // namespace clang

namespace gbt {

struct Expansion {
  StringRef Name;
  const clang::MacroInfo *Macro = nullptr;
  /// From the name to the closing parenthesis.
  clang::SourceRange Range;
  /// Before their own expansion. Each ends in an eof token, which has the
  /// location of the comma or parenthesis that follows it.
  std::vector<std::vector<clang::Token>> Arguments;
};

/// A _Pragma.
struct PragmaOperator {
  clang::SourceLocation Location;
  std::string Text;
  /// The expanded token that it ran ahead of.
  TokenIndex Before = 0;
};

/// A use of a macro that is written in a file, outside any other.
struct MacroCall {
  /// The offsets of its first and its last token.
  unsigned First = 0, Last = 0;
  /// Where its expanded tokens start, if it has any.
  TokenIndex FirstToken = 0;
  /// Its own, and then all that it led to, in order.
  std::vector<Expansion> Expansions;
  std::vector<PragmaOperator> Pragmas;
};

struct Inclusion {
  /// Of the directive's '#'.
  unsigned Offset = 0;
  /// Between the quotes or angle brackets.
  std::string Name;
  std::string AbsolutePath;
  /// It was found in the folder of the file that includes it.
  bool IsBeside = false;
  /// By #include_next.
  bool IsNext = false;
  bool IsSystem = false;
  /// Invalid if an include guard or #pragma once kept it from being read.
  clang::FileID Entered;
};

/// One inclusion of a user's file. The lists are in order.
struct FileRecord {
  std::vector<MacroCall> Calls;
  std::vector<Inclusion> Inclusions;
  /// Each run of skipped arms, with the directives around it.
  std::vector<std::pair<unsigned, unsigned>> Skipped;
  /// The offset of each quoted name that __has_include or #embed found, or of
  /// the directive that holds it, with the file's absolute path.
  std::vector<std::pair<unsigned, std::string>> FoundFiles;
  /// By #pragma GCC system_header.
  bool BecomesSystem = false;
};

struct Record {
  /// The buffer of predefined macros is here too, for -include.
  std::map<clang::FileID, FileRecord> Files;
  /// How many expanded tokens have been read. The owner keeps it up to date.
  TokenIndex NumTokens = 0;
};

/// Has \p PP fill \p Result as it runs.
void startRecording(clang::Preprocessor &PP, Record &Result);

} // namespace gbt

#endif // GBT_LIB_INSTRUMENT_REWRITE_RECORD_H
