// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/FileLock.h"
#include "llvm/Support/Errno.h"
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace gbt {

FileLock::FileLock(const Twine &Path, int Operation)
    : Descriptor(
          ::open(Path.str().c_str(),
                 (Operation == LOCK_SH ? O_RDONLY : O_RDWR) | O_CLOEXEC)),
      WasRefused(llvm::sys::RetryAfterSignal(-1, ::flock, Descriptor,
                                             Operation) != 0 &&
                 errno == EWOULDBLOCK) {}

FileLock::~FileLock() {
  if (Descriptor >= 0)
    ::close(Descriptor);
}

FileLock FileLock::waitFor(const Twine &Path) { return {Path, LOCK_EX}; }

FileLock FileLock::share(const Twine &Path) { return {Path, LOCK_SH}; }

bool FileLock::isHeld(const Twine &Path) {
  return FileLock(Path, LOCK_EX | LOCK_NB).WasRefused;
}

} // namespace gbt
