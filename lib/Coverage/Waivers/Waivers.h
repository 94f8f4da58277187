// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Applies the user's exclusions and justifications to results, as
// docs/exclusions.md describes them. Start reading at applyWaivers.

#ifndef GBT_LIB_COVERAGE_WAIVERS_WAIVERS_H
#define GBT_LIB_COVERAGE_WAIVERS_WAIVERS_H

#include "Outline.h"

namespace gbt {

/// Sets ObligationResult::Waived in R.Functions, fills R.Waivers, and adds a
/// caveat for each waiver that is flagged.
void applyWaivers(Results &R, const WaiverOptions &Options, Selector &Select,
                  const Lexer &Lex);

/// Sets VariantResult::Waived in R.Files, once applyWaivers has run.
void excludeVariants(Results &R, const WaiverOptions &Options);

/// What the steps of applyWaivers share.
struct Waiving {
  Results &R;
  const WaiverOptions &Options;
  Outline Code;
  /// The selected sources that some instrumented build compiled.
  std::vector<const SourceFile *> Files;

  Waiver &add(Waiver W) {
    return *R.Waivers.emplace_back(std::make_unique<Waiver>(std::move(W)));
  }
};

/// Each leaves alone the obligations that already have a waiver.
void applyExclusions(Waiving &W);
void applyJustifications(Waiving &W, const Lexer &Lex);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_WAIVERS_WAIVERS_H
