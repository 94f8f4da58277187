// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What all the builds and tests together say about one function.
//
// A header's function is in many units, and a source file in many
// configurations, with items that #if adds or drops. Items are the same if they
// are of the same kind, at the same position, and reached by the same way of
// inclusions and macros.

#ifndef GBT_COVERAGE_FUNCTIONRESULT_H
#define GBT_COVERAGE_FUNCTIONRESULT_H

#include "gbt/Coverage/Metrics.h"
#include "gbt/Coverage/Sources.h"
#include "gbt/Coverage/Waiver.h"
#include "gbt/Model/Counters.h"
#include "gbt/Model/Decision.h"
#include "llvm/ADT/DenseMap.h"

namespace gbt {

/// Its indices refer to FunctionResult::Items.
struct ItemResult {
  /// The item in the first build that has it, for its kind, role and text.
  const Item *Model = nullptr;
  const MatchedUnit *Unit = nullptr;
  /// It precedes this item.
  ItemIndex Parent = NoItem;
  ItemIndex Target = NoItem;
  Range At;
  Counters Counts;
};

enum class Status : uint8_t {
  Uncovered,
  Covered,
  /// Ruled out in every build, and so not in the denominator.
  Constant,
  /// Taken out of the figures by the user, whether it was met or not.
  Excluded,
  /// Not met, for a reason that the user gives. It is in the denominator.
  Justified,
  /// Not met, and proved impossible to meet. It is in the denominator.
  Infeasible,
};

/// Whether an obligation with this status is in Tally::Total.
constexpr bool isCounted(Status S) {
  return S != Status::Constant && S != Status::Excluded;
}

StringRef name(Status S);

/// What the proofs of infeasible obligations have in common.
struct Proof {
  /// The suite.json, as messages name it.
  std::string Path;
  /// The user's preconditions that they need.
  std::vector<std::string> Assumptions;

  auto operator<=>(const Proof &) const = default;
};

/// Its indices refer to FunctionResult::Items.
struct ObligationResult {
  Metric Of = Metric::Function;
  Event Wants = Event::Started;
  bool IsRuledOut = false;
  /// Some build could not record it.
  bool IsUnrecorded = false;
  ItemIndex Item = NoItem;
  /// As in the first build that has it.
  ItemIndex Witness = NoItem;
  /// How often it was met. For Independent, under how many keys; for a line,
  /// the most that one statement started.
  uint64_t Count = 0;
  /// Set if, and only if, the status is Excluded or Justified.
  const Waiver *Waived = nullptr;
  /// Set if, and only if, the status is Infeasible.
  const Proof *Proved = nullptr;

  Status status() const {
    if (Waived)
      return Waived->isJustification() ? Status::Justified : Status::Excluded;
    if (Proved)
      return Status::Infeasible;
    if (Count)
      return Status::Covered;
    return IsRuledOut ? Status::Constant : Status::Uncovered;
  }
};

/// One form of a decision. Builds in which it expands differently, or has other
/// constants, give it several.
struct DecisionResult {
  /// Indices into FunctionResult::Items.
  ItemIndex Root = NoItem;
  std::vector<ItemIndex> Terms;
  /// The decision in the first build that has this form.
  const Function *ModelFunction = nullptr;
  const Decision *Model = nullptr;
  /// The poorest recording of any build.
  Recording Recorded = Recording::Table;
  /// The vectors seen, in order, and how often each was.
  std::vector<Vector> Vectors;
  std::vector<uint64_t> Counts;
  /// For each term, its independence pair, as indices into Vectors.
  std::vector<std::optional<std::pair<size_t, size_t>>> Pairs;

  DecisionTree tree() const { return {*ModelFunction, Model->Root}; }
  /// The vectors that would complete MC/DC; none if they cannot be recorded.
  std::vector<Vector> missingVectors() const;
};

/// The configurations that compiled an obligation with no constant ruling it
/// out, and those that met it alone. An independence pair can span two.
struct Attribution {
  SmallVector<StringRef, 2> CompiledIn, CoveredIn;
};

/// A function as one unit has it.
struct FunctionBuild {
  const MatchedUnit *Unit = nullptr;
  const Function *Model = nullptr;
  /// The counts of all the unit's probes.
  ArrayRef<uint64_t> Probes;
};

struct FunctionResult {
  StringRef Name;
  Range At;
  Use Used = Use::RunTime;
  /// That of the first build.
  const MatchedUnit *Unit = nullptr;
  std::vector<FunctionBuild> Builds;
  /// The configurations that compiled it, in order.
  SmallVector<StringRef, 1> Configs;
  /// The first is the Program, which is placed on the function's name.
  std::vector<ItemResult> Items;
  /// Ordered by item, and by root.
  std::vector<ObligationResult> Obligations;
  std::vector<DecisionResult> Decisions;
  /// Only if there are several Configs; ask attributionOf.
  llvm::DenseMap<uint64_t, Attribution> Attributions{0U};

  /// \p O is one of Obligations, or a copy.
  Attribution attributionOf(const ObligationResult &O) const;
};

/// \p Builds, at least one, are of the same function. Those with the greatest
/// Use decide its items and what is ruled out. The result refers to their
/// models.
FunctionResult mergeBuilds(std::vector<FunctionBuild> Builds);

/// For each item of \p F, another model of the same function, its index in
/// \p Result, or NoItem.
std::vector<ItemIndex>
findItems(const FunctionResult &Result, const Function &F,
          llvm::function_ref<Range(const Place &)> Resolve);

/// The name that \p F has without the Renames of \p U.
std::string writtenName(const Unit &U, const Function &F);

/// Lets the statements of each line speak for it again.
void updateLines(FunctionResult &F);

/// Makes \p Line, an obligation of the metric Line, stand for \p Other too.
/// Returns whether it now refers to the item of \p Other.
bool mergeLine(ObligationResult &Line, const ObligationResult &Other);

} // namespace gbt

#endif // GBT_COVERAGE_FUNCTIONRESULT_H
