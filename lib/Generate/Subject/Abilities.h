// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What code outside a class may do with its objects. Clang works these things
// out on demand, so asking may instantiate templates and declare members.

#ifndef GBT_LIB_GENERATE_SUBJECT_ABILITIES_H
#define GBT_LIB_GENERATE_SUBJECT_ABILITIES_H

#include "Declarations.h"

namespace gbt {

bool isComplete(const Declarations &Unit, clang::QualType T);

/// Those that are not deleted, implicit ones included.
SmallVector<const clang::CXXConstructorDecl *>
constructorsOf(const Declarations &Unit, const clang::CXXRecordDecl &Class);

bool canCopy(const Declarations &Unit, clang::QualType T);
bool canDestroy(const Declarations &Unit, clang::QualType T);
bool canMakeByDefault(const Declarations &Unit, clang::QualType T);

/// Null if it is `auto`, and cannot be deduced.
clang::QualType resultOf(const Declarations &Unit,
                         const clang::FunctionDecl &F);

/// Whether the declaration of \p F forbids null for this parameter.
bool refusesNull(const clang::FunctionDecl &F, unsigned Position);

/// The typedef \p Name of the class \p T, or null.
clang::QualType memberType(const Declarations &Unit, clang::QualType T,
                           StringRef Name);

/// The name of the class \p T if it is of the standard library; or empty.
StringRef standardName(clang::QualType T);

/// The first template argument of the class \p T if that is a type; or null.
clang::QualType firstArgument(clang::QualType T);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_ABILITIES_H
