// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expand.h"
#include "ExpansionTree.h"
#include "gbt/Instrument/Rewrite.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;
using namespace gbt;

namespace {

/// A token or a pragma.
struct Piece {
  std::string Spelling;
  Way Origin;
  /// What is inserted after it.
  std::string Insertion;
};

class CallPrinter {
public:
  CallPrinter(const MacroCall &Call, const clang::Preprocessor &PP);
  ExpandedCall print(ArrayRef<ExpandedToken> Tokens,
                     ArrayRef<InnerInsertion> Insertions);

private:
  Piece makePiece(SourceLocation Token) const;
  std::vector<Piece> makePieces(ArrayRef<ExpandedToken> Tokens,
                                ArrayRef<InnerInsertion> Insertions) const;
  void markWithAncestors(llvm::BitVector &Marks, ExpansionIndex E) const;
  bool isCompilerMacro(ExpansionIndex E) const;
  bool canStayCall(ExpansionIndex E) const;
  std::optional<size_t> argumentOf(const WayStep &S) const;

  std::string printPieces(ArrayRef<Piece> Pieces, size_t Depth,
                          ExpansionIndex Within);
  std::string printArgument(ExpansionIndex E, size_t Index);
  std::optional<std::string> printAsCall(ArrayRef<Piece> Pieces,
                                         ExpansionIndex E);

  const MacroCall &Call;
  const clang::Preprocessor &PP;
  const SourceManager &SM;
  ExpansionTree Tree;
  /// Expansions that the real compiler would not repeat exactly.
  llvm::BitVector Pinned;
  /// Expansions in which # is applied.
  llvm::BitVector Stringifies;
  llvm::StringSet<> MacroNames;
  llvm::SetVector<StringRef> Recursive;
};

} // namespace

static bool tellsInclusion(const Expansion &E) {
  return E.Name == "__BASE_FILE__" || E.Name == "__INCLUDE_LEVEL__" ||
         E.Name == "__TIMESTAMP__";
}

bool gbt::dependsOnInclusion(const MacroCall &Call) {
  return llvm::any_of(Call.Expansions, tellsInclusion);
}

/// Spaces keep tokens apart. They are left out only where no two could join.
static bool needsSpace(StringRef Text, StringRef Next) {
  if (StringRef("([").contains(Text.back()) ||
      StringRef(")],;").contains(Next.front()))
    return false;
  if (!StringRef("([").contains(Next.front()))
    return true;
  bool FollowsKeyword = llvm::any_of(
      ArrayRef<StringRef>{"if", "for", "while", "switch", "return"},
      [&](StringRef Keyword) { return Text.ends_with(Keyword); });
  return FollowsKeyword ||
         !(isAsciiIdentifierContinue(Text.back()) || Text.back() == ']');
}

static void append(std::string &Text, StringRef Next) {
  Next = Next.trim(' ');
  if (Next.empty())
    return;
  if (!Text.empty() && needsSpace(Text, Next))
    Text += ' ';
  Text += Next;
}

CallPrinter::CallPrinter(const MacroCall &Call, const clang::Preprocessor &PP)
    : Call(Call), PP(PP), SM(PP.getSourceManager()), Tree(Call, SM),
      Pinned(Call.Expansions.size()), Stringifies(Call.Expansions.size()) {
  SourceLocation Start = Call.Expansions.front().Range.getBegin();
  bool HasSeveralLines = SM.getBufferData(SM.getFileID(Start))
                             .slice(Call.First, Call.Last)
                             .contains('\n');
  for (auto [Index, E] : llvm::enumerate(Call.Expansions)) {
    MacroNames.insert(E.Name);
    if (E.Name == "__COUNTER__" || tellsInclusion(E) ||
        (E.Name == "__LINE__" && HasSeveralLines))
      markWithAncestors(Pinned, Index);
    if (E.Macro->isFunctionLike() &&
        llvm::any_of(E.Macro->tokens(),
                     [](const Token &T) { return T.is(tok::hash); }))
      markWithAncestors(Stringifies, Index);
  }
}

void CallPrinter::markWithAncestors(llvm::BitVector &Marks,
                                    ExpansionIndex E) const {
  for (; E != NoExpansion && !Marks[E]; E = Tree.parent(E))
    Marks.set(E);
}

Piece CallPrinter::makePiece(SourceLocation Token) const {
  SmallString<32> Buffer;
  return {PP.getSpelling(SM.getSpellingLoc(Token), Buffer).str(),
          Tree.wayOf(Token)};
}

std::vector<Piece>
CallPrinter::makePieces(ArrayRef<ExpandedToken> Tokens,
                        ArrayRef<InnerInsertion> Insertions) const {
  // The first is empty, and takes what is inserted ahead of all tokens.
  std::vector<Piece> Pieces(1);
  ArrayRef<PragmaOperator> Pragmas = Call.Pragmas;
  auto AddPragmas = [&](TokenIndex Before) {
    for (; !Pragmas.empty() && Pragmas.front().Before <= Before;
         Pragmas = Pragmas.drop_front())
      Pieces.push_back({"_Pragma(" + quote(Pragmas.front().Text) + ")",
                        Tree.wayOf(Pragmas.front().Location)});
  };
  auto AddInsertions = [&](TokenIndex Token, bool IsBefore) {
    for (; !Insertions.empty() && Insertions.front().Token == Token &&
           Insertions.front().IsBefore == IsBefore;
         Insertions = Insertions.drop_front())
      append(Pieces.back().Insertion, Insertions.front().Text);
  };

  TokenIndex Index = Call.FirstToken;
  for (const ExpandedToken &T : Tokens) {
    AddPragmas(Index);
    AddInsertions(Index, /*IsBefore=*/true);
    if (!T.IsPragma)
      Pieces.push_back(
          makePiece(SourceLocation::getFromRawEncoding(T.Location)));
    AddInsertions(Index++, /*IsBefore=*/false);
  }
  AddPragmas(Index);
  return Pieces;
}

/// Whether \p E is of a macro from Clang's own headers, whose body no other
/// compiler need understand.
bool CallPrinter::isCompilerMacro(ExpansionIndex E) const {
  return SM.getFilename(Call.Expansions[E].Macro->getDefinitionLoc())
      .starts_with(PP.getHeaderSearchInfo().getHeaderSearchOpts().ResourceDir);
}

bool CallPrinter::canStayCall(ExpansionIndex Index) const {
  const Expansion &E = Call.Expansions[Index];
  if (Pinned[Index] || Tree.isTorn(Index) || E.Name.starts_with("__gbt_"))
    return false;
  if (E.Macro->isBuiltinMacro() || isCompilerMacro(Index))
    return true;
  if (!SM.isInSystemHeader(E.Macro->getDefinitionLoc()))
    return false;

  auto WasExpanded = [&](const Token &T) {
    return llvm::any_of(Tree.wayOf(T.getLocation()), [&](const WayStep &S) {
      return !Tree.isAncestor(S.Expansion, Index);
    });
  };
  for (ArrayRef<Token> Argument : E.Arguments)
    for (const Token &T : Argument.drop_back())
      if (T.isExpandDisabled() || (Stringifies[Index] && WasExpanded(T)))
        return false;
  return true;
}

/// Which argument the parameter of \p S stands for.
std::optional<size_t> CallPrinter::argumentOf(const WayStep &S) const {
  const MacroInfo &Macro = *Call.Expansions[S.Expansion].Macro;
  SourceLocation Spelled = SM.getSpellingLoc(S.Parameter);
  for (const Token &T : Macro.tokens())
    if (T.getLocation() == Spelled)
      return Macro.getParameterNum(T.getIdentifierInfo());
  return std::nullopt;
}

/// Prints an argument as it was before \p E expanded it.
std::string CallPrinter::printArgument(ExpansionIndex E, size_t Index) {
  ArrayRef<Token> Tokens =
      ArrayRef(Call.Expansions[E].Arguments[Index]).drop_back();
  if (Stringifies[E] && !isCompilerMacro(E)) {
    // The spacing will show in the string.
    std::string Text;
    for (const Token &T : Tokens) {
      if (!Text.empty() && (T.hasLeadingSpace() || T.isAtStartOfLine()))
        Text += ' ';
      Text += PP.getSpelling(T);
    }
    return Text;
  }
  std::vector<Piece> Pieces;
  for (const Token &T : Tokens)
    Pieces.push_back(makePiece(T.getLocation()));
  return printPieces(Pieces, 0, E);
}

static bool hasInsertionInside(ArrayRef<Piece> Pieces) {
  return llvm::any_of(Pieces.drop_back(),
                      [](const Piece &P) { return !P.Insertion.empty(); });
}

/// The first of \p Pieces, and those after it that share its first \p Steps.
static ArrayRef<Piece> takeRun(ArrayRef<Piece> Pieces, size_t Steps) {
  auto Prefix = ArrayRef(Pieces.front().Origin).take_front(Steps);
  return Pieces.take_while([&](const Piece &P) {
    return ArrayRef(P.Origin).take_front(Steps) == Prefix;
  });
}

/// Prints the call that yields \p Pieces, if there is one. Insertions inside
/// them are moved into the arguments where no expansion would do.
std::optional<std::string> CallPrinter::printAsCall(ArrayRef<Piece> Pieces,
                                                    ExpansionIndex E) {
  const Expansion &Called = Call.Expansions[E];
  bool HasInsertions = hasInsertionInside(Pieces);
  if ((HasInsertions && !isCompilerMacro(E)) || !canStayCall(E))
    return std::nullopt;
  if (!Called.Macro->isFunctionLike())
    return HasInsertions ? std::nullopt : std::optional(Called.Name.str());

  std::vector<std::string> Arguments(Called.Arguments.size());
  // An insertion that follows a token of the body, and so opens an argument.
  StringRef Opening;
  for (ArrayRef<Piece> Rest = Pieces; HasInsertions && !Rest.empty();) {
    const Way &Origin = Rest.front().Origin;
    const WayStep *Use = llvm::find_if(Origin, [&](const WayStep &S) {
      return S.Expansion == E && S.Parameter.isValid();
    });
    if (Use == Origin.end()) {
      if (!Opening.empty())
        return std::nullopt;
      Opening = Rest.front().Insertion;
      Rest = Rest.drop_front();
      continue;
    }
    size_t Steps = Use - Origin.begin() + 1;
    ArrayRef<Piece> Run = takeRun(Rest, Steps);
    Rest = Rest.drop_front(Run.size());
    StringRef Closing = Rest.empty() ? "" : StringRef(Run.back().Insertion);
    if (Opening.empty() && Closing.empty() && !hasInsertionInside(Run))
      continue;
    std::optional<size_t> Index = argumentOf(*Use);
    if (!Index || *Index >= Arguments.size() || !Arguments[*Index].empty())
      return std::nullopt;
    append(Arguments[*Index], std::exchange(Opening, ""));
    append(Arguments[*Index], printPieces(Run, Steps, NoExpansion));
    append(Arguments[*Index], Closing);
  }
  for (auto [Index, Argument] : llvm::enumerate(Arguments))
    if (Argument.empty())
      Argument = printArgument(E, Index);
  return (Called.Name + "(" + llvm::join(Arguments, ", ") + ")").str();
}

/// Prints \p Pieces, which share \p Depth steps, without the insertion after
/// the last. They are the expanded tokens, or else an argument of \p Within.
std::string CallPrinter::printPieces(ArrayRef<Piece> Pieces, size_t Depth,
                                     ExpansionIndex Within) {
  std::string Text;
  while (!Pieces.empty()) {
    const Piece &First = Pieces.front();
    ArrayRef<Piece> Run = Pieces.take_front();
    if (First.Origin.size() <= Depth) {
      append(Text, First.Spelling);
      if (auto It = MacroNames.find(First.Spelling);
          It != MacroNames.end() && Within == NoExpansion)
        Recursive.insert(It->first());
    } else {
      Run = takeRun(Pieces, Depth + 1);
      const WayStep &S = First.Origin[Depth];
      std::optional<std::string> AsCall;
      if (S.Parameter.isInvalid() && !Tree.isAncestor(S.Expansion, Within))
        AsCall = printAsCall(Run, S.Expansion);
      append(Text, AsCall ? *AsCall : printPieces(Run, Depth + 1, Within));
    }
    Pieces = Pieces.drop_front(Run.size());
    if (!Pieces.empty())
      append(Text, Run.back().Insertion);
  }
  return Text;
}

ExpandedCall CallPrinter::print(ArrayRef<ExpandedToken> Tokens,
                                ArrayRef<InnerInsertion> Insertions) {
  std::vector<Piece> Pieces = makePieces(Tokens, Insertions);
  ExpandedCall Result;
  // A macro that is undefined around the text cannot be called in it.
  size_t NumRecursive = 0;
  do {
    NumRecursive = Recursive.size();
    for (auto [Index, E] : llvm::enumerate(Call.Expansions))
      if (Recursive.contains(E.Name))
        markWithAncestors(Pinned, Index);
    Result.Text = printPieces(Pieces, 0, NoExpansion);
  } while (Recursive.size() != NumRecursive);
  append(Result.Text, Pieces.back().Insertion);

  for (const Expansion &E : Call.Expansions) {
    // The name in the result outlives this printer's own copy.
    if (Recursive.remove(E.Name))
      Result.Recursive.push_back(E.Name);
    Result.NumCounters += E.Name == "__COUNTER__";
    if (!E.Macro->isBuiltinMacro())
      Result.Definitions.push_back(E.Macro->getDefinitionLoc());
  }
  return Result;
}

ExpandedCall gbt::expandCall(const MacroCall &Call,
                             ArrayRef<ExpandedToken> Tokens,
                             ArrayRef<InnerInsertion> Insertions,
                             const clang::Preprocessor &PP) {
  return CallPrinter(Call, PP).print(Tokens, Insertions);
}
