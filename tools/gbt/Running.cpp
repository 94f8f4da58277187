// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Running.h"
#include "gbt/Coverage/DataFiles.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"
#include <csignal>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gbt {

/// As a shell has them.
constexpr auto CannotExecute = ExitStatus(126), NotFound = ExitStatus(127);
constexpr int SignalBase = 128;

Expected<std::string> exportDataFolder() {
  llvm::SmallString<128> Folder(dataFolder());
  if (std::error_code EC = llvm::sys::fs::make_absolute(Folder))
    return llvm::createFileError(Folder, EC);
  ::setenv("GBT_DIR", Folder.c_str(), /*overwrite=*/1);
  return std::string(Folder);
}

ExitStatus execute(std::vector<std::string> Words) {
  std::vector<char *> Arguments;
  for (std::string &Word : Words)
    Arguments.push_back(Word.data());
  Arguments.push_back(nullptr);
  // A signal that our caller ignores must stay ignored.
  llvm::sys::unregisterHandlers();
  ::execvp(Arguments.front(), Arguments.data());
  int Cause = errno;
  printError("cannot run '" + Words.front() +
             "': " + llvm::sys::StrError(Cause));
  return Cause == ENOENT ? NotFound : CannotExecute;
}

/// Returns the status of \p Child. \p Blocked are the signals to pass on.
static int waitFor(pid_t Child, const sigset_t &Blocked) {
  int Status = 0;
  while (::waitpid(Child, &Status, WNOHANG) == 0) {
    siginfo_t Info;
    const int Signal = ::sigwaitinfo(&Blocked, &Info);
    // A terminal signals the whole group, and so the child as well.
    if (Signal > 0 && Info.si_code <= 0 && Info.si_pid != Child)
      ::kill(Child, Signal);
  }
  return Status;
}

static void dieOf(int Signal) {
  // The core of interest is the command's.
  const rlimit None = {0, 0};
  ::setrlimit(RLIMIT_CORE, &None);
  std::signal(Signal, SIG_DFL);
  sigset_t Only;
  ::sigemptyset(&Only);
  ::sigaddset(&Only, Signal);
  ::sigprocmask(SIG_UNBLOCK, &Only, nullptr);
  std::raise(Signal);
}

Expected<ExitStatus> supervise(std::vector<std::string> Words,
                               llvm::function_ref<void(bool)> Ended) {
  llvm::sys::unregisterHandlers();
  sigset_t Blocked, Before;
  ::sigfillset(&Blocked);
  // A shell must see us stop when the command does.
  for (int Signal : {SIGTSTP, SIGTTIN, SIGTTOU})
    ::sigdelset(&Blocked, Signal);
  ::sigprocmask(SIG_BLOCK, &Blocked, &Before);
  const auto OnChild = std::signal(SIGCHLD, SIG_DFL);
  const pid_t Parent = ::getpid(), Child = ::fork();
  if (Child < 0)
    return llvm::createStringError("cannot run '" + Words.front() +
                                   "': " + llvm::sys::StrError());
  if (Child == 0) {
    // SIGKILL cannot be passed on in any other way.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGCHLD, OnChild);
    ::sigprocmask(SIG_SETMASK, &Before, nullptr);
    ::_exit(::getppid() == Parent ? execute(std::move(Words)) : CannotExecute);
  }
  // Those at the other end of a pipe must see the command close it.
  ::close(STDIN_FILENO);
  ::close(STDOUT_FILENO);
  const int Status = waitFor(Child, Blocked);
  Ended(Status == 0);
  if (!WIFSIGNALED(Status))
    return ExitStatus(WEXITSTATUS(Status));
  dieOf(WTERMSIG(Status));
  return ExitStatus(SignalBase + WTERMSIG(Status));
}

} // namespace gbt
