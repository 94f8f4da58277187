// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/Progress.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

namespace gbt {

constexpr StringRef EraseLine = "\r\x1b[K";

static raw_ostream *terminal() {
  bool CanErase = llvm::errs().is_displayed() &&
                  llvm::sys::Process::GetEnv("TERM") != "dumb";
  return CanErase ? &llvm::errs() : nullptr;
}

Progress::Progress(const Twine &Activity, uint64_t Total)
    : Progress(Activity, Total, terminal(), std::chrono::milliseconds(250)) {}

Progress::Progress(const Twine &Activity, uint64_t Total, raw_ostream *Terminal,
                   Clock::duration Interval)
    : Activity(Activity.str()), Total(Total), Terminal(Terminal),
      Interval(Interval), Due(Clock::now() + Interval) {}

Progress::~Progress() {
  if (IsShown)
    *Terminal << EraseLine;
}

void Progress::alsoLog() {
  if (Terminal)
    return;
  IsLog = true;
  Terminal = &llvm::errs();
  Interval = std::chrono::seconds(15);
  Due = Clock::now() + Interval / 3;
}

void Progress::show(llvm::function_ref<std::string()> Figure) {
  if (!Terminal || Clock::now() < Due)
    return;
  Due = Clock::now() + Interval;
  IsShown = !IsLog;
  const std::string Line = "gbt: " + Activity + ": " + Figure();
  *Terminal << (IsLog ? Line + "\n" : EraseLine.str() + Line);
}

void Progress::advance(uint64_t Amount) {
  Done += Amount;
  show([&] {
    return Total ? (Twine(Done) + "/" + Twine(Total)).str()
                 : (Twine(Done / 1000) + " kB").str();
  });
}

} // namespace gbt
