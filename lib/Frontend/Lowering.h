// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Lowers the body of one function from Clang's AST to items and their sites.
//
// One walk in source order does it, spread over a few files: Lowering.cpp has
// the function as a whole, and each Lower*.cpp the constructs that it names.
//
// The walk keeps a *cursor*, the last token that it has passed. Code is always
// inserted behind such a token, rather than ahead of the next statement, so it
// cannot come between a statement and its attributes or pragmas.

#ifndef GBT_LIB_FRONTEND_LOWERING_H
#define GBT_LIB_FRONTEND_LOWERING_H

#include "CountingLoops.h"
#include "Instantiations.h"
#include "Places.h"
#include "Returning.h"
#include "gbt/Frontend/Site.h"
#include "llvm/ADT/BitVector.h"

namespace clang {
class ASTContext;
class AbstractConditionalOperator;
class CXXTryStmt;
class CompoundStmt;
class Decl;
class DeclStmt;
class IfStmt;
class LabelDecl;
class LabelStmt;
class OMPExecutableDirective;
class StmtExpr;
class SwitchCase;
class SwitchStmt;
} // namespace clang

namespace gbt {

/// What the functions of a unit share.
struct UnitContext {
  const clang::ASTContext &AST;
  const TokenLog &Tokens;
  const SourceTable &Sources;
  const Instantiations &Instances;
  mutable Returning Calls;
};

struct LoweredFunction {
  Function Model;
  FunctionSites Sites;
  /// If not empty, why the function as a whole must be left as it is.
  std::string Failure;
  std::vector<Omission> Omissions;
  /// The lambdas' call operators and the constexpr variables that it holds.
  std::vector<const clang::Decl *> Nested;
};

class Lowering {
public:
  /// \p Start is the first token of the body.
  Lowering(const UnitContext &Unit, const clang::FunctionDecl &Owner,
           TokenIndex Start);

  LoweredFunction run();

private:
  // Lowering.cpp
  ItemIndex add(ItemKind Kind, Role Is, ItemIndex Parent);
  Item &item(ItemIndex Index) { return Result.Model.Items[Index]; }
  Site &site(ItemIndex Index) { return Result.Sites.Sites[Index]; }
  void place(ItemIndex Index, TokenIndex First, TokenIndex Last);
  TokenIndex require(std::optional<TokenIndex> Token);
  TokenIndex tokenAt(clang::SourceLocation Loc);
  void findObstacles(TokenIndex First, TokenIndex Last);
  bool runsThrough(const clang::Stmt *S);
  void fail(StringRef Reason);
  void omit(TokenIndex First, TokenIndex Last, StringRef Reason);
  void lowerInitialisers();
  void lowerBody(const clang::Stmt &Body);
  void checkSingleExpression(const clang::Stmt &Body);
  void resolveGotos();

  // LowerStatements.cpp
  /// Where the next statement goes.
  struct Sequence {
    /// NoItem in a switch that has had no label yet.
    ItemIndex Block = NoItem;
    /// The switch whose body this is, if any.
    ItemIndex Switch = NoItem;
    /// The labels that have no statement yet.
    SmallVector<const clang::LabelDecl *, 1> Labels;
    /// Only declarations have come since the last opening brace.
    bool IsAmongDeclarations = false;
  };

  ItemIndex lowerBlock(const clang::Stmt *S, Role Is, ItemIndex Parent);
  ItemIndex addImplicitBlock(Role Is, ItemIndex Parent);
  void lowerBraced(const clang::Stmt *S, ItemIndex Owner, Sequence &Into);
  void openBraces(const clang::CompoundStmt &Braces);
  void lowerContents(const clang::CompoundStmt &Braces, Sequence &Into);
  void lowerStatement(const clang::Stmt *S, Sequence &Into);
  void lowerAnyStatement(const clang::Stmt *S, Sequence &Into);
  void lowerLabel(const clang::LabelStmt &Label, Sequence &Into);
  void lowerDeclarations(const clang::DeclStmt &S, Sequence &Into);
  void attachLabels(ItemIndex Index, Sequence &From);
  ItemIndex begin(ItemKind Kind, Sequence &Into);
  void end(ItemIndex Index, Sequence &Into);
  void lowerSimple(const clang::Stmt &S, ItemIndex Index);
  void lowerJump(const clang::Stmt &S, ItemIndex Index);
  void lowerIf(const clang::IfStmt &If, ItemIndex Index);
  void lowerLoop(const clang::Stmt &Loop, ItemIndex Index);
  void lowerTry(const clang::CXXTryStmt &Try, ItemIndex Index, bool IsBody);
  TokenIndex lastTokenOf(const clang::Stmt &S);

  // LowerSwitches.cpp
  void lowerSwitch(const clang::SwitchStmt &Switch, ItemIndex Index);
  void lowerCase(const clang::SwitchCase &Case, Sequence &Into);
  void ruleOutCases(const clang::SwitchStmt &Switch, ItemIndex Index);

  // LowerOpenMP.cpp
  void lowerDirective(const clang::OMPExecutableDirective &Directive,
                      ItemIndex Index);
  void lowerRegion(const clang::Stmt *S, ItemIndex Parent, bool IsLoopBody);

  // LowerExpressions.cpp
  struct BooleanNode;
  using SplitDecision = std::vector<BooleanNode>;

  /// Lowers the decisions within \p S; returns whether \p S may fail.
  bool lowerParts(const clang::Stmt *S, Role Is, ItemIndex Parent);
  bool lowerPartsOfNode(const clang::Stmt *S, Role Is, ItemIndex Parent);
  bool lowerPartsOfChildren(const clang::Stmt *S, Role Is, ItemIndex Parent);
  void lowerStatementExpression(const clang::StmtExpr &E, Role Is,
                                ItemIndex Parent);
  bool lowerAssertion(const clang::Stmt &S, const clang::Expr *Condition,
                      clang::SourceLocation Keyword, Role Is, ItemIndex Parent);
  bool lowerConditional(const clang::AbstractConditionalOperator &Conditional,
                        Role Is, ItemIndex Parent);
  bool lowerValue(const clang::Expr *E, Role Is, ItemIndex Parent);
  void lowerCondition(const clang::Expr *E, ItemIndex Parent,
                      bool IsManifest = false);
  void findMacroTerms(const clang::IfStmt &If, ItemIndex Index);
  ItemIndex addStandInTerm(ItemIndex Parent, TokenIndex First, TokenIndex Last,
                           std::optional<bool> Value);
  std::optional<ItemKind> logicalKind(const clang::Expr *E) const;
  bool isBuiltin(const clang::Expr *E) const;
  SplitDecision split(const clang::Expr *E, bool IsManifest) const;
  void splitInto(const clang::Expr *E, SplitDecision &Tree) const;
  BooleanNode makeTerm(const clang::Expr *E, bool IsManifest) const;
  bool addDecision(const SplitDecision &Tree, Role Is, ItemIndex Parent);
  bool addBoolean(const BooleanNode *&Next, Role Is, ItemIndex Parent,
                  TokenIndex &First, TokenIndex &Last);
  void recordDecision(ItemIndex Root);

  const clang::ASTContext &AST;
  const clang::SourceManager &SM;
  const TokenLog &Tokens;
  const Instantiations &Instances;
  Returning &Calls;
  const clang::FunctionDecl &Owner;
  /// For a template, the tokens from BodyStart on that lie in an obstacle of
  /// some instance; empty if that is not known.
  llvm::BitVector Obstacles;
  TokenIndex BodyStart = 0;
  Placer Places;
  CountingLoops Counting;
  LoweredFunction Result;

  TokenIndex Cursor;
  /// The loops, switches and OpenMP loop bodies around the cursor. NoItem
  /// stands for the header of a loop, from which compilers jump differently.
  SmallVector<ItemIndex> JumpTargets;
  llvm::DenseMap<const clang::LabelDecl *, ItemIndex> Labelled;
  SmallVector<std::pair<ItemIndex, const clang::LabelDecl *>> Gotos;
  llvm::DenseMap<const clang::SwitchCase *, ItemIndex> CaseBlocks;
};

} // namespace gbt

#endif // GBT_LIB_FRONTEND_LOWERING_H
