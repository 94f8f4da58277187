// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Describes Clang's types in a draft, with all the types that they lead to.

#ifndef GBT_LIB_GENERATE_SUBJECT_TYPES_H
#define GBT_LIB_GENERATE_SUBJECT_TYPES_H

#include "Draft.h"

namespace gbt {

Type::Kind kindOf(const Draft &D, clang::QualType T);

TypeIndex addType(Draft &D, clang::QualType T);

/// What a thunk takes for a parameter of the type \p T: that type, or a
/// reference to it.
clang::QualType passedAs(const Draft &D, clang::QualType T);

/// \p T is as passedAs gives it. \p Declared may be null.
TypeIndex addParameterType(Draft &D, clang::QualType T,
                           const clang::ParmVarDecl *Declared);

/// Whether a test can write any value of \p T without calling a constructor.
bool isData(const Draft &D, clang::QualType T);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_TYPES_H
