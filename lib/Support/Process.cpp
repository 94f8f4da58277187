// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/Process.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include <cstdio>
#include <memory>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace gbt;

namespace {

struct FileCloser {
  void operator()(std::FILE *File) const { std::fclose(File); }
};
/// A file without a name. Unlike a pipe, it never makes the writer wait.
using Spool = std::unique_ptr<std::FILE, FileCloser>;

} // namespace

static Error readSpool(const Spool &File, std::string &Text) {
  if (!File)
    return Error::success();
  lseek(fileno(File.get()), 0, SEEK_SET);
  SmallVector<char, 0> Buffer;
  Error Failure =
      llvm::sys::fs::readNativeFileToEOF(fileno(File.get()), Buffer);
  Text.assign(Buffer.data(), Buffer.size());
  return Failure;
}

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

Expected<CommandResult> gbt::runCommand(const Command &C) {
  auto CannotRun = [&](int Code) { return cannotRun(C.Words.front(), Code); };
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  std::unique_ptr<posix_spawn_file_actions_t,
                  int (*)(posix_spawn_file_actions_t *)>
      Owner(&Actions, posix_spawn_file_actions_destroy);
  if (!C.Directory.empty())
    posix_spawn_file_actions_addchdir_np(&Actions, C.Directory.c_str());

  const bool IsRedirected[] = {C.Input.has_value(), C.CapturesOutput,
                               C.CapturesErrors};
  Spool Streams[3];
  for (int Stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (!IsRedirected[Stream])
      continue;
    Streams[Stream].reset(std::tmpfile());
    if (!Streams[Stream])
      return CannotRun(errno);
    posix_spawn_file_actions_adddup2(&Actions, fileno(Streams[Stream].get()),
                                     Stream);
  }
  if (C.Input) {
    std::FILE *Input = Streams[STDIN_FILENO].get();
    size_t Size = C.Input->size();
    if (std::fwrite(C.Input->data(), 1, Size, Input) != Size ||
        std::fseek(Input, 0, SEEK_SET) != 0)
      return CannotRun(errno);
  }

  std::vector<std::string> Words = C.Words;
  std::vector<char *> Argv = makeArgv(Words);
  pid_t Child = 0;
  if (int Code = posix_spawnp(&Child, Argv.front(), &Actions, nullptr,
                              Argv.data(), environ))
    return CannotRun(Code);
  int Status = 0;
  if (llvm::sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) < 0)
    return CannotRun(errno);

  CommandResult Result;
  Result.Status =
      WIFSIGNALED(Status) ? 128 + WTERMSIG(Status) : WEXITSTATUS(Status);
  if (Error E = readSpool(Streams[STDOUT_FILENO], Result.Output))
    return E;
  if (Error E = readSpool(Streams[STDERR_FILENO], Result.Errors))
    return E;
  return Result;
}
