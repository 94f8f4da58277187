// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells someone at a terminal how far a long step has come:
//
//   gbt: reading data files: 310/1000
//
// The line appears only once the step has lasted a while, and is erased at its
// end. So quick commands and logs never show it.

#ifndef GBT_SUPPORT_PROGRESS_H
#define GBT_SUPPORT_PROGRESS_H

#include "gbt/Support/LLVM.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <chrono>
#include <string>

namespace gbt {

class Progress {
public:
  using Clock = std::chrono::steady_clock;

  /// Uses standard error, if that is a terminal. A \p Total of zero means that
  /// the step counts bytes, with no end in sight.
  explicit Progress(const Twine &Activity, uint64_t Total = 0);
  /// Shows nothing if \p Terminal is null.
  Progress(const Twine &Activity, uint64_t Total, raw_ostream *Terminal,
           Clock::duration Interval);
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress();

  void advance(uint64_t Amount = 1);
  /// For a step that has more to tell than a count.
  void show(llvm::function_ref<std::string()> Figure);
  /// For a step that takes minutes: without a terminal, it writes a line to
  /// standard error now and then.
  void alsoLog();

private:
  std::string Activity;
  uint64_t Done = 0, Total;
  raw_ostream *Terminal;
  Clock::duration Interval;
  Clock::time_point Due;
  bool IsShown = false, IsLog = false;
};

} // namespace gbt

#endif // GBT_SUPPORT_PROGRESS_H
