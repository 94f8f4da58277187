// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ExpansionTree.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/MacroInfo.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;
using namespace gbt;

ExpansionTree::ExpansionTree(const MacroCall &Call, const SourceManager &SM)
    : SM(SM), Torn(Call.Expansions.size()) {
  // The expansion that last took each token as part of an argument.
  llvm::DenseMap<SourceLocation, ExpansionIndex> Takers;
  auto ContextOf = [&](SourceLocation Token) {
    auto It = Takers.find(Token);
    return It != Takers.end() ? It->second : expansionOf(Token);
  };

  for (auto [Index, E] : llvm::enumerate(Call.Expansions)) {
    SourceLocation Name = E.Range.getBegin(), End = E.Range.getEnd();
    Parents.push_back(commonAncestor(ContextOf(Name), ContextOf(End)));
    tearAt(Name, Index);
    tearAt(End, Index);
    tearArguments(E, Index);
    ByName[Name] = Index;
    for (ArrayRef<Token> Argument : E.Arguments)
      for (const Token &T : Argument.drop_back())
        Takers[T.getLocation()] = Index;
  }
}

/// The expansion that last put out \p Token.
ExpansionIndex ExpansionTree::expansionOf(SourceLocation Token) const {
  // Arguments, and the results of # and ##, point into the body first.
  while (Token.isMacroID()) {
    bool IsArgument = SM.isMacroArgExpansion(Token);
    Token = SM.getImmediateExpansionRange(Token).getBegin();
    if (auto It = ByName.find(Token); !IsArgument && It != ByName.end())
      return It->second;
  }
  return NoExpansion;
}

ExpansionIndex ExpansionTree::commonAncestor(ExpansionIndex A,
                                             ExpansionIndex B) const {
  while (A != B) {
    if (A == NoExpansion || B == NoExpansion)
      return NoExpansion;
    ExpansionIndex &Later = A > B ? A : B;
    Later = Parents[Later];
  }
  return A;
}

Way ExpansionTree::wayOf(SourceLocation Token) const {
  Way Result;
  llvm::SmallDenseSet<ExpansionIndex, 16> Seen;
  while (Token.isMacroID()) {
    ExpansionIndex Innermost = expansionOf(Token);
    size_t Known = Result.size();
    for (ExpansionIndex E = Innermost;
         E != NoExpansion && Seen.insert(E).second; E = Parents[E])
      Result.push_back({E});
    std::reverse(Result.begin() + Known, Result.end());

    SourceLocation Parameter;
    if (Innermost == NoExpansion || !SM.isMacroArgExpansion(Token, &Parameter))
      break;
    Result.push_back({Innermost, Parameter});
    Token = SM.getImmediateSpellingLoc(Token);
  }
  return Result;
}

/// Notes that the expansion \p By has used up \p Token.
void ExpansionTree::tearAt(SourceLocation Token, ExpansionIndex By) {
  for (const WayStep &S : wayOf(Token))
    if (!isAncestor(S.Expansion, By))
      Torn.set(S.Expansion);
}

/// A macro uses up the commas between its arguments, and the tokens it pastes.
void ExpansionTree::tearArguments(const Expansion &E, ExpansionIndex By) {
  for (ArrayRef<Token> Argument : E.Arguments)
    tearAt(Argument.back().getLocation(), By);

  ArrayRef<Token> Body = E.Macro->tokens();
  auto TearOperand = [&](const Token &Operand, bool IsLeft) {
    if (!Operand.getIdentifierInfo())
      return;
    size_t Index = E.Macro->getParameterNum(Operand.getIdentifierInfo());
    if (Index >= E.Arguments.size() || E.Arguments[Index].size() == 1)
      return;
    ArrayRef<Token> Argument = ArrayRef(E.Arguments[Index]).drop_back();
    tearAt((IsLeft ? Argument.back() : Argument.front()).getLocation(), By);
  };
  for (size_t I = 1; I + 1 < Body.size(); ++I) {
    // GNU's `, ## __VA_ARGS__` pastes nothing.
    if (Body[I].is(tok::hashhash) && Body[I - 1].isNot(tok::comma)) {
      TearOperand(Body[I - 1], /*IsLeft=*/true);
      TearOperand(Body[I + 1], /*IsLeft=*/false);
    }
  }
}
