// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From all that a campaign has kept to the tests that are written down: each as
// simple as it can be made, and none that the goals could do without.

#ifndef GBT_LIB_GENERATE_ASSEMBLY_H
#define GBT_LIB_GENERATE_ASSEMBLY_H

#include "Search/Corpus.h"
#include "Search/Examine.h"
#include "Workbench.h"

namespace gbt {

struct Assembly {
  /// In the order of their entry points.
  std::vector<Examined> Tests;
  /// One for each kind of fault on each line, in the order of the source.
  std::vector<Examined> Findings;
};

/// Once the workers are called off, tests are taken as they are.
Assembly assemble(const Workbench &Bench, const Corpus &Kept);

/// The markers that \p Tests reach.
llvm::BitVector markersOf(const Workbench &Bench, ArrayRef<Examined> Tests);

/// The entry point that \p T is a test of.
inline CallableIndex entryOf(const Test &T) {
  return T.Steps[T.Steps.size() - 1 - T.NumClosingSteps].Callee;
}

} // namespace gbt

#endif // GBT_LIB_GENERATE_ASSEMBLY_H
