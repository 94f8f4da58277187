// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The locks that the hosted runtime takes. They are flock's, which a mapping
// keeps alive; LLVM's are fcntl's, and the two do not see each other.

#ifndef GBT_COVERAGE_FILELOCK_H
#define GBT_COVERAGE_FILELOCK_H

#include "gbt/Support/LLVM.h"

namespace gbt {

class FileLock {
public:
  /// Holds nothing if \p Path cannot be opened or locked.
  static FileLock waitFor(const Twine &Path);

  /// The same for a reader, who keeps out only those who write.
  static FileLock share(const Twine &Path);

  /// Whether another process holds the lock of \p Path.
  static bool isHeld(const Twine &Path);

  FileLock(const FileLock &) = delete;
  FileLock &operator=(const FileLock &) = delete;
  ~FileLock();

private:
  FileLock(const Twine &Path, int Operation);

  int Descriptor;
  bool WasRefused;
};

} // namespace gbt

#endif // GBT_COVERAGE_FILELOCK_H
