// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TokenLog.h"
#include "clang/Lex/Preprocessor.h"

namespace gbt {

using namespace clang;

bool isIndexed(const Token &T) {
  return T.isAnnotation() ? tok::isPragmaAnnotation(T.getKind())
                          : T.isNot(tok::eof);
}

TokenLog::TokenLog(Preprocessor &PP, std::function<void()> OnToken)
    : PP(PP), OnToken(std::move(OnToken)) {
  PP.setTokenWatcher([this](const Token &T) { record(T); });
}

void TokenLog::record(const Token &T) {
  if (!isIndexed(T))
    return;
  if (PreprocessorLexer *File = PP.getCurrentFileLexer();
      File && File->getFileID() != Runs.back().File) {
    Runs.push_back({File->getFileID(), Runs.back().End});
    const SrcMgr::FileInfo &Info =
        PP.getSourceManager().getSLocEntry(File->getFileID()).getFile();
    CurrentFileIsUsers = !SrcMgr::isSystem(Info.getFileCharacteristic());
  }

  InOpenMPPragma |= T.is(tok::annot_pragma_openmp);
  bool IsPragma = T.isAnnotation() || InOpenMPPragma;
  InOpenMPPragma &= T.isNot(tok::annot_pragma_openmp_end);

  if (CurrentFileIsUsers && !IsPragma)
    ByLocation.push_back(Tokens.size());
  IsInUserFile.push_back(CurrentFileIsUsers);
  Tokens.push_back({T.getLocation().getRawEncoding(),
                    T.isAnnotation() ? 0 : T.getLength(), T.getKind(),
                    IsPragma});
  Runs.back().End = Tokens.size();
  if (OnToken)
    OnToken();
}

void TokenLog::finish() {
  PP.setTokenWatcher(nullptr);
  Origins.resize(Tokens.size());
  llvm::sort(ByLocation, [&](TokenIndex A, TokenIndex B) {
    return Tokens[A].Location < Tokens[B].Location;
  });
}

std::optional<TokenIndex> TokenLog::find(SourceLocation Loc) const {
  uint32_t Raw = Loc.getRawEncoding();
  auto After = llvm::partition_point(
      ByLocation, [&](TokenIndex T) { return Tokens[T].Location <= Raw; });
  if (After != ByLocation.begin()) {
    const ExpandedToken &T = Tokens[After[-1]];
    if (Raw < T.Location + T.Length)
      return After[-1];
  }
  // The parser splits `>>`, and gives the first half a location of its own.
  if (Loc.isMacroID()) {
    CharSourceRange Whole =
        PP.getSourceManager().getImmediateExpansionRange(Loc);
    if (Whole.isCharRange())
      return find(Whole.getBegin());
  }
  return std::nullopt;
}

bool TokenLog::areInUserFiles(TokenIndex First, TokenIndex Last) const {
  auto End = IsInUserFile.begin() + Last + 1;
  return std::find(IsInUserFile.begin() + First, End, false) == End;
}

StringRef TokenLog::spelling(TokenIndex T) const {
  if (Tokens[T].Length == 0)
    return "";
  const char *&Text = Origins[T].Spelling;
  if (!Text)
    Text = PP.getSourceManager().getCharacterData(location(T));
  return {Text, Tokens[T].Length};
}

SourceLocation TokenLog::expansion(TokenIndex T) const {
  SourceLocation &Loc = Origins[T].Expansion;
  if (Loc.isInvalid())
    Loc = PP.getSourceManager().getExpansionLoc(location(T));
  return Loc;
}

TokenIndex TokenLog::next(TokenIndex T) const {
  do
    ++T;
  while (T < Tokens.size() && Tokens[T].IsPragma);
  return T;
}

std::optional<TokenIndex>
TokenLog::findOutsideBrackets(TokenIndex Start, tok::TokenKind Kind) const {
  int Depth = 0;
  for (TokenIndex T = Start; T < Tokens.size() && Depth >= 0; ++T) {
    tok::TokenKind K = kind(T);
    if (Depth == 0 && K == Kind)
      return T;
    Depth += K == tok::l_paren || K == tok::l_brace || K == tok::l_square;
    Depth -= K == tok::r_paren || K == tok::r_brace || K == tok::r_square;
  }
  return std::nullopt;
}

} // namespace gbt
