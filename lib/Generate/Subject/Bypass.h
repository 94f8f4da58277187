// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A proof about a class takes its tests' calls for all that can happen to an
// object. A *bypass* is another way to change one, and stands against a proof.

#ifndef GBT_LIB_GENERATE_SUBJECT_BYPASS_H
#define GBT_LIB_GENERATE_SUBJECT_BYPASS_H

#include "Calls.h"

namespace gbt {

/// A public member or a friend of \p Class, or null. \p D has its entry points.
const clang::NamedDecl *findBypass(const Draft &D,
                                   const clang::CXXRecordDecl &Class,
                                   bool IsBase = false);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_BYPASS_H
