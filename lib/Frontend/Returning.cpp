// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Returning.h"
#include "Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gbt {

using namespace clang;

constexpr unsigned MostDepth = 32;

bool declaresCleanup(const Stmt *S) {
  const auto *Declarations = dyn_cast<DeclStmt>(S);
  return Declarations && llvm::any_of(Declarations->decls(), [](const Decl *D) {
           const auto *V = dyn_cast<VarDecl>(D);
           return V && V->hasLocalStorage() &&
                  (V->getType()->isDependentType() ||
                   V->getType().isDestructedType() ||
                   V->hasAttr<CleanupAttr>() ||
                   isa_and_nonnull<ExprWithCleanups>(V->getInit()));
         });
}

static bool isHarmlessBuiltin(const FunctionDecl &F) {
  const unsigned ID = F.getBuiltinID();
  const char *Header = ID && !F.hasBody()
                           ? F.getASTContext().BuiltinInfo.getHeaderName(ID)
                           : nullptr;
  return Header &&
         llvm::is_contained({"ctype.h", "math.h", "string.h", "strings.h"},
                            StringRef(Header));
}

/// Whether the linker or the loader may take another definition.
static bool isReplaceable(const FunctionDecl &F) {
  const LangOptions &Language = F.getASTContext().getLangOpts();
  return F.isWeak() ||
         (Language.PICLevel && !Language.PIE &&
          F.getASTContext().GetGVALinkageForFunction(&F) == GVA_StrongExternal);
}

/// A loop may go on until the program is killed, and so may a recursion.
bool Returning::returns(const FunctionDecl *F) {
  if (!F || F->isNoReturn())
    return false;
  if (isHarmlessBuiltin(*F))
    return true;
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  const FunctionDecl *Definition = nullptr;
  const Stmt *Body = F->getBody(Definition);
  if (!Body || Definition->isDependentContext() || isReplaceable(*Definition) ||
      (Method && Method->isVirtual()) || isa<CXXDestructorDecl>(F) ||
      Depth == MostDepth)
    return false;
  if (const auto [Entry, IsNew] = Known.try_emplace(Definition, false); !IsNew)
    return Entry->second;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  bool Returns = runsThrough(Body) &&
                 llvm::none_of(Definition->parameters(), [](ParmVarDecl *P) {
                   return P->getOriginalType()->isVariablyModifiedType();
                 });
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
    for (const CXXCtorInitializer *Initialiser : Constructor->inits())
      Returns = Returns && runsThrough(Initialiser->getInit());
  return Known[Definition] = Returns;
}

bool Returning::mayStop(const Stmt *S) {
  if (const auto *Do = dyn_cast<DoStmt>(S)) {
    const auto *Zero = dyn_cast<IntegerLiteral>(written(Do->getCond()));
    return !Zero || !Zero->getValue().isZero();
  }
  if (isa<ForStmt, WhileStmt, CXXForRangeStmt, GotoStmt, IndirectGotoStmt,
          CoroutineBodyStmt, OMPExecutableDirective>(S) ||
      (Depth && declaresCleanup(S)))
    return true;
  // There a program may wait, or a device may fault.
  if (const auto *E = dyn_cast<Expr>(S);
      E && !E->getType().isNull() &&
      (isa<AtomicExpr>(E) || E->getType().isVolatileQualified() ||
       E->getType()->isAtomicType()))
    return true;
  if (isa<ReturnStmt>(S))
    return !Depth;
  if (const auto *Call = dyn_cast<CallExpr>(S);
      Call && returns(Call->getDirectCallee()))
    return false;
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(S);
      Construction && returns(Construction->getConstructor()))
    return false;
  return mayFailItself(S);
}

bool Returning::runsThrough(const Stmt *S) {
  return !S ||
         !anyEvaluated(S, [&](const Stmt *Part) { return mayStop(Part); });
}

void Returning::forEachObstacle(const Stmt *S,
                                llvm::function_ref<void(const Stmt &)> Visit) {
  for (SmallVector<const Stmt *> Left = {S}; !Left.empty();) {
    const Stmt *Part = Left.pop_back_val();
    if (!Part)
      continue;
    if (!isa<Expr, DeclStmt, AsmStmt, OMPExecutableDirective>(Part))
      llvm::append_range(Left, Part->children());
    else if (declaresCleanup(Part) || !runsThrough(Part))
      Visit(*Part);
  }
}

} // namespace gbt
