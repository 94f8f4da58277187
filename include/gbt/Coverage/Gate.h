// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides whether results are good enough.

#ifndef GBT_COVERAGE_GATE_H
#define GBT_COVERAGE_GATE_H

#include "gbt/Coverage/Baseline.h"
#include "gbt/Coverage/Threshold.h"
#include "gbt/Model/Equations.h"

namespace gbt {

/// Caveats that a gate can refuse or tolerate, under the user's name for them.
struct Finding {
  StringRef Name;
  /// As in "Pass despite ...".
  StringRef Description;
  SmallVector<Caveat::Kind, 2> Kinds;
  /// When it fails a gate that has no word on it.
  enum class Fails : uint8_t { Always, InChanges, Never } ByDefault;
};

ArrayRef<Finding> allFindings();

struct Gate {
  std::vector<Threshold> Thresholds;
  /// If set, the counts must satisfy the conservation equations.
  std::optional<AbruptEnds> Conservation;
  /// For each finding that the user has a word on, whether it fails the gate.
  std::map<const Finding *, bool> Refuses;

  bool demandsNothing() const;
  bool refuses(Caveat::Kind K, const Results &R) const;
};

struct Shortfall {
  /// Null if it is about the sum of the files.
  const FileResult *File = nullptr;
  Tally Reached;
  /// How many more obligations must be covered.
  uint64_t Lacking = 0;
};

struct ThresholdVerdict {
  Threshold Demanded;
  /// Those in its scope, and their sum.
  std::vector<const FileResult *> Files;
  Tally Reached;
  std::vector<Shortfall> Shortfalls;
  /// Its path matches no measured file, changed or not.
  bool IsInVain = false;

  bool passes() const { return Shortfalls.empty() && !IsInVain; }
};

struct PlacedViolation {
  Range At;
  Violation Broken;
};

struct ConservationVerdict {
  /// Functions, counted once for each unit that holds them. The equations do
  /// not apply to irregular ones, nor under CountMode::Hit.
  uint64_t Checked = 0, Skipped = 0;
  std::vector<PlacedViolation> Violations;
};

/// The thresholds that hold for each configuration, in one of them.
struct ConfigVerdict {
  std::string Name;
  /// Null if it has no results, and then Failure says why.
  std::unique_ptr<Results> Alone;
  std::string Failure;
  std::vector<ThresholdVerdict> Thresholds;

  bool passes() const;
};

struct GateVerdict {
  std::vector<ThresholdVerdict> Thresholds;
  /// For the caller to fill in, since each needs results of its own.
  std::vector<ConfigVerdict> Configs;
  std::optional<ConservationVerdict> Conservation;
  /// For the caller to fill in, since it compares all of the results.
  std::optional<BaselineVerdict> Baseline;
  /// How many caveats there are of each kind.
  std::map<Caveat::Kind, uint64_t> Refused, Tolerated;

  bool passes() const;
};

GateVerdict judge(const Results &R, const Gate &G);

/// The configurations that \p G judges one by one: all that hold a selected
/// source, even if their data is stale.
std::set<StringRef> configsToJudge(const Results &R, const Gate &G);

/// \p Alone are the results of just the configuration \p Name.
ConfigVerdict judgeConfig(StringRef Name, Expected<Results> Alone,
                          const Gate &G);

} // namespace gbt

#endif // GBT_COVERAGE_GATE_H
