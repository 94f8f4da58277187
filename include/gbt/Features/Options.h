// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the user says about a family, in flags or in .gbt.yaml.

#ifndef GBT_FEATURES_OPTIONS_H
#define GBT_FEATURES_OPTIONS_H

#include "gbt/Support/LLVM.h"
#include <optional>
#include <string>
#include <vector>

namespace gbt {

struct FeatureOptions {
  /// Without one, the features are independent.
  std::string Model;
  /// Goes before a feature's name to give its macro. Kconfig has its own.
  std::optional<std::string> Prefix;
  /// A feature that is not selected is defined as 0, and not left undefined.
  bool IsAlwaysDefined = false;
  /// Globs for macros that are features, whether or not the model has them.
  std::vector<std::string> Macros;
  std::vector<std::string> ConfigHeaders;
};

/// \p Name is "defined" or "value".
Error setFeatureStyle(StringRef Name, FeatureOptions &Options);

} // namespace gbt

#endif // GBT_FEATURES_OPTIONS_H
