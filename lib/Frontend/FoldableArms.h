// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the conditionals of which Clang would run both arms:
//
//   constexpr int f(int);
//   return n ? f(1) : g(2);
//
// It takes a constexpr call with constant arguments to have no effect, probes
// or not, and so it chooses between the two results without a branch, even at
// -O0. The function in the other arm would then seem covered.

#ifndef GBT_LIB_FRONTEND_FOLDABLEARMS_H
#define GBT_LIB_FRONTEND_FOLDABLEARMS_H

#include "Lowering.h"

namespace gbt {

/// Whether that is so for some instance of \p Conditional.
bool hasFoldableArms(const clang::Expr &Conditional,
                     const Instantiations &Instances,
                     const clang::ASTContext &AST);

/// A scalar that has a value only within a call of \p F, if it has one.
std::string findArgument(const clang::FunctionDecl &F);

/// Adds to \p Found those in \p Code, which is not lowered to items.
/// \p Argument is as in FoldableArm.
void findFoldableArms(const clang::Stmt &Code, StringRef Argument,
                      const UnitContext &Unit, std::vector<FoldableArm> &Found);

} // namespace gbt

#endif // GBT_LIB_FRONTEND_FOLDABLEARMS_H
