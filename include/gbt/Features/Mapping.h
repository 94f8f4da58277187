// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which macro stands for which feature of a model, and where the model and the
// code do not know of each other.

#ifndef GBT_FEATURES_MAPPING_H
#define GBT_FEATURES_MAPPING_H

#include "gbt/Features/ProductLine.h"

namespace gbt {

std::string prefixOf(const FeatureModel &Model, const FeatureOptions &Options);

/// One for each feature of \p Model, whose warnings may grow. It is an error if
/// two features map to a macro that the code tests.
Expected<std::vector<Binding>> bindFeatures(FeatureModel &Model,
                                            const CodeBase &Base,
                                            const FeatureOptions &Options);

struct Mismatches {
  /// Concrete features whose macro stands nowhere in the files of the code.
  std::vector<FeatureID> Unused;
  /// Macros that the code tests and that look like features the model lacks.
  std::vector<std::string> Undeclared;
};

Mismatches findMismatches(const ProductLine &Line, const CodeBase &Base,
                          const FeatureOptions &Options);

} // namespace gbt

#endif // GBT_FEATURES_MAPPING_H
