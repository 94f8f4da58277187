// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Says where a run of expanded tokens is written, and who wrote it.

#ifndef GBT_LIB_FRONTEND_PLACES_H
#define GBT_LIB_FRONTEND_PLACES_H

#include "SourceTable.h"
#include "TokenLog.h"

namespace clang {
class LangOptions;
} // namespace clang

namespace gbt {

/// Combines two hashes, in the same way on every machine and in every release.
uint64_t mixHashes(uint64_t A, uint64_t B);

/// Places the items of one function.
class Placer {
public:
  /// \p Home is the file that the function starts in.
  Placer(const clang::SourceManager &SM, const clang::LangOptions &Language,
         const TokenLog &Tokens, const SourceTable &Sources, clang::FileID Home)
      : SM(SM), Language(Language), Tokens(Tokens), Sources(Sources),
        Home(Home) {}

  /// A statement is known by where it starts, even if #if moves its end.
  Place statement(TokenIndex First, TokenIndex Last);
  /// Within a macro it is known by all its tokens, since another definition of
  /// the macro may have other code there.
  Place simpleStatement(TokenIndex First, TokenIndex Last);
  /// Several expressions can start on one token, so their ends matter too.
  Place expression(TokenIndex First, TokenIndex Last);

  /// The expanded text of the tokens if no text of the file stands for just
  /// them, and otherwise nothing.
  std::string textIfHidden(TokenIndex First, TokenIndex Last) const;

  /// The names of the macros of which one expansion holds both tokens.
  std::vector<std::string> macrosAround(TokenIndex First,
                                        TokenIndex Last) const;

  /// The user's macros that supply values to these tokens, as a configuration
  /// does. Those whose expansions also hold \p Outer supply only code. None
  /// if \p Outer is the system's, as in `assert`.
  std::vector<std::string> macrosWithin(TokenIndex First, TokenIndex Last,
                                        TokenIndex Outer) const;

  /// The text of the tokens, with only those macros expanded that also hold
  /// \p Outer.
  std::string textWithMacros(TokenIndex First, TokenIndex Last,
                             TokenIndex Outer) const;

  /// Hashes the spellings of the tokens, but for those that the preprocessor
  /// makes up, such as the value of __FILE__.
  uint64_t hashSpellings(TokenIndex First, TokenIndex Last) const;

private:
  clang::SourceRange leaveArguments(TokenIndex First, TokenIndex Last) const;
  bool isMadeUp(TokenIndex T) const;
  bool shareCall(TokenIndex A, TokenIndex B) const;
  bool startsWithinCall(TokenIndex First) const;
  uint64_t expansionPath(TokenIndex T);
  uint64_t inclusionPath(clang::FileID File);

  const clang::SourceManager &SM;
  const clang::LangOptions &Language;
  const TokenLog &Tokens;
  const SourceTable &Sources;
  clang::FileID Home;
  llvm::DenseMap<TokenIndex, uint64_t> ExpansionPaths;
  /// How many inclusions of the same file precede each in this function.
  llvm::DenseMap<clang::FileID, uint64_t> InclusionPaths;
  llvm::DenseMap<const clang::FileEntry *, uint64_t> TimesIncluded;
};

} // namespace gbt

#endif // GBT_LIB_FRONTEND_PLACES_H
