// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides which features make a difference to some code, and which values each
// can have.

#ifndef GBT_LIB_GENERATE_FAMILY_DIMENSIONS_H
#define GBT_LIB_GENERATE_FAMILY_DIMENSIONS_H

#include "Outline.h"
#include "gbt/Features/ProductSpace.h"
#include "gbt/Generate/Family.h"

namespace gbt::family {

/// What the macro for a variable starts with, and the one by which a test file
/// remembers a feature that the sources change.
inline constexpr llvm::StringLiteral MacroPrefix = "GBT_";

/// The valid products are those that the model allows. It is an error if there
/// are none, or if the code knows no feature.
Expected<ProductSpace> spaceOf(const Outline &Code,
                               const FamilyOptions &Options,
                               llvm::function_ref<void(const Twine &)> Warn);

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_DIMENSIONS_H
