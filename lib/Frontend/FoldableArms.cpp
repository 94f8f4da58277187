// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FoldableArms.h"
#include "Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"

namespace gbt {

using namespace clang;

bool hasFoldableArms(const Expr &Conditional, const Instantiations &Instances,
                     const ASTContext &AST) {
  auto IsFoldable = [&](const Expr *Instance) {
    const auto *C = dyn_cast<ConditionalOperator>(written(Instance));
    return C && C->getTrueExpr()->isEvaluatable(AST) &&
           C->getFalseExpr()->isEvaluatable(AST) &&
           (mayFail(C->getTrueExpr()) || mayFail(C->getFalseExpr()));
  };
  return AST.getLangOpts().CPlusPlus11 &&
         llvm::any_of(Instances.of(&Conditional), IsFoldable);
}

std::string findArgument(const FunctionDecl &F) {
  for (const ParmVarDecl *Parameter : F.parameters())
    if (Parameter->getIdentifier() && Parameter->getType()->isScalarType())
      return Parameter->getName().str();
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  return Method && Method->isImplicitObjectMemberFunction() ? "this" : "";
}

void findFoldableArms(const Stmt &Code, StringRef Argument,
                      const UnitContext &Unit,
                      std::vector<FoldableArm> &Found) {
  anyEvaluated(&Code, [&](const Stmt *S) {
    const auto *C = dyn_cast<ConditionalOperator>(S);
    if (!C || !C->isPRValue() ||
        !hasFoldableArms(*C, Unit.Instances, Unit.AST) ||
        llvm::any_of(Unit.Instances.of(C->getCond()), [&](const Expr *E) {
          return constantTruth(E, Unit.AST).has_value();
        }))
      return false;
    std::optional<TokenIndex> Colon = Unit.Tokens.find(C->getColonLoc());
    std::optional<TokenIndex> Last = Unit.Tokens.find(C->getEndLoc());
    if (Colon && Last)
      Found.push_back({*Colon, *Last, Argument.str()});
    return false;
  });
}

} // namespace gbt
