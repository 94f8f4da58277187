// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells a project's own sources from what else lies in its folders.

#ifndef GBT_LIB_COVERAGE_PROJECTFILES_H
#define GBT_LIB_COVERAGE_PROJECTFILES_H

#include "gbt/Support/LLVM.h"
#include "llvm/ADT/StringMap.h"
#include <string>
#include <vector>

namespace gbt {

/// Whether a build system has made \p Folder for its output.
bool isBuildFolder(const Twine &Folder);

/// Remembers which folders are build folders.
class BuildFolders {
public:
  explicit BuildFolders(StringRef Top) : Top(Top) {}

  /// Whether one of them, below the top, holds \p Path, which starts there.
  bool hold(StringRef Path);

private:
  std::string Top;
  llvm::StringMap<bool> Answers;
};

struct ProjectFiles {
  /// Relative to the root. They need not exist.
  std::vector<std::string> Sources;
  /// The folders that were not searched to the end, and why.
  std::vector<std::pair<std::string, std::string>> Unsearched;
};

/// The sources under \p Root, except those that git ignores, hidden ones, and
/// those in build folders. Links to folders are not followed.
ProjectFiles listSources(StringRef Root);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_PROJECTFILES_H
