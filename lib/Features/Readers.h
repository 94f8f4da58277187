// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The reader of each format of feature models, and what they share.

#ifndef GBT_LIB_FEATURES_READERS_H
#define GBT_LIB_FEATURES_READERS_H

#include "gbt/Features/FeatureModel.h"

namespace gbt {

constexpr unsigned MaxFeatures = 1'000'000;
/// Of trees, formulas and attributes, which are all walked by recursion.
constexpr unsigned MaxNesting = 256;

Error malformed(const SourceLine &At, const Twine &Message);
/// The error for more than MaxNesting levels of \p What.
Error nestedTooDeeply(const SourceLine &At, StringRef What);

/// The text of a model, without a byte order mark and with '\n' between lines.
Expected<std::string> readModelText(StringRef Path);

/// Each fills in \p Model, whose Path holds \p Text.
Error readUVL(StringRef Text, FeatureModel &Model);
Error readDIMACS(StringRef Text, FeatureModel &Model);
Error readFeatureIDE(StringRef Text, FeatureModel &Model);
Error readKconfig(StringRef Text, FeatureModel &Model);

} // namespace gbt

#endif // GBT_LIB_FEATURES_READERS_H
