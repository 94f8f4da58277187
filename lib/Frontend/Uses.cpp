// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Uses.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"

namespace gbt {

using namespace clang;

/// Whether \p F can be called in ways that no expression of the unit shows.
static bool isAlwaysLive(const FunctionDecl &F) {
  if (F.isConsteval())
    return false;
  if (F.isInNamedModule())
    return true;
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (Method && isLambdaCallOperator(Method))
    return llvm::any_of(
               Method->getParent()->decls(),
               [](const Decl *Member) {
                 const FunctionDecl *Function = Member->getAsFunction();
                 return isa_and_nonnull<CXXConversionDecl>(Function) &&
                        (Function->isUsed() || Function->isTemplated());
               }) ||
           !F.isConstexpr();
  return !F.isConstexpr() || (Method && Method->isVirtual()) ||
         isa<CXXDestructorDecl>(F) || F.hasAttr<UsedAttr>() ||
         F.getTemplateSpecializationKind() ==
             TSK_ExplicitInstantiationDefinition;
}

void Uses::push(const Stmt *S, Use When) {
  if (S)
    Pending.emplace_back(S, When);
}

void Uses::reach(const Decl *D, Use When) {
  const auto *F = dyn_cast_or_null<FunctionDecl>(D);
  const auto *Variable = dyn_cast_or_null<VarDecl>(D);
  if (F && F->isConsteval())
    When = Use::CompileTime;
  else if (Variable && !Variable->hasLocalStorage())
    When = Variable->isConstexpr() || Variable->hasConstantInitialization()
               ? Use::CompileTime
               : Use::RunTime;
  else if (!F)
    return;

  Use &Known = Reached[D->getCanonicalDecl()];
  if (When <= Known)
    return;
  Known = When;
  if (Variable)
    return push(Variable->getAnyInitializer(), When);
  const FunctionDecl *Definition = nullptr;
  push(F->getBody(Definition), When);
  if (const auto *Constructor =
          dyn_cast_or_null<CXXConstructorDecl>(Definition))
    for (const CXXCtorInitializer *Initialiser : Constructor->inits())
      push(Initialiser->getInit(), When);
}

void Uses::visitDefinition(const Decl &D) {
  if (D.isTemplated())
    return;
  if (const auto *F = dyn_cast<FunctionDecl>(&D)) {
    if (F->doesThisDeclarationHaveABody() && isAlwaysLive(*F))
      reach(F, Use::RunTime);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(&D)) {
    if (Friend->getFriendDecl())
      Unvisited.push_back(Friend->getFriendDecl());
  } else if (const auto *Scope = dyn_cast<DeclContext>(&D)) {
    llvm::append_range(Unvisited, Scope->noload_decls());
  } else {
    reach(&D, Use::RunTime);
  }
}

void Uses::visitNode(const Stmt &S, Use When) {
  if (isa<CXXNoexceptExpr, RequiresExpr>(S))
    return;
  if (const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(&S);
      Trait && !Trait->getTypeOfArgument()->isVariablyModifiedType())
    return;
  if (isa<ConstantExpr>(S))
    When = Use::CompileTime;

  const Stmt *Skipped = nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(&S);
      Call && Call->getDirectCallee()) {
    reach(Call->getDirectCallee(), When);
    Skipped = Call->getCallee();
    const Expr *Callee = Call->getCallee()->IgnoreParenImpCasts();
    const auto *Member = dyn_cast<MemberExpr>(Callee);
    if (!isa<DeclRefExpr>(Callee))
      push(Member ? Member->getBase() : Callee, When);
  } else if (const auto *Reference = dyn_cast<DeclRefExpr>(&S)) {
    reach(Reference->getDecl(), Use::RunTime);
    if (const auto *Binding = dyn_cast<BindingDecl>(Reference->getDecl());
        Binding && Binding->getHoldingVar())
      push(Binding->getHoldingVar()->getInit(), When);
  } else if (const auto *Member = dyn_cast<MemberExpr>(&S)) {
    reach(Member->getMemberDecl(), Use::RunTime);
  } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S)) {
    reach(Construction->getConstructor(), When);
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(&S)) {
    reach(Inherited->getConstructor(), When);
  } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(&S)) {
    push(Argument->getExpr(), When);
  } else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&S)) {
    push(Default->getExpr(), When);
  } else if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(&S)) {
    push(Opaque->getSourceExpr(), When);
  } else if (const auto *List = dyn_cast<InitListExpr>(&S)) {
    push(List->getArrayFiller(), When);
  } else if (const auto *Parens = dyn_cast<CXXParenListInitExpr>(&S)) {
    push(Parens->getArrayFiller(), When);
  } else if (const auto *Captured = dyn_cast<CapturedStmt>(&S)) {
    push(Captured->getCapturedStmt(), When);
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(&S)) {
    Skipped = Lambda->getBody();
    Unvisited.push_back(Lambda->getCallOperator());
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(&S)) {
    for (const Decl *D : Declarations->decls()) {
      const auto *Local = dyn_cast<VarDecl>(D);
      if (!Local || !Local->hasLocalStorage())
        Unvisited.push_back(D);
      else
        push(Local->getInit(),
             Local->isUsableInConstantExpressions(Local->getASTContext())
                 ? Use::CompileTime
                 : When);
      if (const auto *Cleanup = D->getAttr<CleanupAttr>())
        reach(Cleanup->getFunctionDecl(), When);
      if (const auto *Parts = dyn_cast<DecompositionDecl>(D))
        for (const BindingDecl *Binding : Parts->bindings())
          if (const VarDecl *Holder = Binding->getHoldingVar())
            push(Holder->getInit(), When);
      if (Local && Local->getType()->isVariablyModifiedType())
        for (const Stmt *Size : S.children())
          push(Size, When);
    }
    return;
  }
  for (const Stmt *Child : S.children())
    if (Child != Skipped)
      push(Child, When);
}

Use Uses::of(const FunctionDecl &F) {
  if (F.isConsteval())
    return Use::CompileTime;
  if (isAlwaysLive(F))
    return Use::RunTime;

  while (!Unvisited.empty() || !Pending.empty()) {
    if (Pending.empty()) {
      const Decl *D = Unvisited.back();
      Unvisited.pop_back();
      visitDefinition(*D);
    } else {
      auto [S, When] = Pending.back();
      Pending.pop_back();
      visitNode(*S, When);
    }
  }
  if (Reached.lookup(F.getCanonicalDecl()) == Use::RunTime)
    return Use::RunTime;
  // The walk does not enter types, template arguments and static assertions.
  return F.isUsed() ? Use::CompileTime : Use::None;
}

} // namespace gbt
