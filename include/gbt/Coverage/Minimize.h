// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds few tests that cover as much as all do: a greedy set cover, from which
// it then drops each test that the others have made needless.
//
// MC/DC is no set cover, since two tests can meet an obligation that neither
// meets alone. So the greedy step is asked for the vectors of one pair for each
// term, and whether a test is needless is judged by all the pairs that remain.

#ifndef GBT_COVERAGE_MINIMIZE_H
#define GBT_COVERAGE_MINIMIZE_H

#include "gbt/Coverage/Results.h"

namespace gbt {

/// Its numbers count obligations.
struct RankedTest {
  TestIndex Test = 0;
  /// It is in the minimal suite.
  bool IsKept = false;
  /// What it meets alone.
  uint64_t Covers = 0;
  /// What it adds to the tests before it.
  uint64_t Adds = 0;
  /// What the whole suite would lose without it.
  uint64_t Exclusive = 0;
};

class SuiteCoverage {
public:
  /// \p R must outlive this.
  SuiteCoverage(const Results &R, ArrayRef<Metric> Metrics);

  /// Those that can be run by name. Each counts with what its program does
  /// outside its inner tests.
  ArrayRef<TestIndex> tests() const { return Runnable; }

  /// The obligations that those tests meet, if only as one half of a pair.
  uint64_t numMet() const { return NumMet; }
  /// Those that they do not meet without the runs that have no name.
  uint64_t numNeedingOthers() const { return NumCovered - NumMet + NumHelped; }

  /// All of tests(): the minimal suite in the order of what each adds, and then
  /// the others by what each covers.
  std::vector<RankedTest> rank() const;

  /// For each of tests(), the share of what \p Test does that it does too.
  /// Vectors stand in for MC/DC here.
  std::vector<double> overlapOf(TestIndex Test) const;

private:
  /// The obligations and vectors that have the same tests.
  struct Group {
    TestList Tests;
    /// A run without a name has them too, whichever tests are kept.
    bool IsUnnamed = false;
    uint64_t NumObligations = 0, NumVectors = 0;
    /// How many of the vectors the greedy step has to get.
    uint64_t NumWanted = 0;
    std::vector<uint32_t> Decisions;
  };
  /// One form of a decision, with the group of each vector.
  struct Form {
    const DecisionResult *Result;
    DecisionTree Tree;
    std::vector<uint32_t> Groups;
  };
  struct PairedDecision {
    std::vector<Form> Forms;
    /// The terms whose pairs count: those that the tests have a pair for, and
    /// those for which it takes a test and a run without a name.
    SmallVector<ItemIndex, 2> Terms, Helped;
  };
  class Builder;
  class Subset;

  std::vector<TestIndex> chooseGreedily(ArrayRef<TestIndex> Among) const;

  TestList Runnable;
  std::vector<Group> Groups;
  std::vector<PairedDecision> Decisions;
  /// Parallel to Results::Tests.
  std::vector<std::vector<uint32_t>> GroupsOf;
  uint64_t NumCovered = 0, NumMet = 0, NumHelped = 0;
};

/// Some state that a dropped inner test shares with a kept one, as in
/// "'count'". Without the first, the second may then cover less.
std::optional<std::string> stateOfDropped(const Session &S, const Results &R,
                                          ArrayRef<RankedTest> Ranked);

} // namespace gbt

#endif // GBT_COVERAGE_MINIMIZE_H
