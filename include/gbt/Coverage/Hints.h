// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Suggests new tests, after Schmidberger (2014), chapter 8. A *target* is what
// no test has done although some reached the item around it. Those are its
// *tangent* tests: change the input of one until the predicate flips.
//
//   if (n > 100)      target: the then block; predicate: `n > 100`, wanted
//   true;
//     return -1;      tangent: the tests that started the `if`

#ifndef GBT_COVERAGE_HINTS_H
#define GBT_COVERAGE_HINTS_H

#include "gbt/Coverage/Results.h"
#include "gbt/Coverage/TestOptions.h"

namespace gbt {

enum class HintKind : uint8_t {
  Then,
  Else,
  LoopBody,
  /// The right one of `&&` or `||`.
  Operand,
  Catch,
  /// Also a default.
  Case,
  /// The first after one that never completes.
  Statement,
  /// Of `?:`.
  Arm,
  /// It never decides with one of its values.
  Term,
  /// A term decides with both values, and still has no independence pair.
  Pair,
  /// A number of iterations.
  Loop,
  /// It is never called, and so has no tangent tests and no score.
  Function,
};

struct HintKindInfo {
  StringRef Name;
  HintKind Id;
};
/// In the order of the enumeration.
ArrayRef<HintKindInfo> allHintKinds();

/// What the value of a predicate can come from.
struct Dependences {
  std::set<StringRef> Parameters, Globals, Members;
  /// Those in the function's file come first. For a global they can be
  /// anywhere.
  std::vector<Range> Assignments;
};

struct Hint {
  HintKind Is = HintKind::Then;
  const FunctionResult *Function = nullptr;
  /// What a new test would meet.
  const ObligationResult *Lacks = nullptr;
  /// The item that the tangent tests have started.
  ItemIndex Dominator = NoItem;
  /// The boolean expression to change, and the own value that it should have.
  ItemIndex Predicate = NoItem;
  std::optional<bool> Value;
  /// In place of that: the selector of a switch, the clause of a handler, or
  /// the statement that never completes. And the labels of a case.
  Range Subject, Labels;
  /// The statements in the target.
  uint32_t Size = 0;
  TestList Tangent;
  bool TestsForNull = false;
  Dependences DependsOn;
  /// From 0 to 1, for each criterion that there is data for.
  std::array<std::optional<double>, NumCriteria> Scores;
  double Score = 0;

  /// Where the target is.
  const Range &at() const { return Function->Items[Lacks->Item].At; }
};

/// Those of \p Kinds, or if it is empty of all, in source order.
std::vector<Hint> findHints(const Results &R, ArrayRef<HintKind> Kinds);

/// Scores \p Hints and puts the best first, by \p Only if that is set. If \p R
/// is of some tests, \p OfAllTests are the results of all; otherwise null.
void rankHints(std::vector<Hint> &Hints, const Results &R,
               const Results *OfAllTests, const HintOptions &Options,
               std::optional<Criterion> Only);

} // namespace gbt

#endif // GBT_COVERAGE_HINTS_H
