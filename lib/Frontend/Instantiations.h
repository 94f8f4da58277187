// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A template is modelled once, from its definition, and all its instantiations
// share the probes. But what a dependent expression means shows only in them:
// `a && b` may call an overloaded operator, and `N > 1` is a constant. This
// index leads from a node of the definition to its instances.

#ifndef GBT_LIB_FRONTEND_INSTANTIATIONS_H
#define GBT_LIB_FRONTEND_INSTANTIATIONS_H

#include "gbt/Support/LLVM.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"

namespace clang {
class Decl;
class Expr;
class FunctionDecl;
class ReturnStmt;
class Stmt;
} // namespace clang

namespace gbt {

struct ReturnInstance {
  const clang::ReturnStmt *Return;
  const clang::FunctionDecl *From;
};

class Instantiations {
public:
  /// Indexes \p D and the lambdas in it, if it is an instantiation.
  void add(const clang::Decl &D);

  /// The instances of a function, or just itself if it is no template's.
  SmallVector<const clang::FunctionDecl *, 1>
  of(const clang::FunctionDecl &F) const;

  /// The instances of a condition, of a logical or conditional operator, or of
  /// an operand of a logical operator; or just itself if it is not dependent.
  /// They include any conversion to bool.
  SmallVector<const clang::Expr *, 1> of(const clang::Expr *E) const;

  SmallVector<ReturnInstance, 1> of(const clang::ReturnStmt &Return,
                                    const clang::FunctionDecl &From) const;

private:
  using Range = std::pair<clang::SourceLocation, clang::SourceLocation>;

  void addFunction(const clang::FunctionDecl &Instance);
  void addTree(const clang::Stmt *Root, const clang::FunctionDecl *Instance);
  void addNode(const clang::Stmt *S, const clang::FunctionDecl *Instance);
  void addExpression(const clang::Expr *E);

  /// By where the body starts.
  llvm::DenseMap<clang::SourceLocation,
                 SmallVector<const clang::FunctionDecl *, 1>>
      Functions;
  llvm::DenseMap<Range, SmallVector<const clang::Expr *, 1>> Expressions;
  llvm::DenseMap<clang::SourceLocation, SmallVector<ReturnInstance, 1>> Returns;
};

} // namespace gbt

#endif // GBT_LIB_FRONTEND_INSTANTIATIONS_H
