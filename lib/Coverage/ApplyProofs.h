// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides which stored proofs hold for the measured builds, as docs/proofs.md
// describes it.

#ifndef GBT_LIB_COVERAGE_APPLYPROOFS_H
#define GBT_LIB_COVERAGE_APPLYPROOFS_H

#include "ProofFile.h"
#include "gbt/Coverage/Results.h"

namespace gbt {

/// Sets ObligationResult::Proved in R.Functions, fills R.Proofs, and adds the
/// caveats about proofs. Call it after applyWaivers.
void applyProofs(Results &R, ArrayRef<StoredUnit> Stored,
                 const SourceOptions &Options, Selector &Select,
                 const Lexer &Lex);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_APPLYPROOFS_H
