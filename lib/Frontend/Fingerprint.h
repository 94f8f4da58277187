// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Records what a unit's code means, so that a proof about one build can be
// carried to another. Equal code gets equal hashes whichever compiler Clang
// imitates, and whether it is the main file or included by a test.
//
// Source::ExpandedHash takes in:
//   - the file's expanded tokens, with each Rename undone, and with the limits
//     that the compiler defines, such as __DBL_MAX__, by their names;
//   - the values and sizes behind the names of system headers that it uses;
//   - its pragmas, where its #includes stand, and how its records are packed.
// It leaves out __FILE__, __LINE__ and stringified text where they are handed
// whole to a function that returns nothing or is variadic, as in `assert`.

#ifndef GBT_LIB_FRONTEND_FINGERPRINT_H
#define GBT_LIB_FRONTEND_FINGERPRINT_H

#include "SourceTable.h"
#include "TokenLog.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace gbt {

/// Sets Renames, and what the Sources of \p Model lack. Tells \p Tokens which
/// of them are renamed, so call it before any item is placed.
void fingerprintSources(clang::CompilerInstance &CI, TokenLog &Tokens,
                        const SourceTable &Sources, Unit &Model);

std::vector<Trait> describeTraits(const clang::CompilerInstance &CI);

/// For Function::Instances.
std::vector<uint64_t>
hashInstances(ArrayRef<const clang::FunctionDecl *> Instances);

} // namespace gbt

#endif // GBT_LIB_FRONTEND_FINGERPRINT_H
