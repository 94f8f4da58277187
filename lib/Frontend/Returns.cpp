// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Returns.h"
#include "Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace gbt {

using namespace clang;

/// The operand as it is written, if all that turns it into the function's
/// result are conversions that run none of the user's code.
static const Expr *beforeBuiltinConversions(const Expr *E) {
  while (true) {
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E)) {
      if (Cast->getCastKind() == CK_UserDefinedConversion)
        return nullptr;
      E = Cast->getSubExpr();
    } else if (const auto *Full = dyn_cast<FullExpr>(E)) {
      E = Full->getSubExpr();
    } else if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E)) {
      E = Temporary->getSubExpr();
    } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(E);
               Construction && !isa<CXXTemporaryObjectExpr>(E)) {
      if (!Construction->getConstructor()->isTrivial() ||
          Construction->getNumArgs() != 1 ||
          Construction->isListInitialization())
        return nullptr;
      E = Construction->getArg(0);
    } else {
      return isa<InitListExpr, CXXBindTemporaryExpr>(E) ? nullptr : E;
    }
  }
}

/// Whether no program can tell that a value of this type was copied once more.
/// One that is too large for registers is built in place, and may point into
/// itself.
static bool copiesUnseen(QualType Type) {
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl())
    return !Type.isVolatileQualified() && Class->isTriviallyCopyable() &&
           Class->hasSimpleCopyConstructor() &&
           Class->hasSimpleMoveConstructor() &&
           Class->getASTContext().getTypeSize(Type) <= 128;
  return Type->isScalarType() || Type->isArrayType() || Type->isFunctionType();
}

/// The way that would suit \p R if its operand could fail.
static AfterOperand wayFor(ReturnInstance R) {
  const Expr *Converted = R.Return->getRetValue();
  if (Converted->getType()->isVoidType())
    return isa<InitListExpr>(Converted->IgnoreImplicit())
               ? AfterOperand::Destructor
               : AfterOperand::Comma;
  if (!R.From->getASTContext().getLangOpts().CPlusPlus)
    return AfterOperand::Copy;

  const Expr *Operand = beforeBuiltinConversions(Converted);
  // Before C++11, a template argument needs a name with linkage.
  ASTContext &AST = R.From->getASTContext();
  if (!Operand || (!AST.getLangOpts().CPlusPlus11 &&
                   Operand->getType()->hasUnnamedOrLocalType()))
    return AfterOperand::Destructor;
  QualType Result = R.From->getReturnType();
  if (Result->isReferenceType())
    return Operand->isGLValue() && Operand->isOrdinaryOrBitFieldObject() &&
                   !Operand->refersToBitField()
               ? AfterOperand::Reference
               : AfterOperand::Destructor;
  bool KeepsType =
      Result->isRecordType()
          ? !Result.hasQualifiers() &&
                AST.hasSameUnqualifiedType(Result, Operand->getType())
          : !Operand->isNullPointerConstant(AST, Expr::NPC_NeverValueDependent);
  return KeepsType && copiesUnseen(Operand->getType())
             ? AfterOperand::Copy
             : AfterOperand::Destructor;
}

AfterOperand chooseConfirmation(const Stmt &Return, const FunctionDecl &From,
                                const Instantiations &Instances) {
  // Destroying a suspended coroutine runs the destructors of its locals.
  if (isa<CoreturnStmt>(Return))
    return suspends(&Return) ? AfterOperand::Impossible
                             : AfterOperand::Destructor;
  if (!cast<ReturnStmt>(Return).getRetValue())
    return AfterOperand::Before;

  SmallVector<ReturnInstance, 1> Returns =
      Instances.of(cast<ReturnStmt>(Return), From);
  if (Returns.empty())
    return From.isInNamedModule() ? AfterOperand::Destructor
                                  : AfterOperand::Impossible;
  if (llvm::none_of(Returns, [](ReturnInstance R) {
        return mayFail(R.Return->getRetValue());
      }))
    return AfterOperand::Before;

  AfterOperand Way = wayFor(Returns.front());
  if (Way != AfterOperand::Destructor &&
      llvm::all_of(Returns, [&](ReturnInstance R) { return wayFor(R) == Way; }))
    return Way;

  // Before C++20, a local with a destructor keeps a function from being
  // constexpr. And a jump out of the operand would run the destructor too.
  bool MustStayConstexpr =
      !From.getASTContext().getLangOpts().CPlusPlus20 &&
      (From.isConstexpr() || llvm::any_of(Returns, [](ReturnInstance R) {
         return R.From->isConstexpr();
       }));
  bool HasStatements =
      anyEvaluated(&Return, [](const Stmt *S) { return isa<StmtExpr>(S); });
  return MustStayConstexpr || HasStatements ? AfterOperand::Impossible
                                            : AfterOperand::Destructor;
}

bool recursesInPlace(const Stmt &Return, const FunctionDecl &From) {
  if (!isOptimised(From.getASTContext()))
    return false;
  SmallVector<const Stmt *, 4> Results = evaluatedChildren(&Return);
  while (!Results.empty()) {
    const Expr *Result = written(cast<Expr>(Results.pop_back_val()));
    if (const auto *Conditional = dyn_cast<ConditionalOperator>(Result))
      Results.append({Conditional->getTrueExpr(), Conditional->getFalseExpr()});
    else if (const auto *Call = dyn_cast<CallExpr>(Result);
             Call && declaresSameEntity(Call->getDirectCallee(), &From))
      return true;
  }
  return false;
}

bool survivesComma(const ReturnStmt &Return, const FunctionDecl &From,
                   const Instantiations &Instances) {
  auto Survives = [](ReturnInstance R) {
    const Expr *Converted = R.Return->getRetValue();
    const Expr *Operand = Converted->IgnoreUnlessSpelledInSource();
    const auto *Construction = dyn_cast<CXXConstructExpr>(Operand);
    bool IsBraced = isa<InitListExpr>(Operand) ||
                    (Construction && !isa<CXXTemporaryObjectExpr>(Operand) &&
                     Construction->isListInitialization());
    // A null pointer constant, a name that the result type resolves, or a
    // parameter that is moved from only because it stands alone.
    bool NeedsToStandAlone =
        (Converted->getType()->isPointerType() ||
         Converted->getType()->isMemberPointerType() ||
         Converted->getType()->isRecordType()) &&
        isa<IntegerLiteral, GNUNullExpr, DeclRefExpr>(Operand) &&
        anyEvaluated(Converted, [](const Stmt *S) {
          const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
          return Cast && (Cast->getCastKind() == CK_NullToPointer ||
                          Cast->getCastKind() == CK_NullToMemberPointer ||
                          Cast->getCastKind() == CK_FunctionToPointerDecay ||
                          (Cast->isXValue() && !copiesUnseen(Cast->getType())));
        });
    return !IsBraced && !NeedsToStandAlone;
  };
  return Return.getRetValue() && Survives({&Return, &From}) &&
         llvm::all_of(Instances.of(Return, From), Survives);
}

} // namespace gbt
