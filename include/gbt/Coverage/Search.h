// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds gbt's files in a build tree, without reading any of them.

#ifndef GBT_COVERAGE_SEARCH_H
#define GBT_COVERAGE_SEARCH_H

#include "gbt/Support/LLVM.h"
#include <string>
#include <vector>

namespace gbt {

/// Each file is listed once, however many paths and links lead to it.
struct FoundFiles {
  std::vector<std::string> Models, Counts, TestLogs;
  /// Named outright, or in a folder that holds nothing but session files. One
  /// that lies in a build tree may be a baseline, or have been merged from the
  /// data beside it, and is passed over. Imported logs are here too.
  std::vector<std::string> Sessions;
  /// Each suite.json, as the generator writes it.
  std::vector<std::string> Suites;
  /// Files that may be binaries, by their names and permissions.
  std::vector<std::string> Binaries;
  /// Files in a data folder, or named outright, that are none of the above by
  /// their names.
  std::vector<std::string> Others;
  std::vector<std::string> DataFolders;
  /// Data folders that could not be listed.
  std::vector<std::pair<std::string, std::error_code>> Unreadable;
};

/// Searches \p Paths, each of which must exist. A data folder is one that has
/// the default name, or holds one of the files of DataFiles.h.
Expected<FoundFiles> findFiles(ArrayRef<std::string> Paths);

} // namespace gbt

#endif // GBT_COVERAGE_SEARCH_H
