// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the sources that the figures say nothing about. A file that no test
// build compiles leaves no data, and would make the totals look better than
// they are.

#ifndef GBT_COVERAGE_BAREFILES_H
#define GBT_COVERAGE_BAREFILES_H

#include "gbt/Coverage/Results.h"

namespace gbt {

/// Whether \p File seems to define a function, in any arm of its #ifs. It goes
/// by the tokens alone, since nobody knows how to compile the file.
bool seemsToHoldCode(const LexedFile &File);

/// Searches the root, fills in R.BareFiles, and adds a caveat for each that
/// holds code. \p R was computed with \p Chosen.
Error findBareFiles(Results &R, const Selection &Chosen, const Lexer &Lex);

/// Whether the root holds the measured sources. A session file needs no tree,
/// but without one nothing is known of the sources that it lacks.
bool hasTree(const Results &R);

} // namespace gbt

#endif // GBT_COVERAGE_BAREFILES_H
