// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//
// The data that the scripts of the HTML report read. Both sides are in the same
// binary, so it is no format for others, and has no version.

#ifndef GBT_LIB_REPORT_HTML_DATA_H
#define GBT_LIB_REPORT_HTML_DATA_H

#include "../Variants.h"
#include "gbt/Report/Report.h"

namespace gbt {

/// The figures of all files and functions, and the names of the enumerations.
void writeIndexData(raw_ostream &OS, const Results &R,
                    ArrayRef<Metric> Metrics);

/// The text of \p File, with its items, obligations and vectors.
void writeFileData(raw_ostream &OS, const Results &R, const FileResult &File,
                   ArrayRef<Metric> Metrics, VariantWording &Wording);

} // namespace gbt

#endif // GBT_LIB_REPORT_HTML_DATA_H
