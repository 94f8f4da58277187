// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Ties the model to source files without depending on their layout.
//
// An object file can be older than its source and still be right: a compiler
// cache returns it after a comment, the spacing or a skipped #if arm has
// changed. So the model holds no lines, columns or text. It counts the *live
// tokens* of a file, those outside directives and skipped arms:
//
//   int a;        // live tokens 0, 1, 2
//   #if 0
//   int b;
//   #endif
//   int c;        // live tokens 3, 4, 5
//
// A reader lexes the file as it is now, replays the arms that the compiler
// took, and compares hashes. If they agree, the tokens give lines and columns.

#ifndef GBT_MODEL_SOURCE_H
#define GBT_MODEL_SOURCE_H

#include "gbt/Support/LLVM.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gbt {

/// A token as it is written in a file. Lines are physical: #line is ignored.
struct SpelledToken {
  uint32_t Offset = 0;
  uint32_t Length = 0;
  uint32_t Line = 0;
};

/// A preprocessor directive, from its '#' to the end of its line.
struct Directive {
  /// If stands for #ifdef and #ifndef too, and Else for every kind of #elif.
  enum class Kind : uint8_t { If, Else, Endif, Define, Other };

  Kind Is = Kind::Other;
  /// Its tokens, as a half-open range of LexedFile::Tokens.
  uint32_t Begin = 0, End = 0;
};

/// A file split into tokens, without preprocessing. Frontend's lexFile makes
/// one.
struct LexedFile {
  std::string Text;
  /// Every token, those of directives included; no comments.
  std::vector<SpelledToken> Tokens;
  std::vector<Directive> Directives;

  StringRef spelling(uint32_t Token) const {
    return StringRef(Text).substr(Tokens[Token].Offset, Tokens[Token].Length);
  }
};

/// An #include that the compiler followed to one of the user's files.
struct Include {
  /// By hashDirective.
  uint64_t Hash = 0;
  /// Index into Unit::Sources.
  uint32_t Target = 0;

  bool operator==(const Include &) const = default;
};

/// One inclusion of a user's file, as the compiler saw it.
struct Source {
  /// Absolute and without dots, unless a prefix map made it relative.
  std::string Path;
  /// Whether the compiler took each #if arm that it met in live text.
  std::vector<bool> Arms;
  /// Of the live tokens.
  uint64_t CodeHash = 0;
  /// Of each #define here that the unit's code expanded.
  std::vector<uint64_t> MacroHashes;
  /// Of the directives that open those arms, and of each #define here that some
  /// directive tested. A change in them may or may not change the code.
  uint64_t TestHash = 0;
  std::vector<uint64_t> TestedMacroHashes;
  std::vector<Include> Includes;
  /// The options filter and exclude let it be measured.
  bool IsMeasured = true;
  /// The command line includes it.
  bool IsForced = false;
  /// Its macros are features. It may hold another product's values by now, so
  /// it has no MacroHashes.
  bool IsConfigHeader = false;
  /// It defines a constant whose value other units can read.
  bool ExportsConstants = false;
  /// Of what all inclusions of the file expanded to, or zero if to nothing.
  /// lib/Frontend/Fingerprint.h says what counts.
  uint64_t ExpandedHash = 0;

  bool operator==(const Source &) const = default;
};

/// Whether one of \p Names, as given to the option config-header, leads to the
/// file at the absolute \p Path or is an end of that path.
bool isNamedBy(StringRef Path, ArrayRef<std::string> Names);

/// A macro that the user's files test, and that was defined outside them.
struct OutsideMacro {
  std::string Name, Value;
  /// By the compiler or a system header, and not on the command line.
  bool IsPlatform = false;

  bool operator==(const OutsideMacro &) const = default;
};

/// Where an item is written. Code from a macro's body is placed on the whole
/// call of the macro, and code from an argument on the argument.
struct Place {
  /// Index into Unit::Sources.
  uint32_t Source = 0;
  /// The first and the last live token.
  uint32_t First = 0, Last = 0;
  /// Tells apart the items that macros and inclusions put on the same tokens.
  /// It is a hash of the way there, and equal in all units that share that way.
  uint64_t Path = 0;

  bool operator==(const Place &) const = default;
};

/// Returns the live tokens of \p File, as indices into its Tokens. \p IsTaken
/// is asked about each arm in live text, in order, with the directive that ends
/// the arm.
std::vector<uint32_t>
liveTokens(const LexedFile &File,
           llvm::function_ref<bool(const Directive &End)> IsTaken);

/// Hashes the spellings of \p Tokens. Line endings make no difference.
uint64_t hashTokens(const LexedFile &File, ArrayRef<uint32_t> Tokens);
uint64_t hashDirective(const LexedFile &File, const Directive &D);

/// Whether \p File has a #define with each of \p Hashes.
bool definesAll(const LexedFile &File, ArrayRef<uint64_t> Hashes);

/// Returns the live tokens of \p File if it still holds the code that
/// \p Compiled describes, and nothing if that code has changed.
std::optional<std::vector<uint32_t>> matchSource(const Source &Compiled,
                                                 const LexedFile &File);

} // namespace gbt

#endif // GBT_MODEL_SOURCE_H
