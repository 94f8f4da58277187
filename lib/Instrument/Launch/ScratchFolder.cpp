// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ScratchFolder.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace gbt;
namespace fs = llvm::sys::fs;

[[noreturn]] static void removeWhenClosed(int Pipe, const Twine &Folder) {
  // Leave the process group, at which Ctrl-C is aimed.
  setsid();
  char Byte = 0;
  llvm::sys::RetryAfterSignal(-1, read, Pipe, &Byte, 1);
  fs::remove_directories(Folder);
  _exit(0);
}

Expected<std::unique_ptr<ScratchFolder>> ScratchFolder::create() {
  auto Failure = [](std::error_code Code) {
    return llvm::createStringError("cannot create a temporary folder: " +
                                   Code.message() + "; check TMPDIR");
  };
  llvm::SmallString<128> Path;
  fs::createUniquePath("gbt-%%%%%%%%%%%%", Path, /*MakeAbsolute=*/true);
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC) != 0)
    return Failure(llvm::errnoAsErrorCode());
  if (std::error_code Code =
          fs::create_directory(Path, /*IgnoreExisting=*/false, fs::owner_all))
    return Failure(Code);
  pid_t Remover = fork();
  if (Remover < 0) {
    std::error_code Code = llvm::errnoAsErrorCode();
    fs::remove_directories(Path);
    return Failure(Code);
  }
  if (Remover == 0) {
    close(Pipe[1]);
    removeWhenClosed(Pipe[0], Path);
  }
  close(Pipe[0]);
  return std::make_unique<ScratchFolder>(Path.str().str(), Pipe[1], Remover);
}

ScratchFolder::~ScratchFolder() {
  close(Pipe);
  llvm::sys::RetryAfterSignal(-1, waitpid, Remover, nullptr, 0);
}

std::string ScratchFolder::newPath(const Twine &Name) {
  std::string Folder = Path + "/" + std::to_string(NumPaths++);
  // A failure shows when the file is written.
  (void)fs::create_directory(Folder);
  return (Folder + "/" + Name).str();
}

Expected<std::string> ScratchFolder::write(const Twine &Name, StringRef Text) {
  std::string File = newPath(Name);
  std::error_code Code;
  llvm::raw_fd_ostream OS(File, Code);
  if (!Code) {
    OS << Text;
    OS.close();
    Code = OS.error();
    OS.clear_error();
  }
  if (Code)
    return llvm::createFileError(File, Code);
  return File;
}
