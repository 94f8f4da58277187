// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CountingLoops.h"
#include "Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace gbt {

using namespace clang;

static const VarDecl *variableOf(const Stmt *S) {
  const auto *E = dyn_cast_or_null<Expr>(S);
  const auto *Reference = E ? dyn_cast<DeclRefExpr>(written(E)) : nullptr;
  return Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
}

/// The variable that \p S assigns, increments or decrements.
static const VarDecl *assignedVariable(const Stmt *S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(S))
    return Binary->isAssignmentOp() ? variableOf(Binary->getLHS()) : nullptr;
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  return Unary && Unary->isIncrementDecrementOp()
             ? variableOf(Unary->getSubExpr())
             : nullptr;
}

bool CountingLoops::escapes(const VarDecl &Variable) {
  if (!Escaping) {
    // Each read or assignment accounts for one mention.
    llvm::DenseMap<const VarDecl *, int> Unexplained;
    SmallVector<const Stmt *, 16> Pending = {Owner.getBody()};
    while (!Pending.empty()) {
      const Stmt *S = Pending.pop_back_val();
      const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
      if (isa<DeclRefExpr>(S))
        ++Unexplained[variableOf(S)];
      else if (Cast && Cast->getCastKind() == CK_LValueToRValue)
        --Unexplained[variableOf(Cast)];
      else
        --Unexplained[assignedVariable(S)];
      llvm::append_range(Pending, evaluatedChildren(S));
    }
    Escaping.emplace();
    for (auto [Mentioned, Count] : Unexplained)
      if (Count > 0)
        Escaping->insert(Mentioned);
  }
  return Escaping->contains(&Variable);
}

/// Whether \p E is a template's parameter or the size of a pack.
static bool isTemplateConstant(const Expr *E) {
  const auto *Reference = dyn_cast<DeclRefExpr>(written(E));
  return isa<SizeOfPackExpr>(written(E)) ||
         (Reference && isa<NonTypeTemplateParmDecl>(Reference->getDecl()) &&
          Reference->getDecl()->getType()->isIntegerType());
}

static bool rangeHasFixedSize(const CXXForRangeStmt &Loop) {
  const Expr *Range = written(Loop.getRangeInit());
  return Range->getType()->isConstantArrayType() ||
         isa<CXXStdInitializerListExpr>(Range);
}

bool CountingLoops::hasFixedTrips(const Stmt &Loop) {
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&Loop))
    return rangeHasFixedSize(*Range);
  const auto *For = dyn_cast<ForStmt>(&Loop);
  if (!For || !For->getInit() || !For->getCond() || !For->getInc())
    return false;
  auto IsConstant = [&](const Expr *E) {
    return E && (isTemplateConstant(E) ||
                 constantTruth(E, Owner.getASTContext()).has_value());
  };

  const Expr *Step = written(For->getInc());
  const VarDecl *Index = assignedVariable(Step);
  if (!Index || !Index->hasLocalStorage() ||
      Index->getDeclContext() != &Owner || !Index->getType()->isIntegerType() ||
      Index->getType().isVolatileQualified())
    return false;
  if (const auto *Addition = dyn_cast<BinaryOperator>(Step);
      Addition && !IsConstant(Addition->getRHS()))
    return false;

  const auto *Declaration = dyn_cast<DeclStmt>(For->getInit());
  const auto *Assignment = dyn_cast<BinaryOperator>(For->getInit());
  bool HasConstantStart =
      Declaration ? Declaration->isSingleDecl() &&
                        Declaration->getSingleDecl() == Index &&
                        IsConstant(Index->getInit())
                  : Assignment && Assignment->getOpcode() == BO_Assign &&
                        assignedVariable(Assignment) == Index &&
                        IsConstant(Assignment->getRHS());

  const auto *Test = dyn_cast<BinaryOperator>(written(For->getCond()));
  bool HasConstantBound =
      Test && Test->isComparisonOp() &&
      ((variableOf(Test->getLHS()) == Index && IsConstant(Test->getRHS())) ||
       (variableOf(Test->getRHS()) == Index && IsConstant(Test->getLHS())));

  return HasConstantStart && HasConstantBound && !escapes(*Index) &&
         !anyEvaluated(For->getBody(), [&](const Stmt *S) {
           return assignedVariable(S) == Index;
         });
}

} // namespace gbt
