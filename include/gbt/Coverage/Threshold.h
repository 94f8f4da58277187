// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How much coverage is demanded, and of which files.

#ifndef GBT_COVERAGE_THRESHOLD_H
#define GBT_COVERAGE_THRESHOLD_H

#include "gbt/Coverage/Metrics.h"
#include "gbt/Coverage/SourceFile.h"

namespace gbt {

/// The files that a threshold is about.
struct FileScope {
  /// A file, a folder, or a glob for either. Empty for all the files.
  std::string Path;
  /// Absolute: where a relative Path starts. Empty for the root.
  std::string Folder;
  /// Each file has to reach the threshold, and not just their sum.
  bool IsPerFile = false;
  /// Each configuration has to reach it, and not just their union.
  bool IsPerConfig = false;

  bool holds(const FileName &File, StringRef Root) const;
};

/// The least share of a metric's obligations that must be met.
struct Threshold {
  Metric Of = Metric::Function;
  /// In millionths of a percent, so that comparing is exact.
  uint32_t Share = 0;
  FileScope In;

  /// How many of \p Total obligations that is. None of none is enough.
  uint64_t required(uint64_t Total) const;
  /// As in "99.5%".
  std::string percent() const;
  /// Whether the two differ only in their share.
  bool competesWith(const Threshold &Other) const;
};

/// Reads a percentage, such as "99.5" or "80%", as a Threshold::Share.
std::optional<uint32_t> parseShare(StringRef Percent);

/// Reads [PATH:]METRIC=PERCENT.
Expected<Threshold> parseThreshold(StringRef Text);

/// Reads one or more of them, with commas between.
Expected<std::vector<Threshold>> parseThresholds(StringRef Text);

} // namespace gbt

#endif // GBT_COVERAGE_THRESHOLD_H
