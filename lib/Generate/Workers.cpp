// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Workers.h"
#include "gbt/Support/Bytes.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gbt {

/// So many jobs may be unfinished, if there are no more workers than that. The
/// results are then the same with one worker, two or three.
constexpr unsigned UsualWindow = 3;

void Worker::send(StringRef Message) const {
  ByteWriter Out;
  Out.string(Message);
  llvm::raw_fd_ostream(Pipe, /*shouldClose=*/false, /*unbuffered=*/true)
      << Out.take();
}

Expected<std::unique_ptr<Workers>> Workers::create(unsigned Count) {
  std::unique_ptr<Workers> Pool(new Workers);
  Pool->Count = Count;
  llvm::SmallString<128> Folder;
  if (auto Code = llvm::sys::fs::createUniqueDirectory("gbt-generate", Folder))
    return llvm::createStringError(
        "cannot make a temporary folder: " + Code.message() + "; check TMPDIR");
  llvm::sys::fs::make_absolute(Folder);
  Pool->Scratch = Folder.str();
  llvm::sys::fs::current_path(Folder);
  Pool->Home = Folder.str();
  void *Shared = mmap(nullptr, sizeof(*CalledOff), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Shared == MAP_FAILED)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  Pool->CalledOff = new (Shared) std::atomic<bool>(false);
  // After a fork, each first write would copy a whole huge page.
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  return Pool;
}

Workers::~Workers() {
  for (Job &J : Jobs)
    if (J.Pipe >= 0)
      reap(J);
  if (CalledOff)
    munmap(CalledOff, sizeof(*CalledOff));
  if (!Scratch.empty())
    llvm::sys::fs::remove_directories(Scratch);
}

void Workers::setAlarm(std::function<bool()> NewIsDue,
                       Clock::duration NewGrace) {
  IsDue = std::move(NewIsDue);
  Grace = NewGrace;
  KillTime = Clock::now() + Grace;
  *CalledOff = IsDue();
}

void Workers::reap(Job &J) {
  // The group takes along what the job has started.
  kill(-J.Process, SIGKILL);
  llvm::sys::RetryAfterSignal(-1, waitpid, J.Process, nullptr, 0);
  close(std::exchange(J.Pipe, -1));
}

/// Returns when there is news, or after a moment.
void Workers::wait() {
  SmallVector<pollfd> Pipes;
  for (const Job &J : Jobs)
    Pipes.push_back({J.Pipe, POLLIN, 0});
  poll(Pipes.data(), Pipes.size(), /*timeout=*/20);
  if (IsDue && IsDue() && !CalledOff->exchange(true))
    KillTime = Clock::now() + Grace;
  for (auto [J, Polled] : llvm::zip_equal(Jobs, Pipes)) {
    if (Polled.revents) {
      char Buffer[1 << 16];
      const ssize_t Size = llvm::sys::RetryAfterSignal(-1, read, J.Pipe,
                                                       &Buffer, sizeof(Buffer));
      if (Size > 0)
        J.Output.append(Buffer, Size);
      else
        reap(J);
    } else if (J.Pipe >= 0 && *CalledOff && Clock::now() > KillTime) {
      reap(J);
    }
  }
}

void Workers::finishOldest() {
  while (Jobs.front().Pipe >= 0)
    wait();
  const Job J = std::move(Jobs.front());
  Jobs.pop_front();
  std::vector<StringRef> Messages;
  ByteReader In(J.Output);
  while (!In.rest().empty())
    if (StringRef Message = In.string(); !In.hasFailed())
      Messages.push_back(Message);
    else
      break;
  // An empty message says that the job has come to its end.
  const bool IsComplete = !Messages.empty() && Messages.back().empty();
  NumLost += !IsComplete && !isCalledOff();
  J.Finish(ArrayRef(Messages).drop_back(IsComplete), IsComplete);
}

void Workers::makeRoom() {
  while (Jobs.size() >= std::max(Count, UsualWindow))
    finishOldest();
  while (llvm::count_if(Jobs, [](const Job &J) { return J.Pipe >= 0; }) >=
         Count)
    wait();
}

void Workers::finishAll() {
  while (!Jobs.empty())
    finishOldest();
}

void Workers::start(llvm::function_ref<void(const Worker &)> Work,
                    Finisher Finish) {
  makeRoom();
  Job &J = Jobs.emplace_back(Job{.Finish = std::move(Finish)});
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    return;
  J.Process = fork();
  if (J.Process != 0) {
    close(Ends[1]);
    if (J.Process < 0) {
      close(Ends[0]);
      return;
    }
    setpgid(J.Process, J.Process);
    J.Pipe = Ends[0];
    return;
  }

  // In a group of its own, it does not get the terminal's interrupt.
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  llvm::sys::unregisterHandlers();
  const int Nothing = open("/dev/null", O_RDWR);
  for (int Stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    dup2(Nothing, Stream);
  close_range(STDERR_FILENO + 1, Ends[1] - 1, 0);
  close_range(Ends[1] + 1, ~0U, 0);
  if (chdir(Scratch.c_str()) == 0) {
    const Worker Self(Ends[1], CalledOff);
    Work(Self);
    Self.send("");
  }
  _exit(0);
}

} // namespace gbt
