// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/Process.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include <memory>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace gbt;
namespace fs = llvm::sys::fs;

namespace {

/// A file without a name. Unlike a pipe, it never makes the writer wait.
class Spool {
public:
  Spool() = default;
  Spool(const Spool &) = delete;
  Spool &operator=(const Spool &) = delete;
  ~Spool() {
    if (File >= 0)
      close(File);
  }

  /// Creates it with \p Text, ready to be read.
  Error open(StringRef Text) {
    llvm::SmallString<128> Path;
    std::error_code Code = fs::createTemporaryFile("gbt", "", File, Path);
    if (!Code) {
      unlink(Path.c_str());
      llvm::raw_fd_ostream OS(File, /*shouldClose=*/false);
      OS << Text;
      OS.seek(0);
      Code = OS.error();
      OS.clear_error();
    }
    if (Code)
      return llvm::createStringError("cannot write a temporary file: " +
                                     Code.message() + "; check TMPDIR");
    return Error::success();
  }

  Error read(std::string &Text) const {
    if (File < 0)
      return Error::success();
    lseek(File, 0, SEEK_SET);
    SmallVector<char, 0> Buffer;
    Error Failure = fs::readNativeFileToEOF(File, Buffer);
    Text.assign(Buffer.data(), Buffer.size());
    return Failure;
  }

  int descriptor() const { return File; }

private:
  int File = -1;
};

} // namespace

static Error cannotRun(StringRef Program, int Code) {
  return llvm::createStringError("cannot run '" + Program +
                                 "': " + llvm::sys::StrError(Code));
}

static std::vector<char *> makeArgv(std::vector<std::string> &Words) {
  std::vector<char *> Argv(Words.size() + 1);
  llvm::transform(Words, Argv.begin(), [](std::string &W) { return W.data(); });
  return Argv;
}

Error gbt::replaceProcess(std::vector<std::string> Words) {
  std::vector<char *> Argv = makeArgv(Words);
  execvp(Argv.front(), Argv.data());
  return cannotRun(Words.front(), errno);
}

Expected<ProcessResult> gbt::runProcess(const Process &P) {
  auto CannotRun = [&](int Code) { return cannotRun(P.Words.front(), Code); };
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  std::unique_ptr<posix_spawn_file_actions_t,
                  int (*)(posix_spawn_file_actions_t *)>
      Owner(&Actions, posix_spawn_file_actions_destroy);
  if (!P.Directory.empty())
    posix_spawn_file_actions_addchdir_np(&Actions, P.Directory.c_str());

  const bool IsRedirected[] = {P.Input.has_value(), P.CapturesOutput,
                               P.CapturesErrors};
  Spool Streams[3];
  for (int Stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (!IsRedirected[Stream])
      continue;
    if (Error E = Streams[Stream].open(
            Stream == STDIN_FILENO ? StringRef(*P.Input) : ""))
      return E;
    posix_spawn_file_actions_adddup2(&Actions, Streams[Stream].descriptor(),
                                     Stream);
  }

  std::vector<std::string> Words = P.Words;
  std::vector<char *> Argv = makeArgv(Words);
  pid_t Child = 0;
  if (int Code = posix_spawnp(&Child, Argv.front(), &Actions, nullptr,
                              Argv.data(), environ))
    return CannotRun(Code);
  int Status = 0;
  if (llvm::sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) < 0)
    return CannotRun(errno);

  ProcessResult Result;
  Result.Status =
      WIFSIGNALED(Status) ? 128 + WTERMSIG(Status) : WEXITSTATUS(Status);
  if (Error E = Streams[STDOUT_FILENO].read(Result.Output))
    return E;
  if (Error E = Streams[STDERR_FILENO].read(Result.Errors))
    return E;
  return Result;
}
