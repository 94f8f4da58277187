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

class Assembly {
public:
  Assembly(const Workbench &Bench, const Corpus &Kept)
      : Bench(&Bench), Kept(&Kept), Tried(Bench.S.NumMarkers) {}

  /// Adds tests for the goals that the corpus meets and these do not, and drops
  /// the redundant ones. Once the workers are called off, it takes tests much
  /// as they are. Returns whether it has added any.
  bool complete();
  /// Takes out the test \p Index, for good.
  void reject(size_t Index, const std::string &Cause);

  /// In the order of their entry points.
  ArrayRef<Examined> tests() const { return Tests; }
  /// Why a test that passed one of \p Markers was rejected; or empty.
  StringRef causeOfLoss(ArrayRef<uint32_t> Markers) const;

private:
  const Workbench *Bench;
  const Corpus *Kept;
  std::vector<Examined> Tests;
  /// The markers for which a test has been picked.
  llvm::BitVector Tried;
  bool HasRequested = false;
  std::map<uint32_t, std::string> Causes;
};

/// One for each kind of fault on each line, in the order of the source.
std::vector<Examined> assembleFindings(const Workbench &Bench,
                                       const Corpus &Kept);

/// The calls that only prepare have tests of their own, so what they make need
/// not be checked.
void forgetPreparations(const Catalog &Menu, Examined &Seen);

/// The markers that \p Tests reach.
llvm::BitVector markersOf(const Workbench &Bench, ArrayRef<Examined> Tests);

/// The entry point that \p T is a test of.
inline CallableIndex entryOf(const Test &T) {
  return T.Steps[T.Steps.size() - 1 - T.NumClosingSteps].Callee;
}

} // namespace gbt

#endif // GBT_LIB_GENERATE_ASSEMBLY_H
