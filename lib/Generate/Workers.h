// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs jobs in forked processes, so that a crash or a stuck solver costs one
// job, and the user's code never runs in gbt's own. A job starts from a copy of
// all that the parent knows, and sends back messages.
//
// Jobs are finished in the order in which they began. So what the parent knows
// when it starts one does not depend on which was quicker.

#ifndef GBT_LIB_GENERATE_WORKERS_H
#define GBT_LIB_GENERATE_WORKERS_H

#include "gbt/Support/LLVM.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <atomic>
#include <chrono>
#include <deque>
#include <functional>
#include <memory>

namespace gbt {

using Clock = std::chrono::steady_clock;

/// A job's side of things.
class Worker {
public:
  /// It arrives even if the job dies later.
  void send(StringRef Message) const;
  /// The parent would like the job to end now.
  bool isCalledOff() const { return *CalledOff; }

  /// Limits the memory of this process. Unless \p MayTouchSystem, any call to
  /// the kernel that concerns files, the network or other processes then raises
  /// SIGSYS.
  void confine(uint64_t Memory, bool MayTouchSystem) const;

private:
  friend class Workers;
  Worker(int Pipe, const std::atomic<bool> *CalledOff)
      : Pipe(Pipe), CalledOff(CalledOff) {}

  int Pipe;
  const std::atomic<bool> *CalledOff;
};

class Workers {
public:
  /// Receives a job's messages, and whether it came to its end.
  using Finisher = std::function<void(ArrayRef<StringRef>, bool IsComplete)>;

  static Expected<std::unique_ptr<Workers>> create(unsigned Count);
  /// Kills the jobs, and removes the folder.
  ~Workers();

  /// The current folder of each job.
  StringRef scratchFolder() const { return Scratch; }
  /// That of the parent.
  StringRef homeFolder() const { return Home; }

  /// Asked while it waits. Once it says so, jobs are called off, and those that
  /// do not end within \p Grace are killed.
  void setAlarm(std::function<bool()> IsDue, Clock::duration Grace);
  bool isCalledOff() const { return *CalledOff; }

  /// How many jobs have died of themselves.
  unsigned numLost() const { return NumLost; }

  /// Waits until a job can start, finishing older ones as needed.
  void makeRoom();
  void start(llvm::function_ref<void(const Worker &)> Work, Finisher Finish);
  void finishAll();

private:
  struct Job {
    int Process = -1, Pipe = -1;
    std::string Output;
    Finisher Finish;
  };

  Workers() = default;
  void wait();
  void reap(Job &J);
  void finishOldest();

  unsigned Count = 1, NumLost = 0;
  std::string Scratch, Home;
  /// Shared with the jobs.
  std::atomic<bool> *CalledOff = nullptr;
  std::function<bool()> IsDue;
  Clock::duration Grace{};
  Clock::time_point KillTime;
  std::deque<Job> Jobs;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_WORKERS_H
