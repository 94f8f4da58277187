// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Guesses what a C declaration leaves unsaid about a pointer: which integer
// counts its elements, and what a `void *` points to.

#ifndef GBT_LIB_GENERATE_SUBJECT_LENGTHS_H
#define GBT_LIB_GENERATE_SUBJECT_LENGTHS_H

#include "Declarations.h"

namespace gbt {

/// A field or a parameter.
struct Sibling {
  std::string Name;
  clang::QualType Type;
  const clang::ParmVarDecl *Declared = nullptr;
};

/// For each of \p Siblings, its Member::Length. \p Body is null unless they are
/// the parameters of a definition.
std::vector<uint32_t> findLengths(const clang::ASTContext &AST,
                                  ArrayRef<Sibling> Siblings,
                                  const clang::Stmt *Body);

/// What the function takes \p Parameter to point to, or null.
clang::QualType meantElement(const clang::ParmVarDecl &Parameter);

/// The words of \p Name in lower case: "bufLen2" and "buf_len" give buf, len.
SmallVector<std::string, 4> wordsOfName(StringRef Name);

/// Whether a word of \p Name is among \p Words, which spaces separate.
bool hasWord(StringRef Name, StringRef Words);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_LENGTHS_H
