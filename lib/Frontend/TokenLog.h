// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Records the expanded tokens of a unit, and leads from the AST's locations
// back to them.

#ifndef GBT_LIB_FRONTEND_TOKENLOG_H
#define GBT_LIB_FRONTEND_TOKENLOG_H

#include "gbt/Frontend/Tokens.h"
#include "clang/Basic/SourceLocation.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/PagedVector.h"
#include <functional>
#include <optional>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace gbt {

class TokenLog {
public:
  /// Becomes the token watcher of \p PP.
  TokenLog(clang::Preprocessor &PP, std::function<void()> OnToken);
  TokenLog(const TokenLog &) = delete;

  /// Stops recording, and makes find() work.
  void finish();
  std::vector<ExpandedToken> take() { return std::move(Tokens); }

  /// The token that holds \p Loc, if that was expanded in a user's file.
  std::optional<TokenIndex> find(clang::SourceLocation Loc) const;
  /// Whether all tokens from \p First to \p Last were.
  bool areInUserFiles(TokenIndex First, TokenIndex Last) const;

  clang::SourceLocation location(TokenIndex T) const {
    return clang::SourceLocation::getFromRawEncoding(Tokens[T].Location);
  }
  clang::tok::TokenKind kind(TokenIndex T) const {
    return T < Tokens.size() ? clang::tok::TokenKind(Tokens[T].Kind)
                             : clang::tok::eof;
  }
  StringRef spelling(TokenIndex T) const;
  /// Where the outermost macro call that made \p T is, or else \p T itself.
  clang::SourceLocation expansion(TokenIndex T) const;
  /// The spelling that \p T would have without a Rename.
  StringRef writtenSpelling(TokenIndex T) const {
    const StringRef Name = WrittenNames.lookup(T);
    return Name.empty() ? spelling(T) : Name;
  }
  void setWrittenName(TokenIndex T, StringRef Name) { WrittenNames[T] = Name; }

  /// Tokens that were expanded in one file, one after another.
  struct Run {
    clang::FileID File;
    TokenIndex Begin = 0, End = 0;
  };
  ArrayRef<Run> runs() const { return Runs; }

  /// The first token after \p T that is no part of a pragma.
  TokenIndex next(TokenIndex T) const;
  /// The first token of kind \p Kind from \p Start on, outside any brackets
  /// that open there or later. A closing bracket finds the match of an opening
  /// one at \p Start - 1.
  std::optional<TokenIndex>
  findOutsideBrackets(TokenIndex Start, clang::tok::TokenKind Kind) const;

private:
  /// Finding these within macros takes long, and they are asked for often.
  struct Origin {
    const char *Spelling = nullptr;
    clang::SourceLocation Expansion;
  };

  void record(const clang::Token &T);

  clang::Preprocessor &PP;
  std::function<void()> OnToken;
  std::vector<ExpandedToken> Tokens;
  std::vector<bool> IsInUserFile;
  /// The user's tokens; after finish(), ordered by location.
  std::vector<TokenIndex> ByLocation;
  std::vector<Run> Runs = {{}};
  mutable llvm::PagedVector<Origin> Origins;
  llvm::DenseMap<TokenIndex, StringRef> WrittenNames;
  bool CurrentFileIsUsers = false;
  bool InOpenMPPragma = false;
};

} // namespace gbt

#endif // GBT_LIB_FRONTEND_TOKENLOG_H
