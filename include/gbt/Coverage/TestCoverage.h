// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells which of the selected tests met an obligation, started an item or gave
// a decision a vector. Results hold only the sums over all tests.
//
//   const TestCoverage Tests(R);
//   for (const auto &F : R.Functions) {
//     const FunctionTests Of = Tests.of(*F);
//     for (const ObligationResult &O : F->Obligations)
//       for (TestIndex T : Of.thatMet(O))
//         outs() << R.Tests[T].Name;
//   }
//
// Nothing here takes time by the number of tests times that of probes. The
// index is made in one pass over the counts above zero, and an answer takes
// time by the hits of the probes that it rests on.

#ifndef GBT_COVERAGE_TESTCOVERAGE_H
#define GBT_COVERAGE_TESTCOVERAGE_H

#include "gbt/Coverage/Results.h"

namespace gbt {

/// Fails, with the ways to record names, unless one of \p Tests has one.
Error requireNamedTests(ArrayRef<NamedTest> Tests);

class FunctionTests;

/// Its lists are of Results::Tests. Threads may share it.
class TestCoverage {
public:
  /// \p R must outlive this.
  explicit TestCoverage(const Results &R);

  /// \p F is one of Results::Functions. The answer refers to both.
  FunctionTests of(const FunctionResult &F) const;

  /// \p U is one of Results::Units.Fresh. The tests are in order.
  ArrayRef<TestIndex> thatHit(const MatchedUnit &U, ProbeIndex Probe) const;

private:
  /// The tests of probe P are those from Starts[P] up to Starts[P + 1].
  struct UnitIndex {
    std::vector<size_t> Starts;
    std::vector<TestIndex> Tests;
  };

  const Results &R;
  /// Parallel to R.Units.Fresh.
  std::vector<UnitIndex> Units;
};

/// Items are indices into FunctionResult::Items. All builds count.
class FunctionTests {
public:
  TestList thatCounted(ItemIndex Item, Counter C) const;
  TestList thatStarted(ItemIndex Item) const {
    return thatCounted(Item, Counter::Started);
  }

  /// The tests that each meet \p O alone, whatever its status. For a line they
  /// start one of this function's statements on it. Event::Independent has
  /// none, since two tests can meet it together: see ofVectors.
  TestList thatMet(const ObligationResult &O) const;

  /// Parallel to D.Vectors, for one of the function's decisions.
  std::vector<TestList> ofVectors(const DecisionResult &D) const;

private:
  friend class TestCoverage;
  FunctionTests(const TestCoverage &Index, const FunctionResult &F);

  struct Build {
    const FunctionBuild *Of;
    ProbeMap Probes;
    /// From the items of the model to those of the result, and back.
    std::vector<ItemIndex> Merged, Own;
    std::vector<Obligation> Obligations;
  };

  void add(TestList &Tests, const Build &B, ArrayRef<ProbeIndex> Probes) const;
  void addEvidence(TestList &Tests, ItemIndex Item, Metric Of,
                   Event Wants) const;

  const TestCoverage *Index;
  const FunctionResult *F;
  /// Those of a unit that some test has hit.
  std::vector<Build> Builds;
  /// The statements that start on each line.
  llvm::DenseMap<std::pair<const SourceFile *, uint32_t>,
                 SmallVector<ItemIndex, 2>>
      Lines;
};

} // namespace gbt

#endif // GBT_COVERAGE_TESTCOVERAGE_H
