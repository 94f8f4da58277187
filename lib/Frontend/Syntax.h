// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Questions about Clang's statements and expressions that need no context.

#ifndef GBT_LIB_FRONTEND_SYNTAX_H
#define GBT_LIB_FRONTEND_SYNTAX_H

#include "gbt/Frontend/Recursion.h"
#include "gbt/Support/LLVM.h"
#include <optional>

namespace clang {
class ASTContext;
class Expr;
class FunctionDecl;
class QualType;
class SourceManager;
class Stmt;
} // namespace clang

namespace gbt {

/// \p E without the parentheses and implicit nodes around it.
const clang::Expr *written(const clang::Expr *E);

/// The body of \p F without what a coroutine adds, or null if it has none.
const clang::Stmt *writtenBody(const clang::FunctionDecl &F);

/// The array sizes that are written in \p Type and computed at run time.
SmallVector<const clang::Expr *, 1> variableSizes(clang::QualType Type);

/// The parts of \p S that are written in it and run when it does, in source
/// order. That leaves out unevaluated and constant operands, default arguments
/// and the bodies of lambdas.
SmallVector<const clang::Stmt *, 4> evaluatedChildren(const clang::Stmt *S);

/// Whether \p Matches holds for \p S or, recursively, an evaluated child.
bool anyEvaluated(const clang::Stmt *S,
                  llvm::function_ref<bool(const clang::Stmt *)> Matches);

/// Whether this very node may fail to give control back: by an exception,
/// longjmp, exit or a jump. Crashes do not count.
bool mayFailItself(const clang::Stmt *S);
inline bool mayFail(const clang::Stmt *S) {
  return anyEvaluated(S, mayFailItself);
}

/// Whether \p S holds a co_await or co_yield.
bool suspends(const clang::Stmt *S);

/// Whether \p S is a call of a function that is declared not to return.
bool neverReturns(const clang::Stmt *S);

/// Whether \p S is a call of setjmp or its like.
bool returnsTwice(const clang::Stmt *S);

/// The truth value of \p E if it is the same in every run. \p IsManifest says
/// that the language evaluates it at compile time.
std::optional<bool> constantTruth(const clang::Expr *E,
                                  const clang::ASTContext &Context,
                                  bool IsManifest = false);

/// Whether \p S is a statement that a system header's macro makes all by
/// itself, so that it counts as one primitive, as a call would.
bool isOpaque(const clang::Stmt *S, const clang::SourceManager &SM);

bool isOptimised(const clang::ASTContext &AST);

} // namespace gbt

#endif // GBT_LIB_FRONTEND_SYNTAX_H
