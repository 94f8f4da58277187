// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the formats of other tools share. They know only lines and functions,
// and only "covered" or "not covered".

#ifndef GBT_LIB_REPORT_EXPORT_H
#define GBT_LIB_REPORT_EXPORT_H

#include "gbt/Coverage/Results.h"

namespace gbt {

/// The obligations of \p M in the denominator. A justified or infeasible one
/// shows as not covered, which it is.
inline auto exported(const FileResult &File, Metric M) {
  return llvm::make_filter_range(File.Obligations,
                                 [M](const FileObligation &O) {
                                   return O.Of == M && isCounted(O.status());
                                 });
}

/// Those that have lines and functions.
inline auto exportedFiles(const Results &R) {
  return llvm::make_filter_range(
      R.Files, [](const FileResult &File) { return File.hasItems(); });
}

/// Counts one more obligation in \p T.
inline void tally(Tally &T, uint64_t Count) {
  ++T.Total;
  T.Covered += Count > 0;
}

struct ExportedFunction {
  const FunctionResult *Result = nullptr;
  /// Printable, free of commas, and like no other in the file.
  std::string Name;
  uint32_t Line = 0;
  uint64_t Calls = 0;
};

std::vector<ExportedFunction> exportedFunctions(const FileResult &File);

/// The statement that chooses the branch \p O. Unlike a label, it makes its
/// line one that counts, as readers demand of a line with branches.
const ItemResult &chooserOf(const FileObligation &O);

struct ExportedLine {
  const FunctionResult *Function = nullptr;
  uint64_t Count = 0;
  Tally Branches;
};

/// By their numbers.
using ExportedLines = std::map<uint32_t, ExportedLine>;

ExportedLines exportedLines(const FileResult &File);

} // namespace gbt

#endif // GBT_LIB_REPORT_EXPORT_H
