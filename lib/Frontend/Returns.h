// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A `return` counts only once its operand has been evaluated, since that may
// throw or exit. This chooses a way to run a probe at that moment which changes
// neither the value nor the copies, moves and destructions around it.

#ifndef GBT_LIB_FRONTEND_RETURNS_H
#define GBT_LIB_FRONTEND_RETURNS_H

#include "Instantiations.h"
#include "gbt/Frontend/Site.h"

namespace gbt {

/// \p Return is a ReturnStmt or CoreturnStmt written in \p From.
AfterOperand chooseConfirmation(const clang::Stmt &Return,
                                const clang::FunctionDecl &From,
                                const Instantiations &Instances);

/// Whether the operand of \p Return means the same to the right of a comma.
bool survivesComma(const clang::ReturnStmt &Return,
                   const clang::FunctionDecl &From,
                   const Instantiations &Instances);

/// Whether \p Return only calls \p From again, and the optimiser is on. The
/// program may then rely on that call taking no stack.
bool recursesInPlace(const clang::Stmt &Return,
                     const clang::FunctionDecl &From);

} // namespace gbt

#endif // GBT_LIB_FRONTEND_RETURNS_H
