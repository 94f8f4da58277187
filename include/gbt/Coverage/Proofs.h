// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Carries proofs that obligations are infeasible from the generator to reports
// and gates, together with all that they rest on. docs/proofs.md has the rules
// by which a proof applies to a measured build, or is discarded.

#ifndef GBT_COVERAGE_PROOFS_H
#define GBT_COVERAGE_PROOFS_H

#include "gbt/Coverage/Metrics.h"
#include "llvm/Support/JSON.h"

namespace gbt {

/// The greatest "version" of a suite.json from which proofs can be read.
constexpr int64_t SuiteVersion = 1;

struct ProvedObligation {
  /// Index into Unit::Functions.
  uint32_t Function = 0;
  /// One of obligationsOf that function. The proof serves those of other
  /// metrics too that want the same counters of the same item. A line is
  /// infeasible when all its statements are.
  Obligation Proved;
  /// The user's preconditions that the proof needs, as they were written.
  std::vector<std::string> Assumptions;
  /// The other functions whose code it needs, as indices into Unit::Functions.
  std::vector<uint32_t> ReliesOn;
};

/// Returns one element of the list "proofs" of a suite.json. The sources of \p
/// U that no other includes must each compile alone. \p Paths is parallel to
/// U.Sources, and absolute.
llvm::json::Value describeProofs(const Unit &U, ArrayRef<std::string> Paths,
                                 ArrayRef<ProvedObligation> Proofs);

} // namespace gbt

#endif // GBT_COVERAGE_PROOFS_H
