// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Instantiations.h"
#include "Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace gbt {

using namespace clang;

static std::pair<SourceLocation, SourceLocation> rangeOf(const Expr *E) {
  SourceRange Range = written(E)->getSourceRange();
  return {Range.getBegin(), Range.getEnd()};
}

static bool isLogical(OverloadedOperatorKind Operator) {
  return llvm::is_contained(
      {OO_AmpAmp, OO_PipePipe, OO_Amp, OO_Pipe, OO_Exclaim}, Operator);
}

static const Expr *conditionOf(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return If->getCond();
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    return Switch->getCond();
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return While->getCond();
  if (const auto *Do = dyn_cast<DoStmt>(S))
    return Do->getCond();
  if (const auto *For = dyn_cast<ForStmt>(S))
    return For->getCond();
  if (const auto *Conditional = dyn_cast<ConditionalOperator>(S))
    return Conditional->getCond();
  return nullptr;
}

void Instantiations::addExpression(const Expr *E) {
  SmallVector<const Expr *, 1> &Known = Expressions[rangeOf(E)];
  // An operator comes twice: first as a condition or operand, converted to
  // bool, and then by itself.
  if (Known.empty() || written(Known.back()) != written(E))
    Known.push_back(E);
}

void Instantiations::addNode(const Stmt *S, const FunctionDecl *Instance) {
  if (const Expr *Condition = conditionOf(S))
    addExpression(Condition);

  if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    Returns[Return->getReturnLoc()].push_back({Return, Instance});
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    addFunction(*Lambda->getCallOperator());
  } else if (const auto *Conditional = dyn_cast<ConditionalOperator>(S)) {
    addExpression(Conditional);
  } else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(S)) {
    if (isLogical(Call->getOperator()))
      addExpression(Call);
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
    if (isLogical(BinaryOperator::getOverloadedOperator(Binary->getOpcode()))) {
      addExpression(Binary);
      addExpression(Binary->getLHS());
      addExpression(Binary->getRHS());
    }
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(S);
             Unary && Unary->getOpcode() == UO_LNot) {
    addExpression(Unary);
    addExpression(Unary->getSubExpr());
  }
}

void Instantiations::addTree(const Stmt *Root, const FunctionDecl *Instance) {
  anyEvaluated(Root, [&](const Stmt *S) {
    addNode(S, Instance);
    // A constexpr variable can hold a lambda that is called at run time.
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && Variable->isConstexpr() && Variable->hasInit())
          addTree(Variable->getInit(), Instance);
    return false;
  });
}

void Instantiations::addFunction(const FunctionDecl &Instance) {
  const Stmt *Body = writtenBody(Instance);
  if (!Body || Instance.isDependentContext())
    return;
  Functions[Body->getBeginLoc()].push_back(&Instance);
  addTree(Body, &Instance);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Instance))
    for (const CXXCtorInitializer *Initialiser : Constructor->inits()) {
      const auto *Default =
          dyn_cast<CXXDefaultInitExpr>(Initialiser->getInit());
      addTree(Default ? Default->getExpr() : Initialiser->getInit(), &Instance);
    }
}

void Instantiations::add(const Decl &D) {
  if (const auto *F = dyn_cast<FunctionDecl>(&D);
      F && F->isTemplateInstantiation())
    addFunction(*F);
  if (const auto *Variable = dyn_cast<VarDecl>(&D);
      Variable && Variable->hasInit() &&
      isTemplateInstantiation(Variable->getTemplateSpecializationKind()))
    addTree(Variable->getInit(), nullptr);
}

SmallVector<const FunctionDecl *, 1>
Instantiations::of(const FunctionDecl &F) const {
  if (!F.isDependentContext())
    return {&F};
  return Functions.lookup(writtenBody(F)->getBeginLoc());
}

SmallVector<const Expr *, 1> Instantiations::of(const Expr *E) const {
  if (!E->isInstantiationDependent())
    return {E};
  return Expressions.lookup(rangeOf(E));
}

SmallVector<ReturnInstance, 1>
Instantiations::of(const ReturnStmt &Return, const FunctionDecl &From) const {
  if (!From.isDependentContext())
    return {{&Return, &From}};
  return Returns.lookup(Return.getReturnLoc());
}

} // namespace gbt
