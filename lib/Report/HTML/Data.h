// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//
// The data that the scripts of the HTML report read. Both sides are in the same
// binary, so it is no format for others, and has no version.

#ifndef GBT_LIB_REPORT_HTML_DATA_H
#define GBT_LIB_REPORT_HTML_DATA_H

#include "gbt/Report/Report.h"

namespace gbt {

/// The figures of all files and functions, and the names of the enumerations.
void writeIndexData(raw_ostream &OS, const Results &R, ArrayRef<Metric> Metrics,
                    const FamilySuites &Families);

/// What the page loads when a file is opened.
struct FileData {
  /// Its text, with its items, obligations and vectors.
  std::string Code;
  /// Its variants, and its goals in families.
  std::string Variants;
};

/// For each of Results::Files.
std::vector<FileData> fileData(const Results &R, ArrayRef<Metric> Metrics,
                               const FamilySuites &Families);
void writeFileData(raw_ostream &OS, const FileData &Data);

} // namespace gbt

#endif // GBT_LIB_REPORT_HTML_DATA_H
