// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An OpenMP directive is a primitive statement, and each region that its
// threads run is a block within it. Loops must keep their canonical form, so
// their headers are left alone.

#include "Lowering.h"
#include "Syntax.h"
#include "clang/AST/StmtOpenMP.h"

namespace gbt {

using namespace clang;

void Lowering::lowerRegion(const Stmt *S, ItemIndex Parent, bool IsLoopBody) {
  // No code may come between directives that are nested directly.
  if (const auto *Inner = dyn_cast<OMPExecutableDirective>(S);
      Inner && !IsLoopBody && !Inner->isStandaloneDirective())
    return lowerDirective(*Inner, Parent);

  if (IsLoopBody)
    JumpTargets.push_back(Result.Model.Items.size());
  else
    Cursor = Tokens.next(Cursor) - 1;
  site(lowerBlock(S, Role::SubExpression, Parent)).IsScope = true;
  if (IsLoopBody)
    JumpTargets.pop_back();
}

void Lowering::lowerDirective(const OMPExecutableDirective &Directive,
                              ItemIndex Index) {
  Result.Model.IsIrregular = true;
  site(Index).MayFail = true;
  const Stmt *Associated = Directive.getRawStmt();
  TokenIndex First = Tokens.next(Cursor), Last = lastTokenOf(Directive);

  if (isOpenMPTargetExecutionDirective(Directive.getDirectiveKind())) {
    omit(First, Last, "an OpenMP target region may run on another device");
  } else if (const auto *Loops = dyn_cast<OMPLoopBasedDirective>(&Directive)) {
    const Stmt *Body = Associated;
    for (unsigned Depth = 0; Depth < Loops->getLoopsNumber(); ++Depth) {
      const Stmt *Loop = Body->IgnoreContainers();
      // A directive such as `tile` or `unroll` can come between.
      while (const auto *Inner = dyn_cast<OMPLoopBasedDirective>(Loop))
        Loop = Inner->getRawStmt();
      const auto *For = dyn_cast<ForStmt>(Loop);
      const auto *Range = dyn_cast<CXXForRangeStmt>(Loop);
      if (!For && !Range)
        return fail("an OpenMP loop nest has code between its loops");
      Cursor = tokenAt(For ? For->getRParenLoc() : Range->getRParenLoc());
      Body = For ? For->getBody() : Range->getBody();
    }
    omit(First, Cursor, "the header of an OpenMP loop must keep its form");
    lowerRegion(Body, Index, /*IsLoopBody=*/true);
  } else if (isa<OMPSectionsDirective, OMPParallelSectionsDirective>(
                 Directive)) {
    Cursor = tokenAt(Associated->getBeginLoc());
    for (const Stmt *Section : Associated->children())
      lowerRegion(Section, Index, /*IsLoopBody=*/false);
  } else if (!isa<OMPAtomicDirective>(Directive)) {
    lowerRegion(Associated, Index, /*IsLoopBody=*/false);
  }
  Cursor = Last;
}

} // namespace gbt
