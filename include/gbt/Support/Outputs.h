// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes the files and folders of one command whole or not at all. Everything
// goes under a temporary name first, and takes its place only in commit().

#ifndef GBT_SUPPORT_OUTPUTS_H
#define GBT_SUPPORT_OUTPUTS_H

#include "gbt/Support/LLVM.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <string>
#include <vector>

namespace gbt {

using StreamWriter = llvm::function_ref<void(raw_ostream &)>;

/// Takes one file of a folder, by its relative path.
using FileSink = llvm::function_ref<void(StringRef Path, StreamWriter Write)>;

class Outputs {
public:
  Outputs() = default;
  Outputs(const Outputs &) = delete;
  Outputs &operator=(const Outputs &) = delete;
  /// Removes what has not been committed.
  ~Outputs();

  /// "-" is standard output, which has colours enabled on a terminal. It is
  /// written at once, and so is a device, pipe or link such as /dev/stdout.
  Error addFile(StringRef Path, StreamWriter Write);

  /// The folder may exist. Of its files, those go that an earlier addFolder
  /// wrote and this one does not; the user's own stay, and it is an error if
  /// one of them is in the way.
  Error addFolder(StringRef Path, llvm::function_ref<void(FileSink)> Write);

  Error commit();

private:
  struct Move {
    std::string From, To;
  };

  Error stageFile(StringRef Path, StreamWriter Write);
  std::error_code createFolder(StringRef Path);

  std::vector<Move> Moves;
  std::vector<std::string> Obsolete;
  /// Those that we created, parents first. They go again if they end up empty.
  std::vector<std::string> Folders;
};

} // namespace gbt

#endif // GBT_SUPPORT_OUTPUTS_H
