// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"

namespace gbt {

using namespace clang;

const Expr *written(const Expr *E) {
  for (const Expr *Last = nullptr; E != Last;) {
    Last = E;
    E = E->IgnoreImplicit();
    if (const auto *Parens = dyn_cast<ParenExpr>(E))
      E = Parens->getSubExpr();
    // An implicit call of a conversion function has no tokens of its own.
    else if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E);
             Call &&
             isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl()) &&
             Call->getEndLoc() ==
                 Call->getImplicitObjectArgument()->getEndLoc())
      E = Call->getImplicitObjectArgument();
  }
  return E;
}

const Stmt *writtenBody(const FunctionDecl &F) {
  const Stmt *Body = F.getBody();
  const auto *Coroutine = dyn_cast_or_null<CoroutineBodyStmt>(Body);
  return Coroutine ? Coroutine->getBody() : Body;
}

static bool hasUnevaluatedArguments(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee)
    return false;
  unsigned ID = Callee->getBuiltinID();
  return ID == Builtin::BI__builtin_assume || ID == Builtin::BI__assume ||
         (ID != 0 && Callee->getASTContext().BuiltinInfo.isUnevaluated(ID));
}

static bool isInitialisedAtRunTime(const VarDecl &Variable) {
  if (Variable.isConstexpr() || Variable.hasAttr<ConstInitAttr>())
    return false;
  return Variable.hasLocalStorage() ||
         Variable.getASTContext().getLangOpts().CPlusPlus;
}

SmallVector<const Expr *, 1> variableSizes(QualType Type) {
  SmallVector<const Expr *, 1> Sizes;
  // This does not look through typedefs, whose sizes are written elsewhere.
  while (Type->isVariablyModifiedType()) {
    const clang::Type *Written = Type.IgnoreParens().getTypePtr();
    if (const auto *Array = dyn_cast<VariableArrayType>(Written);
        Array && Array->getSizeExpr())
      Sizes.push_back(Array->getSizeExpr());
    if (const auto *Array = dyn_cast<ArrayType>(Written))
      Type = Array->getElementType();
    else if (const auto *Pointer = dyn_cast<PointerType>(Written))
      Type = Pointer->getPointeeType();
    else
      break;
  }
  return Sizes;
}

SmallVector<const Stmt *, 4> evaluatedChildren(const Stmt *S) {
  SmallVector<const Stmt *, 4> Children;
  auto Add = [&](const auto &Range) { llvm::append_range(Children, Range); };
  if (isa<CXXNoexceptExpr, CXXTypeidExpr, RequiresExpr, ConstantExpr,
          SubstNonTypeTemplateParmExpr>(S))
    return {};

  if (const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(S)) {
    if (Trait->getKind() == UETT_SizeOf && Trait->isArgumentType() &&
        Trait->getArgumentType()->isVariableArrayType())
      Add(variableSizes(Trait->getArgumentType()));
  } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
    if (!hasUnevaluatedArguments(*Call))
      Add(Call->children());
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D);
          Variable && isInitialisedAtRunTime(*Variable)) {
        Add(variableSizes(Variable->getType()));
        Children.push_back(Variable->getInit());
      } else if (const auto *Alias = dyn_cast<TypedefNameDecl>(D)) {
        Add(variableSizes(Alias->getUnderlyingType()));
      }
  } else if (const auto *List = dyn_cast<InitListExpr>(S)) {
    Add((List->getSyntacticForm() ? List->getSyntacticForm() : List)->inits());
  } else if (const auto *Designated = dyn_cast<DesignatedInitExpr>(S)) {
    Children = {Designated->getInit()};
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    Add(Lambda->capture_inits());
  } else if (const auto *Generic = dyn_cast<GenericSelectionExpr>(S)) {
    if (!Generic->isResultDependent())
      Children = {Generic->getResultExpr()};
  } else if (const auto *Choice = dyn_cast<ChooseExpr>(S)) {
    if (!Choice->isConditionDependent())
      Children = {Choice->getChosenSubExpr()};
  } else if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(S)) {
    Children = {Elvis->getCommon(), Elvis->getFalseExpr()};
  } else if (const auto *Suspension = dyn_cast<CoroutineSuspendExpr>(S)) {
    Children = {Suspension->getOperand()};
  } else if (const auto *Return = dyn_cast<CoreturnStmt>(S)) {
    Children = {Return->getOperand()};
  } else if (const auto *Pseudo = dyn_cast<PseudoObjectExpr>(S)) {
    Children = {Pseudo->getSyntacticForm()};
  } else {
    Add(S->children());
  }
  llvm::erase(Children, nullptr);
  return Children;
}

bool anyEvaluated(const Stmt *S,
                  llvm::function_ref<bool(const Stmt *)> Matches) {
  SmallVector<const Stmt *, 16> Pending = {S};
  while (!Pending.empty()) {
    const Stmt *Next = Pending.pop_back_val();
    if (Matches(Next))
      return true;
    llvm::append_range(Pending, evaluatedChildren(Next));
  }
  return false;
}

static bool alwaysReturns(const FunctionDecl *Callee) {
  if (!Callee)
    return false;
  // Users put `pure` on functions that assert, so only builtins are trusted.
  return Callee->isTrivial() ||
         (Callee->getBuiltinID() != 0 && !Callee->isNoReturn() &&
          (Callee->hasAttr<ConstAttr>() || Callee->hasAttr<PureAttr>()));
}

/// Whether \p S runs code that none of its evaluated children shows.
static bool hidesCall(const Stmt *S) {
  auto StartsLazily = [](const ValueDecl *Named) {
    const auto *Variable = dyn_cast<VarDecl>(Named);
    return Variable && Variable->getTLSKind() == VarDecl::TLS_Dynamic;
  };
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return StartsLazily(Name->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return StartsLazily(Member->getMemberDecl());
  if (const auto *Declarations = dyn_cast<DeclStmt>(S))
    return llvm::any_of(Declarations->decls(), [](const Decl *D) {
      const auto *Whole = dyn_cast<DecompositionDecl>(D);
      return Whole && llvm::any_of(Whole->bindings(),
                                   std::mem_fn(&BindingDecl::getHoldingVar));
    });
  if (isa<ExplicitCastExpr, CompoundLiteralExpr, VAArgExpr>(S))
    return cast<Expr>(S)->getType()->isVariablyModifiedType();
  if (const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(S))
    return !Trait->isArgumentType() &&
           Trait->getTypeOfArgument()->isVariableArrayType();
  return isa<CXXInheritedCtorInitExpr>(S);
}

bool mayFailItself(const Stmt *S) {
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return !alwaysReturns(Call->getDirectCallee());
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(S))
    return !alwaysReturns(Construction->getConstructor());
  if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
    return mayFail(Argument->getExpr());
  // The elements that are not written, and the conversions of those that are.
  if (const auto *List = dyn_cast<InitListExpr>(S))
    return List->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl() ||
           llvm::any_of(evaluatedChildren(List), [](const Stmt *Element) {
             const QualType T = written(cast<Expr>(Element))->getType();
             return !T.isNull() && T->getAsCXXRecordDecl();
           });
  if (const auto *E = dyn_cast<Expr>(S);
      (E && E->isTypeDependent()) || hidesCall(S))
    return true;
  return isa<CXXThrowExpr, CXXNewExpr, CXXDeleteExpr, CXXDynamicCastExpr,
             CXXTypeidExpr, CXXBindTemporaryExpr, CXXDefaultInitExpr,
             CXXParenListInitExpr, CoroutineSuspendExpr, StmtExpr,
             PseudoObjectExpr, AsmStmt, ReturnStmt>(S);
}

bool isOptimised(const ASTContext &AST) {
  return AST.Idents.get("__OPTIMIZE__").hasMacroDefinition();
}

bool suspends(const Stmt *S) {
  return anyEvaluated(
      S, llvm::IsaPred<CoroutineSuspendExpr, DependentCoawaitExpr>);
}

bool neverReturns(const Stmt *S) {
  const auto *E = dyn_cast<Expr>(S);
  const auto *Call = E ? dyn_cast<CallExpr>(written(E)) : nullptr;
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  // An override need not keep the promise.
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  return Callee && Callee->isNoReturn() && !(Method && Method->isVirtual());
}

bool returnsTwice(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  return Call && Call->getCalleeDecl() &&
         Call->getCalleeDecl()->hasAttr<ReturnsTwiceAttr>();
}

std::optional<bool> constantTruth(const Expr *E, const ASTContext &Context,
                                  bool IsManifest) {
  Expr::EvalResult Result;
  bool Value = false;
  if (E->isValueDependent() || E->isTypeDependent() ||
      !E->EvaluateAsRValue(Result, Context, IsManifest) ||
      Result.HasSideEffects || Result.HasUndefinedBehavior ||
      !E->EvaluateAsBooleanCondition(Value, Context, IsManifest))
    return std::nullopt;
  return Value;
}

namespace {

/// Checks that a system macro's statement holds none of the user's, and that no
/// jump but `return` enters or leaves it.
struct OpacityCheck {
  const SourceManager &SM;
  bool InLoop = false, InSwitch = false;

  bool statement(const Stmt *S) const {
    return !S || isa<NullStmt>(S) ||
           (SM.isInSystemMacro(S->getBeginLoc()) && contents(S));
  }

  bool contents(const Stmt *S) const {
    OpacityCheck Inner = *this;
    Inner.InLoop |= isa<WhileStmt, DoStmt, ForStmt, CXXForRangeStmt>(S);
    Inner.InSwitch |= isa<SwitchStmt>(S);
    if (isa<GotoStmt, IndirectGotoStmt, LabelStmt>(S) ||
        (isa<ContinueStmt>(S) && !InLoop) ||
        (isa<BreakStmt>(S) && !InLoop && !InSwitch) ||
        (isa<SwitchCase>(S) && !InSwitch))
      return false;
    return llvm::all_of(evaluatedChildren(S), [&](const Stmt *Child) {
      return isSubStatement(S, Child) ? Inner.statement(Child)
                                      : Inner.contents(Child);
    });
  }

  static bool isSubStatement(const Stmt *Parent, const Stmt *Child) {
    if (const auto *If = dyn_cast<IfStmt>(Parent))
      return Child == If->getThen() || Child == If->getElse();
    if (const auto *Do = dyn_cast<DoStmt>(Parent))
      return Child == Do->getBody();
    if (isa<WhileStmt, ForStmt, CXXForRangeStmt, SwitchStmt, SwitchCase>(
            Parent))
      return Child == evaluatedChildren(Parent).back();
    return isa<CompoundStmt>(Parent);
  }
};

} // namespace

bool isOpaque(const Stmt *S, const SourceManager &SM) {
  return isa<CompoundStmt, IfStmt, WhileStmt, DoStmt, ForStmt, CXXForRangeStmt,
             SwitchStmt, CXXTryStmt>(S) &&
         OpacityCheck{SM}.statement(S);
}

} // namespace gbt
