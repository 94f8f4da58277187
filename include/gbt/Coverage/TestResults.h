// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The counts of one test after another, without matching sources and applying
// waivers anew for each.

#ifndef GBT_COVERAGE_TESTRESULTS_H
#define GBT_COVERAGE_TESTRESULTS_H

#include "gbt/Coverage/Results.h"

namespace gbt {

class TestResults {
public:
  /// \p R must outlive this.
  explicit TestResults(const Results &R);

  /// The obligations of Results::Files, with the counts of \p Test or else with
  /// none. Unless \p IsWhole, there are only the files that the test ran, and
  /// for their other functions only the obligations of the metric Function.
  std::vector<FileResult> filesOf(std::optional<TestIndex> Test, bool IsWhole);

private:
  using Functions = llvm::DenseMap<const FunctionResult *, FunctionResult>;
  Functions functionsOf(TestIndex Test);

  const Results &R;
  /// Parallel to R.Units.Fresh: the function of each probe, and its count,
  /// which is zero between the tests.
  std::vector<std::vector<const FunctionResult *>> Owners;
  std::vector<std::vector<uint64_t>> Probes;
};

} // namespace gbt

#endif // GBT_COVERAGE_TESTRESULTS_H
