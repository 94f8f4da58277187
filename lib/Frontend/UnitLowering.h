// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the functions that the user wrote in a translation unit, lowers each,
// and notes the code that belongs to none.

#ifndef GBT_LIB_FRONTEND_UNITLOWERING_H
#define GBT_LIB_FRONTEND_UNITLOWERING_H

#include "Lowering.h"
#include "gbt/Frontend/Parse.h"

namespace gbt {

/// Adds to \p Result, which has its sources already. \p Definitions are the
/// unit's top-level declarations and its instantiations.
void lowerUnit(const UnitContext &Context, const FileFilter &IsMeasured,
               ArrayRef<const clang::Decl *> Definitions, LoweredUnit &Result);

} // namespace gbt

#endif // GBT_LIB_FRONTEND_UNITLOWERING_H
