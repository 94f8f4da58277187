// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides whether results are good enough.

#ifndef GBT_COVERAGE_GATE_H
#define GBT_COVERAGE_GATE_H

#include "gbt/Coverage/Results.h"
#include "gbt/Model/Equations.h"

namespace gbt {

/// The least share of a metric's obligations that must be covered.
struct Threshold {
  Metric Of = Metric::Function;
  /// In millionths of a percent, so that comparing is exact.
  uint32_t Share = 0;

  /// How many of \p Total obligations that is. None of none is enough.
  uint64_t required(uint64_t Total) const;
  /// As in "99.5%".
  std::string percent() const;
};

/// Reads METRIC=PERCENT.
Expected<Threshold> parseThreshold(StringRef Text);

struct Gate {
  std::vector<Threshold> Thresholds;
  /// If set, the counts must satisfy the conservation equations.
  std::optional<AbruptEnds> Conservation;
  /// The kinds of caveat that fail it.
  std::set<Caveat::Kind> Refuses = {Caveat::Kind::Damaged,
                                    Caveat::Kind::Uninstrumented};
};

struct ThresholdVerdict {
  Threshold Demanded;
  Tally Reached;
  /// How many more obligations must be covered; zero if it passes.
  uint64_t Lacking = 0;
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

struct Verdict {
  std::vector<ThresholdVerdict> Thresholds;
  std::optional<ConservationVerdict> Conservation;
  /// How many caveats there are of each kind.
  std::map<Caveat::Kind, uint64_t> Refused, Tolerated;

  bool passes() const;
};

Verdict judge(const Results &R, const Gate &G);

} // namespace gbt

#endif // GBT_COVERAGE_GATE_H
