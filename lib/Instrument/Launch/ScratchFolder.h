// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A temporary folder that goes away however this process ends.
//
// Compilers put files of their own choosing beside their output, which a signal
// handler could not safely list. So another process waits for this one to let
// go of a pipe, and then removes the folder.

#ifndef GBT_LIB_INSTRUMENT_LAUNCH_SCRATCHFOLDER_H
#define GBT_LIB_INSTRUMENT_LAUNCH_SCRATCHFOLDER_H

#include "gbt/Support/LLVM.h"
#include <memory>
#include <string>
#include <sys/types.h>

namespace gbt {

class ScratchFolder {
public:
  /// Call it while the process has one thread.
  static Expected<std::unique_ptr<ScratchFolder>> create();
  ScratchFolder(std::string Path, int Pipe, pid_t Remover)
      : Path(std::move(Path)), Pipe(Pipe), Remover(Remover) {}
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder();

  /// The path of a file called \p Name, in a new folder of its own.
  std::string newPath(const Twine &Name);
  /// Writes \p Text to such a file, and returns its path.
  Expected<std::string> write(const Twine &Name, StringRef Text);

private:
  std::string Path;
  int Pipe;
  pid_t Remover;
  unsigned NumPaths = 0;
};

} // namespace gbt

#endif // GBT_LIB_INSTRUMENT_LAUNCH_SCRATCHFOLDER_H
