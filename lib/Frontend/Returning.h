// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells which code comes to its end whenever it starts, short of a crash: it
// calls only functions whose bodies show that they return. No probe is needed
// on both sides of such code.

#ifndef GBT_LIB_FRONTEND_RETURNING_H
#define GBT_LIB_FRONTEND_RETURNING_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class FunctionDecl;
class Stmt;
} // namespace clang

namespace gbt {

class Returning {
public:
  /// \p S may be null.
  bool runsThrough(const clang::Stmt *S);
  /// Calls \p Visit with each outermost expression and declaration in \p S that
  /// may not run through, or that leaves something to be destroyed.
  void forEachObstacle(const clang::Stmt *S,
                       llvm::function_ref<void(const clang::Stmt &)> Visit);

private:
  bool mayStop(const clang::Stmt *S);
  bool returns(const clang::FunctionDecl *F);

  llvm::DenseMap<const clang::FunctionDecl *, bool> Known;
  unsigned Depth = 0;
};

/// Whether \p S declares something whose end of life may run code.
bool declaresCleanup(const clang::Stmt *S);

} // namespace gbt

#endif // GBT_LIB_FRONTEND_RETURNING_H
