// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Narrows results to the code that has changed since a git revision, so that
// every report and gate can speak of a pull request instead of the project.
//
// An edited line brings in all the obligations that it bears on:
//
//      if (a &&       both branches, and all that concerns `a` and `b`
//   +      b)
//        f();         not this statement, which is as it was

#ifndef GBT_COVERAGE_CHANGES_H
#define GBT_COVERAGE_CHANGES_H

#include "gbt/Coverage/Results.h"

namespace gbt {

/// Keeps of \p R what differs from the merge base of \p Name and HEAD, and sets
/// R.Since. Call findBareFiles first, or they go unnoticed.
Error narrowToChanges(Results &R, StringRef Name, const Lexer &Lex);

} // namespace gbt

#endif // GBT_COVERAGE_CHANGES_H
