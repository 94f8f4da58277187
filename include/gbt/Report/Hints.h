// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes hints for new tests. docs/hints.md shows each format.

#ifndef GBT_REPORT_HINTS_H
#define GBT_REPORT_HINTS_H

#include "gbt/Coverage/Hints.h"

namespace gbt {

struct HintListing {
  const Results &Of;
  ArrayRef<Hint> Hints;
  /// What the user would give `gbt generate` as `-p`, and as `--missing`.
  std::string Build;
  std::vector<std::string> Data;
};

struct HintFormat {
  StringRef Name;
  void (*Write)(raw_ostream &OS, const HintListing &Listing);
};

/// The first is the default.
ArrayRef<HintFormat> hintFormats();

} // namespace gbt

#endif // GBT_REPORT_HINTS_H
