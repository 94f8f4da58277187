// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The coverage of the selected sources: what every report and gate is made
// from. Start reading at computeResults.

#ifndef GBT_COVERAGE_RESULTS_H
#define GBT_COVERAGE_RESULTS_H

#include "gbt/Conditions/Family.h"
#include "gbt/Coverage/FunctionResult.h"
#include "gbt/Coverage/Selection.h"
#include <set>

namespace gbt {

struct Tally {
  uint64_t Covered = 0;
  /// Without the constant and the excluded obligations.
  uint64_t Total = 0;
  uint64_t Constant = 0;
  uint64_t Excluded = 0;
  /// These are in Total, and not in Covered.
  uint64_t Justified = 0, Infeasible = 0;

  /// What counts towards a gate.
  uint64_t met() const { return Covered + Justified + Infeasible; }
  bool operator==(const Tally &) const = default;
};

class Totals {
public:
  const Tally &operator[](Metric M) const { return Tallies[unsigned(M)]; }
  void add(Metric M, Status S);
  void add(const ObligationResult &O) { add(O.Of, O.status()); }

private:
  std::array<Tally, NumMetrics> Tallies;
};

struct FileObligation : ObligationResult {
  const FunctionResult *Function = nullptr;

  const ItemResult &item() const { return Function->Items[Item]; }
};

struct FileFunction {
  const FunctionResult *Result = nullptr;
  /// Of its obligations in all the selected files.
  Totals Figures;
};

/// An obligation of the metric `variant`: some build has to compile an #if arm,
/// or a branch that a macro chooses, as in `if (ENABLE_X)`.
struct VariantResult {
  /// An arm starts at its directive.
  Range At;
  /// Where Variants.h finds its conditions.
  ArmIndex Arm = NoArm;
  std::set<StringRef> CompiledIn;
  bool IsBranch = false;
  /// Set for a branch, and for an arm within one: what that asks of the macros.
  std::optional<Condition> Guard;
  /// The function around it, if any.
  const FunctionResult *Function = nullptr;
  /// An exclusion, if any.
  const Waiver *Waived = nullptr;

  Status status() const {
    if (Waived)
      return Status::Excluded;
    return CompiledIn.empty() ? Status::Uncovered : Status::Covered;
  }
};

struct FileResult {
  const SourceFile *File = nullptr;
  /// Those whose names are written here, in source order.
  std::vector<FileFunction> Functions;
  /// Those whose items are written here, in source order. An #include within a
  /// function puts its items in another file than its name.
  std::vector<FileObligation> Obligations;
  /// In source order.
  std::vector<VariantResult> Variants;
  Totals Figures;

  /// If not, it has only variants, and no other metric has a word on it.
  bool hasItems() const { return !Functions.empty() || !Obligations.empty(); }
};

/// A selected source that has no figures.
struct BareFile {
  enum class Kind : uint8_t {
    /// It holds no function, so there is nothing to measure.
    NoCode,
    /// It holds code that no instrumented build compiled, and has a caveat.
    Unmeasured,
  };

  const FileName *Name = nullptr;
  Kind Is = Kind::NoCode;
};

/// Something that the figures lack, or that casts doubt on them.
struct Caveat {
  enum class Kind : uint8_t {
    /// A data file cannot be read.
    Damaged,
    /// A source has changed, so data was ignored.
    Changed,
    /// All the units of a configuration that hold a source are stale, or it
    /// cannot be read.
    LeftOut,
    /// A unit was compiled without probes.
    Uninstrumented,
    /// A construct cannot take a probe.
    Omitted,
    /// Obligations are uncovered, and their decision cannot record them.
    NoVectors,
    /// No instrumented build compiled the code of a source.
    Unmeasured,
    /// An #if of a source has changed since a build, whose data still counts.
    OtherTests,
    /// A marker is unbalanced or malformed, and has no effect.
    Marker,
    /// A justification is flagged.
    Justification,
    /// Proofs are about other code, or another target.
    Discarded,
    /// A test met an obligation whose proof rests on assumptions.
    Assumption,
    /// A test met an obligation whose proof rests on none.
    Contradiction,
  };

  Kind Is = Kind::Damaged;
  std::string Path;
  /// Zero if it concerns the whole file.
  Position At;
  std::string Message;

  auto operator<=>(const Caveat &Other) const {
    return std::tie(Is, Path, At.Line, At.Column, Message) <=>
           std::tie(Other.Is, Other.Path, Other.At.Line, Other.At.Column,
                    Other.Message);
  }
};

StringRef name(Caveat::Kind K);

/// Whether \p C says that a test did what was proved impossible.
inline bool isRefutation(const Caveat &C) {
  return C.Is == Caveat::Kind::Assumption ||
         C.Is == Caveat::Kind::Contradiction;
}

/// The caveats for Session::Damaged, which matter even where there are no
/// results.
std::set<Caveat> damageOf(const Session &S);

/// The revision that results are narrowed to the changes since.
struct BaseRevision {
  /// As the user wrote it.
  std::string Name;
  /// Its merge base with HEAD.
  std::string Commit;
  /// Those of Results::Files before narrowing.
  std::vector<const FileName *> AllFiles;
};

/// Refers to the session that it was made from.
struct Results {
  /// Those that hold selected code, ordered by path.
  std::vector<FileResult> Files;
  /// The other selected sources under the root, ordered by path. Those whose
  /// data is stale or lacks probes have only a caveat. See BareFiles.h.
  std::vector<BareFile> BareFiles;
  Totals Figures;
  std::set<Caveat> Caveats;
  /// Every justification of selected code, flagged or not, and the exclusions
  /// that apply to something. Ordered by where they are written.
  std::vector<std::unique_ptr<Waiver>> Waivers;
  /// What ObligationResult::Proved points to.
  std::set<Proof> Proofs;
  /// The selected names that there is data for.
  std::set<StringRef> Configs;
  /// The selected tests, ordered by name. Those whose data is all stale are
  /// left out. TestCoverage.h tells what each has hit.
  std::vector<NamedTest> Tests;
  /// Some unit has CountMode::Hit, so counts are lower bounds.
  bool IsHitOnly = false;
  /// Set by narrowToChanges.
  std::optional<BaseRevision> Since;

  MatchedUnits Units;
  /// Parallel to Units.Fresh: the counts of its probes in the selected tests.
  std::vector<std::vector<uint64_t>> Probes;
  /// Owns what Files points to.
  std::vector<std::unique_ptr<FunctionResult>> Functions;

  auto testNames() const {
    return llvm::map_range(Tests, [](const NamedTest &T) { return T.Name; });
  }
  size_t numNamedTests() const {
    return Tests.size() - (!Tests.empty() && Tests.front().Name.empty());
  }
};

/// Matches the selected units to their sources, and merges their counts. Where
/// no figure would mean anything, because nothing ran, nothing is selected or
/// all is stale, it fails with the likely cause.
Expected<Results> computeResults(const Session &S, const Selection &Chosen,
                                 const Lexer &Lex);

} // namespace gbt

#endif // GBT_COVERAGE_RESULTS_H
