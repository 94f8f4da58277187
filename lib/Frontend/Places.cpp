// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Places.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

namespace gbt {

using namespace clang;

uint64_t mixHashes(uint64_t A, uint64_t B) {
  uint8_t Bytes[16];
  llvm::support::endian::write64le(Bytes, A);
  llvm::support::endian::write64le(Bytes + 8, B);
  return llvm::xxh3_64bits(Bytes);
}

/// Follows the tokens back for as long as both are in one argument of a macro.
SourceRange Placer::leaveArguments(TokenIndex First, TokenIndex Last) const {
  SourceLocation Begin = Tokens.location(First), End = Tokens.location(Last);
  SourceLocation BeginParameter, EndParameter;
  while (SM.isMacroArgExpansion(Begin, &BeginParameter) &&
         SM.isMacroArgExpansion(End, &EndParameter) &&
         BeginParameter == EndParameter) {
    Begin = SM.getImmediateSpellingLoc(Begin);
    End = SM.getImmediateSpellingLoc(End);
  }
  return {Begin, End};
}

bool Placer::isMadeUp(TokenIndex T) const {
  SourceLocation Loc = Tokens.location(T);
  return Loc.isMacroID() &&
         !SM.getFileEntryForID(SM.getFileID(SM.getSpellingLoc(Loc)));
}

/// Whether one outermost macro call has made both tokens.
bool Placer::shareCall(TokenIndex A, TokenIndex B) const {
  return Tokens.location(A).isMacroID() &&
         Tokens.expansion(A) == Tokens.expansion(B);
}

/// Hashes what the outermost macro call has expanded to, up to and with \p T.
uint64_t Placer::expansionPath(TokenIndex T) {
  TokenIndex Next = T + 1;
  while (Next > 0 && !ExpansionPaths.contains(Next - 1) &&
         shareCall(T, Next - 1))
    --Next;
  uint64_t Path =
      Next > 0 && shareCall(T, Next - 1) ? ExpansionPaths[Next - 1] : 0;
  for (; Next <= T; ++Next) {
    // Literals and pasted names can hold __COUNTER__ or __FILE__, which differ
    // from unit to unit. Other values do not make other code either.
    const tok::TokenKind Kind = Tokens.kind(Next);
    const bool IsValue = tok::isLiteral(Kind) || Kind == tok::kw_true ||
                         Kind == tok::kw_false || isMadeUp(Next);
    Path = mixHashes(
        Path, IsValue ? 0 : llvm::xxh3_64bits(Tokens.writtenSpelling(Next)));
    ExpansionPaths[Next] = Path;
  }
  return Path;
}

/// False for the first token of a call, so `assert(x);` is one statement with
/// or without NDEBUG.
bool Placer::startsWithinCall(TokenIndex First) const {
  return First > 0 && shareCall(First, First - 1);
}

uint64_t Placer::inclusionPath(FileID File) {
  if (File == Home)
    return 0;
  auto [Entry, IsNew] = InclusionPaths.try_emplace(File);
  if (IsNew)
    Entry->second = TimesIncluded[SM.getFileEntryForID(File)]++;
  return Entry->second;
}

Place Placer::statement(TokenIndex First, TokenIndex Last) {
  SourceRange Range = leaveArguments(First, Last);
  SourceLocation Begin = SM.getExpansionLoc(Range.getBegin());
  Place At =
      Sources.place(Begin, SM.getExpansionRange(Range.getEnd()).getEnd());
  At.Path = (startsWithinCall(First) ? expansionPath(First) : 0) +
            inclusionPath(SM.getFileID(Begin));
  return At;
}

Place Placer::simpleStatement(TokenIndex First, TokenIndex Last) {
  Place At = statement(First, Last);
  if (!startsWithinCall(First))
    return At;
  while (!shareCall(First, Last))
    --Last;
  At.Path = mixHashes(At.Path, expansionPath(Last));
  return At;
}

Place Placer::expression(TokenIndex First, TokenIndex Last) {
  Place At = simpleStatement(First, Last);
  // Something follows every expression.
  if (shareCall(Last, Last + 1))
    At.Path = mixHashes(At.Path, expansionPath(Last));
  return At;
}

std::string Placer::textIfHidden(TokenIndex First, TokenIndex Last) const {
  SourceRange Range = leaveArguments(First, Last);
  if ((Range.getBegin().isFileID() ||
       Lexer::isAtStartOfMacroExpansion(Range.getBegin(), SM, Language)) &&
      (Range.getEnd().isFileID() ||
       Lexer::isAtEndOfMacroExpansion(Range.getEnd(), SM, Language)))
    return "";

  auto IsAnyOf = [&](TokenIndex T, auto... Kinds) {
    return ((Tokens.kind(T) == Kinds) || ...);
  };
  auto FollowsOperand = [&](TokenIndex T) {
    return T > First &&
           (tok::isLiteral(Tokens.kind(T - 1)) ||
            IsAnyOf(T - 1, tok::identifier, tok::r_paren, tok::r_square,
                    tok::plusplus, tok::minusminus));
  };
  auto NeedsSpace = [&](TokenIndex T) {
    if (IsAnyOf(T, tok::plusplus, tok::minusminus) && FollowsOperand(T))
      return false;
    if (IsAnyOf(T - 1, tok::star, tok::amp, tok::minus, tok::plusplus,
                tok::minusminus) &&
        !FollowsOperand(T - 1) && !IsAnyOf(T, tok::minus, tok::minusminus))
      return false;
    if (IsAnyOf(T, tok::l_paren, tok::l_square) &&
        IsAnyOf(T - 1, tok::identifier, tok::r_paren, tok::r_square))
      return false;
    return !IsAnyOf(T - 1, tok::l_paren, tok::l_square, tok::period, tok::arrow,
                    tok::coloncolon, tok::exclaim, tok::tilde) &&
           !IsAnyOf(T, tok::r_paren, tok::r_square, tok::period, tok::arrow,
                    tok::coloncolon, tok::comma, tok::semi);
  };
  constexpr size_t MaxLength = 120;
  std::string Text;
  for (TokenIndex T = First; T <= Last; ++T) {
    if (Text.size() > MaxLength)
      return Text + " ...";
    if (T > First && NeedsSpace(T))
      Text += ' ';
    Text += Tokens.writtenSpelling(T).ltrim("\\\r\n");
  }
  return Text;
}

/// Where each macro is named whose expansion holds the token at \p Loc.
static SmallVector<SourceLocation> callsAround(SourceLocation Loc,
                                               const SourceManager &SM) {
  SmallVector<SourceLocation> Calls, Pending = {Loc};
  llvm::SmallDenseSet<SourceLocation, 16> Seen;
  while (!Pending.empty()) {
    Loc = Pending.pop_back_val();
    if (Loc.isFileID() || !Seen.insert(Loc).second)
      continue;
    SourceLocation Outer = SM.getImmediateExpansionRange(Loc).getBegin();
    SourceLocation Spelling = SM.getImmediateSpellingLoc(Loc);
    Pending.push_back(Outer);
    // An argument is expanded before it is put in. Pasting, stringifying and
    // __LINE__ look like expansions, of text that the preprocessor made up.
    if (SM.isMacroArgExpansion(Loc))
      Pending.push_back(Spelling);
    else if (!SM.isWrittenInScratchSpace(Spelling))
      Calls.push_back(Outer);
  }
  return Calls;
}

std::vector<std::string> Placer::macrosAround(TokenIndex First,
                                              TokenIndex Last) const {
  SmallVector<SourceLocation> Calls = callsAround(Tokens.location(First), SM);
  if (First != Last && !Calls.empty()) {
    auto AroundLast = callsAround(Tokens.location(Last), SM);
    llvm::erase_if(Calls, [&](SourceLocation Call) {
      return !llvm::is_contained(AroundLast, Call);
    });
  }
  std::vector<std::string> Names;
  llvm::SmallString<32> Buffer;
  for (SourceLocation Call : Calls)
    Names.emplace_back(
        Lexer::getSpelling(SM.getSpellingLoc(Call), Buffer, SM, Language));
  llvm::sort(Names);
  Names.erase(llvm::unique(Names), Names.end());
  return Names;
}

std::vector<std::string> Placer::macrosWithin(TokenIndex First, TokenIndex Last,
                                              TokenIndex Outer) const {
  auto IsUsers = [&](SourceLocation Loc) {
    Loc = SM.getSpellingLoc(Loc);
    return SM.isWrittenInCommandLineFile(Loc) ||
           Sources.realPath(SM.getFileID(Loc));
  };
  if (!IsUsers(Tokens.location(Outer)))
    return {};
  const auto Shared = callsAround(Tokens.location(Outer), SM);
  std::vector<std::string> Names;
  llvm::SmallString<32> Buffer;
  for (TokenIndex T = First; T <= Last; ++T) {
    if (Tokens.kind(T) == tok::kw_sizeof)
      return {};
    SmallVector<std::string> Own;
    for (SourceLocation Call : callsAround(Tokens.location(T), SM))
      if (IsUsers(Call) && !llvm::is_contained(Shared, Call))
        Own.emplace_back(
            Lexer::getSpelling(SM.getSpellingLoc(Call), Buffer, SM, Language));
    // A macro is the user's if its body is, be that the token or another name.
    if (Own.size() + IsUsers(Tokens.location(T)) >= 2)
      llvm::append_range(Names, Own);
  }
  llvm::erase_if(Names, [](StringRef Name) {
    return Name.equals_insensitive("true") || Name.equals_insensitive("false");
  });
  return Names;
}

/// Where the token at \p Loc, or the outermost call that makes it, is written
/// within the expansions of \p Calls.
static SourceRange writtenWithin(ArrayRef<SourceLocation> Calls,
                                 SourceLocation Loc, const SourceManager &SM) {
  SourceRange At = Loc;
  while ((Loc = At.getBegin()).isMacroID()) {
    const bool IsArgument = SM.isMacroArgExpansion(Loc);
    const SourceLocation Spelling = SM.getImmediateSpellingLoc(Loc);
    if (IsArgument || SM.isWrittenInScratchSpace(Spelling))
      Loc = SM.getImmediateExpansionRange(Loc).getBegin();
    if (Loc.isFileID())
      break;
    const SourceRange Call = SM.getImmediateExpansionRange(Loc).getAsRange();
    if (!llvm::is_contained(Calls, Call.getBegin()))
      At = Call;
    else if (!IsArgument)
      break;
    else if (SM.isMacroArgExpansion(At.getEnd()))
      At = {Spelling, SM.getImmediateSpellingLoc(At.getEnd())};
    else
      At = Spelling;
  }
  return At;
}

std::string Placer::textWithMacros(TokenIndex First, TokenIndex Last,
                                   TokenIndex Outer) const {
  const auto Shared = callsAround(Tokens.location(Outer), SM);
  std::string Text;
  SourceRange Previous;
  for (TokenIndex T = First; T <= Last; ++T) {
    const SourceRange At = writtenWithin(Shared, Tokens.location(T), SM);
    if (std::exchange(Previous, At) == At)
      continue;
    Text += Lexer::getSourceText(
        CharSourceRange::getTokenRange(SM.getSpellingLoc(At.getBegin()),
                                       SM.getSpellingLoc(At.getEnd())),
        SM, Language);
    Text += ' ';
  }
  return Text;
}

uint64_t Placer::hashSpellings(TokenIndex First, TokenIndex Last) const {
  std::string Spellings;
  for (TokenIndex T = First; T <= Last; ++T) {
    SourceLocation Loc = Tokens.location(T);
    if (Loc.isFileID() || !SM.isWrittenInScratchSpace(SM.getSpellingLoc(Loc)))
      Spellings += Tokens.writtenSpelling(T).ltrim("\\\r\n");
    Spellings += '\0';
  }
  return llvm::xxh3_64bits(Spellings);
}

} // namespace gbt
