// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads the code of a family, from its sources or from measured builds.

#ifndef GBT_TOOLS_GBT_FEATURECODE_H
#define GBT_TOOLS_GBT_FEATURECODE_H

#include "FeatureInputs.h"
#include "gbt/Features/CodeBase.h"
#include "gbt/Features/ConfigHeader.h"

namespace gbt {

struct FeatureCode : CodeBase {
  std::vector<ConfigHeader> Headers;
  /// The paths of Code.Files, from the current folder.
  std::vector<std::string> Paths;
};

/// How far the units are told apart, which takes a scan of each.
enum class UnitDetail { None, Errors, ErrorsAndMacros };

/// All variant arms are in question. Paths start at the current folder.
Expected<FeatureCode> readSources(const FeatureInputs &In, UnitDetail Detail);

/// The arms are in question that the builds in \p Data have missed.
Expected<FeatureCode> readMeasured(const FeatureInputs &In,
                                   ArrayRef<std::string> Data);

} // namespace gbt

#endif // GBT_TOOLS_GBT_FEATURECODE_H
