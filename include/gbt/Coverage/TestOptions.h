// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What .gbt.yaml says to `gbt hints` and `gbt select`.

#ifndef GBT_COVERAGE_TESTOPTIONS_H
#define GBT_COVERAGE_TESTOPTIONS_H

#include "gbt/Support/LLVM.h"
#include <array>
#include <optional>
#include <string>
#include <vector>

namespace gbt {

/// The reasons to prefer a hint, after Schmidberger (2014), section 8.5.5.
enum class Criterion : uint8_t {
  /// Few tests are tangent.
  Specific,
  /// There is a predicate, and it tests no pointer against null.
  Predicate,
  Size,
  /// Its file has many known faults or findings.
  Faults,
  /// The tests that are not selected miss the target as well.
  Unchecked,
  /// Its file changes often.
  Changes,
  /// The user rates its file as risky.
  Risk,
  // The user's ratings of the tangent tests.
  Strength,
  Priority,
  Effort,
};
constexpr unsigned NumCriteria = unsigned(Criterion::Effort) + 1;

StringRef name(Criterion C);

struct Rating {
  /// A name or a glob. That of a file starts at the root, and may be a folder.
  std::string Pattern;
  double Value = 0;
};

struct HintOptions {
  /// 1 where there is none.
  std::array<std::optional<double>, NumCriteria> Weights;
  /// Of files for Faults and Risk, and of tests for the last three criteria.
  /// The last one that matches holds.
  std::array<std::vector<Rating>, NumCriteria> Ratings;
};

struct ImpactOptions {
  /// Files on which no test depends, as in Rating::Pattern.
  std::vector<std::string> Ignored;
  /// No inner test leaves state behind that another one uses.
  bool AreIndependent = false;
};

/// Whether \p Pattern names \p Path or a folder of it, or as a glob matches it.
bool matchesPath(StringRef Pattern, StringRef Path);

} // namespace gbt

#endif // GBT_COVERAGE_TESTOPTIONS_H
