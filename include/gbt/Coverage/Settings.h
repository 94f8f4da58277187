// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A project's defaults for the commands that read results, from its .gbt.yaml.
// docs/settings.md lists the keys. To add one, add a member here and a row to
// the table in readSettings.

#ifndef GBT_COVERAGE_SETTINGS_H
#define GBT_COVERAGE_SETTINGS_H

#include "gbt/Coverage/Gate.h"
#include "gbt/Coverage/TestOptions.h"
#include "gbt/Features/Options.h"

namespace gbt {

struct GateSettings {
  Gate Demands;
  /// If set, these take the place of its thresholds for changed code.
  std::optional<std::vector<Threshold>> DiffThresholds;
  std::vector<Metric> BaselineMetrics;
};

struct Settings {
  /// The file, as messages name it, and its absolute folder. Both are empty if
  /// there is no file.
  std::string Path, Folder;
  /// Where the data is, if a command is given no paths.
  std::vector<std::string> Data;
  Selection Chosen;
  GateSettings Check;
  FeatureOptions Variability;
  HintOptions Hints;
  ImpactOptions Select;

  /// \p Written, a path in the file, made absolute.
  std::string resolve(StringRef Written) const;
  /// The path that the file would give for \p Source.
  std::string relative(const FileName &Source) const;
};

/// The .gbt.yaml in \p Folder or the nearest folder above it; empty if none.
std::string findSettings(StringRef Folder);

/// A mistake in the file is a PlacedError.
Expected<Settings> readSettings(StringRef Path);

} // namespace gbt

#endif // GBT_COVERAGE_SETTINGS_H
