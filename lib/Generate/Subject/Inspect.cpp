// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Inspect.h"
#include "Combine.h"
#include "ForeignAsm.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"

namespace gbt {

using namespace clang;

/// Whether \p S does more with \p V than to read and write it.
static bool exposes(const Stmt *S, const VarDecl &V) {
  if (!S)
    return false;
  auto IsIt = [&](const Stmt *Operand) {
    const auto *E = dyn_cast_or_null<Expr>(Operand);
    const auto *Name = E ? dyn_cast<DeclRefExpr>(E->IgnoreParens()) : nullptr;
    return Name && Name->getDecl() == &V;
  };
  const Stmt *Harmless = nullptr;
  if (const auto *Cast = dyn_cast<CastExpr>(S);
      Cast &&
      llvm::is_contained({CK_LValueToRValue, CK_ToVoid}, Cast->getCastKind()))
    Harmless = Cast->getSubExpr();
  else if (const auto *Unary = dyn_cast<UnaryOperator>(S);
           Unary && Unary->isIncrementDecrementOp())
    Harmless = Unary->getSubExpr();
  else if (const auto *Binary = dyn_cast<BinaryOperator>(S);
           Binary && Binary->isAssignmentOp())
    Harmless = Binary->getLHS();
  return IsIt(S) || llvm::any_of(S->children(), [&](const Stmt *Child) {
           return !(Child == Harmless && IsIt(Child)) && exposes(Child, V);
         });
}

/// \p IsDirect says that no other block lies between \p Whole and \p S.
static void survey(const Stmt *S, const CompoundStmt &Whole, bool IsDirect,
                   bool IsInOwnSwitch, SwitchedBlock &Block) {
  if (!S || isa<LambdaExpr>(S))
    return;
  if (const auto *Label = dyn_cast<LabelStmt>(S))
    Block.Labels.emplace_back(Label->getName());
  Block.IsFragile |= (isa<SwitchCase>(S) && !IsInOwnSwitch) ||
                     (isa<CompoundLiteralExpr>(S) && IsDirect);
  if (const auto *Declaration = dyn_cast<DeclStmt>(S);
      Declaration && IsDirect) {
    for (const Decl *D : Declaration->decls()) {
      const auto *V = dyn_cast<VarDecl>(D);
      if (V)
        Block.Declared.push_back(V->getNameAsString());
      Block.IsFragile |=
          !V || (V->hasLocalStorage() &&
                 (!V->getType()->isScalarType() || V->hasAttr<CleanupAttr>() ||
                  exposes(&Whole, *V)));
    }
  }
  for (const Stmt *Child : S->children())
    survey(Child, Whole, IsDirect && !isa<CompoundStmt, ForStmt>(S),
           IsInOwnSwitch || isa<SwitchStmt>(S), Block);
}

static bool asksForSwitch(const IfStmt &If) {
  const auto *Call = If.getCond()
                         ? dyn_cast<CallExpr>(If.getCond()->IgnoreImplicit())
                         : nullptr;
  return Call && Call->getBuiltinCallee() == Builtin::BI__builtin_annotation &&
         isa<CompoundStmt>(If.getThen());
}

static bool declares(const Stmt &Block, StringRef Name) {
  return llvm::any_of(Block.children(), [&](const Stmt *Each) {
    const auto *Declaration = dyn_cast<DeclStmt>(Each);
    return Declaration &&
           llvm::any_of(Declaration->decls(), [&](const Decl *D) {
             const auto *Named = dyn_cast<NamedDecl>(D);
             return Named && Named->getNameAsString() == Name;
           });
  });
}

/// \p Around is the block of which \p S is a statement, but for labels.
static void findBlocks(const Stmt *S, const Stmt *Around,
                       const SourceManager &SM, Inspection &Result) {
  if (!S)
    return;
  if (const auto *If = dyn_cast<IfStmt>(S); If && asksForSwitch(*If)) {
    const auto &Then = *cast<CompoundStmt>(If->getThen());
    SwitchedBlock Block{Around != nullptr, If->hasElseStorage(), Then.size(),
                        If->getIfLoc().isMacroID()};
    for (const Stmt *Each : Then.body())
      survey(Each, Then, /*IsDirect=*/true, /*IsInOwnSwitch=*/false, Block);
    for (StringRef Name : Block.Declared)
      Block.IsFragile |= Around && declares(*Around, Name);
    Result.Blocks[SM.getFileOffset(SM.getFileLoc(If->getIfLoc()))] = Block;
  }
  if (!isa<LabelStmt, SwitchCase>(S))
    Around = dyn_cast<CompoundStmt>(S);
  for (const Stmt *Child : S->children())
    findBlocks(Child, Around, SM, Result);
}

static void findBlocks(const DeclContext &Scope, const SourceManager &SM,
                       Inspection &Result) {
  for (const Decl *D : Scope.decls()) {
    if (SM.isInSystemHeader(D->getLocation()))
      continue;
    if (const auto *Friend = dyn_cast<FriendDecl>(D);
        Friend && Friend->getFriendDecl())
      D = Friend->getFriendDecl();
    if (const auto *F = dyn_cast<FunctionDecl>(D);
        F && F->doesThisDeclarationHaveABody())
      findBlocks(F->getBody(), nullptr, SM, Result);
    else if (const auto *V = dyn_cast<VarDecl>(D))
      findBlocks(V->getInit(), nullptr, SM, Result);
    if (const auto *Inner = dyn_cast<DeclContext>(D))
      findBlocks(*Inner, SM, Result);
  }
}

Expected<Inspection>
inspectVariant(const CompileCommand &Compile,
               const std::map<std::string, std::string> &Overlays) {
  // The load that follows gives the same warnings.
  Expected<HostCommand> Command = commandForHost(Compile, [](const Twine &) {});
  if (!Command)
    return Command.takeError();
  Command->Overlays = &Overlays;
  if (hasForeignAsm(*Command) && Command->IsForeign)
    hideAsm(*Command);
  Inspection Result;
  Result.Errors = parseUnit(
      *Command, {standAlone(*Command).Wrapper}, false, [&](Parse &Parsed) {
        findBlocks(*Parsed.AST.getTranslationUnitDecl(),
                   Parsed.AST.getSourceManager(), Result);
        for (StringRef Test : Parsed.Seen.SystemTests.keys())
          Result.SystemTests.emplace_back(Test);
      });
  llvm::sort(Result.SystemTests);
  return Result;
}

} // namespace gbt
