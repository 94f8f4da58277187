// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes a sample in the forms that builds take. Products are named sample-1,
// sample-2 and so on. Macro names are identifiers and values are quoted, so no
// name or value from a model or a header can become anything but text.

#ifndef GBT_FEATURES_SAMPLEFORMATS_H
#define GBT_FEATURES_SAMPLEFORMATS_H

#include "gbt/Features/ConfigHeader.h"
#include "gbt/Features/ProductLine.h"
#include "gbt/Support/Outputs.h"

namespace gbt {

/// Of the JSON that `gbt features` writes.
constexpr int FeaturesFormatVersion = 1;

struct WrittenSample {
  const ProductLine &Line;
  ArrayRef<Product> Products;
  ArrayRef<ConfigHeader> Headers;
};

struct SampleFormat {
  StringRef Name;
  /// One of the two is set.
  void (*WriteFile)(const WrittenSample &, raw_ostream &);
  void (*WriteFolder)(const WrittenSample &, FileSink);
  /// It sets macros with -D, which a configuration header overrides.
  bool UsesFlags = false;
  /// If it cannot hold every sample.
  Error (*Check)(const WrittenSample &) = nullptr;
};

ArrayRef<SampleFormat> sampleFormats();

std::string sampleName(size_t Product);

/// Whether \p Text holds the presets of a sample, and no others.
bool areSamplePresets(StringRef Text);

} // namespace gbt

#endif // GBT_FEATURES_SAMPLEFORMATS_H
