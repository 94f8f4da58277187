// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Monitor.h"
#include "gbt/Generate/Sequences.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>
#include <cstring>
#include <pthread.h>
#include <sys/time.h>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void _pthread_cleanup_pop(_pthread_cleanup_buffer *, int);

namespace gbt {

using Origin = Arena::Origin;

/// Addresses below this come from a null pointer.
constexpr uintptr_t NullPage = 4096;
/// Sanitizers make frames larger, so tests keep well below the usual 8 MB.
constexpr uintptr_t StackShare = 1 << 20;
constexpr size_t MaxOperands = 512, MaxStrings = 64, MaxSuspects = 4096;

/// Has the call to the kernel that raised SIGSYS fail.
static void refuse([[maybe_unused]] mcontext_t &Registers) {
#if defined(__x86_64__)
  Registers.gregs[REG_RAX] = -EPERM;
#elif defined(__aarch64__)
  Registers.regs[0] = -EPERM;
#endif
}

void Monitor::onSignal(int Number, siginfo_t *Info, void *Context) {
  Monitor &M = *Active;
  if (Number == SIGALRM) {
    // Code without checks can hang too, as on a mutex.
    if (std::exchange(M.NumGuardsSeen, M.NumGuards) == M.NumGuards &&
        M.IsGuarding)
      M.stop(RunStatus::OverLimit);
    return;
  }
  // z3 looks up the number of processors, and can do without.
  if (Number == SIGSYS && !M.IsGuarding)
    return refuse(static_cast<ucontext_t *>(Context)->uc_mcontext);
  if (!M.IsGuarding) {
    std::signal(Number, SIG_DFL);
    std::raise(Number);
  }
  // A jump out of sscanf or sprintf would have glibc unlock a stream that has
  // no lock. This empties its list of such things to do.
  _pthread_cleanup_buffer None = {};
  _pthread_cleanup_pop(&None, /*execute=*/0);
  if (Number == SIGSYS)
    M.stop(RunStatus::Blocked);
  if (Number == SIGSEGV || Number == SIGBUS)
    M.fail(addressOf(Info->si_addr) < NullPage && Info->si_code != SI_KERNEL
               ? FaultKind::NullAccess
               : FaultKind::OutOfBounds);
  M.fail(Number == SIGFPE    ? FaultKind::DivisionByZero
         : Number == SIGABRT ? FaultKind::Abort
                             : FaultKind::Undefined);
}

void Monitor::activate() {
  Active = this;
  constexpr size_t HandlerStack = 1 << 16;
  stack_t Stack = {};
  Stack.ss_sp = new char[HandlerStack];
  Stack.ss_size = HandlerStack;
  sigaltstack(&Stack, nullptr);
  struct sigaction Action = {};
  Action.sa_sigaction = onSignal;
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (int Number :
       {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS, SIGALRM})
    sigaction(Number, &Action, nullptr);
  const itimerval Watchdog = {{2, 0}, {2, 0}};
  setitimer(ITIMER_REAL, &Watchdog, nullptr);
}

bool Monitor::guard(llvm::function_ref<void()> Code) {
  ++NumGuards;
  StackLimit = addressOf(__builtin_frame_address(0)) - StackShare;
  if (sigsetjmp(Exit, /*savemask=*/0)) {
    IsGuarding = false;
    forgetExceptions();
    return false;
  }
  IsGuarding = true;
  Code();
  IsGuarding = false;
  return true;
}

void Monitor::stop(RunStatus Status) {
  Seen.Status = Status;
  Seen.Stop.Site = Site;
  siglongjmp(Exit, 1);
}

void Monitor::end(Outcome::Ending How) {
  Seen.Ended = How;
  stop(RunStatus::Passed);
}

[[gnu::noinline]] void Monitor::fail(FaultKind Kind, SiteIndex At) {
  if (At)
    Site = At;
  Seen.Stop.Kind = Kind;
  Seen.Ended = Outcome::Ending::Faulted;
  // Outside the code under test, the fault is the test's own.
  stop(Site && IsCounting ? RunStatus::Faulted : RunStatus::Rejected);
}

uintptr_t Monitor::allocate(uint64_t Size, uint64_t Alignment, Origin From,
                            BlockId Block) {
  const uintptr_t Address = Memory.allocate(Size, Alignment, From, Block);
  if (!Address)
    stop(RunStatus::OverLimit);
  spend(20 + Size / 8);
  std::memset(bytesAt(Address), Pattern, Size);
  return Address;
}

void Monitor::checkRange(uintptr_t Base, uintptr_t Address, uint64_t Size,
                         bool IsWritten, SiteIndex At) {
  if (!Memory.contains(Base)) {
    if (Base < NullPage)
      fail(FaultKind::NullAccess, At);
    // It is the library's or a register, or else a signal will come.
    if (At)
      Site = At;
    return;
  }
  Arena::Object &O = Memory.at(Base);
  if (!O.holds(Address, Size)) {
    Seen.Overrun = O.Block;
    Seen.Needed = llvm::SaturatingAdd<uint64_t>(Address - O.Begin, Size);
    fail(FaultKind::OutOfBounds, At);
  }
  if (!O.IsLive)
    fail(FaultKind::UseAfterFree, At);
  if (IsWritten && O.From == Origin::Constant)
    fail(FaultKind::Undefined, At);
  O.IsWritten |= IsWritten;
}

StringRef Monitor::checkString(uintptr_t Address) {
  checkRange(Address, Address, 1, false);
  if (!Memory.contains(Address))
    return bytesAt(Address);
  const Arena::Object &O = Memory.at(Address);
  const size_t Length = strnlen(bytesAt(Address), O.Begin + O.Size - Address);
  checkRange(Address, Address, Length + 1, false);
  spend(Length / 8);
  return {bytesAt(Address), Length};
}

void Monitor::release(uintptr_t Address, Outcome::Release By) {
  using enum Outcome::Release;
  Arena::Object &O = Memory.at(Address);
  const Origin Wanted = By == Free     ? Origin::Malloc
                        : By == Delete ? Origin::New
                                       : Origin::NewArray;
  if (O.Begin != Address || !O.IsLive ||
      (O.From != Wanted && O.From != Origin::Input)) {
    if (O.From == Origin::Scratch || (O.From == Origin::Input && O.IsLive))
      stop(RunStatus::Rejected);
    fail(FaultKind::BadFree);
  }
  O.IsLive = false;
  if (O.From == Origin::Input)
    Released[O.Block] = By;
}

void hooks::mark(uint32_t Marker) {
  Monitor &M = Monitor::active();
  Run &Seen = M.Seen;
  Seen.Work += 3;
  if (Marker < Seen.Counts.size()) {
    if (M.IsCounting && Seen.Counts[Marker]++ == 0)
      Seen.Markers.push_back(Marker);
  } else if (Marker == PauseMarker) {
    M.WasCounting = std::exchange(M.IsCounting, false);
  } else if (Marker == ResumeMarker) {
    M.IsCounting = M.WasCounting;
  }
}

int32_t hooks::readSwitch(uint32_t Switch) {
  Monitor &Watcher = Monitor::active();
  if (!llvm::is_contained(Watcher.Seen.Switches, Switch))
    Watcher.Seen.Switches.push_back(Switch);
  return Watcher.Switches[Switch];
}

void hooks::fault(uint32_t Kind, SiteIndex At) {
  Monitor::active().fail(FaultKind(Kind), At);
}

void hooks::assume(int Holds) {
  if (!Holds)
    Monitor::active().stop(RunStatus::Rejected);
}

void hooks::tick() {
  Monitor &M = Monitor::active();
  M.spend(5);
  if (addressOf(__builtin_frame_address(0)) < M.StackLimit)
    M.stop(RunStatus::OverLimit);
}

[[gnu::flatten]] void hooks::access(uintptr_t Base, uintptr_t Address,
                                    uint32_t Bits, SiteIndex At) {
  Monitor &M = Monitor::active();
  const uint32_t Size = Bits & AccessSize;
  M.Seen.Work += 3;
  M.checkRange(Base, Address, Size, Bits & IsWrite, At);
  if (Address & ((1U << (Bits >> AlignmentShift & 31)) - 1))
    M.fail(FaultKind::Undefined, At);
  if (!(Bits & IsSourceRead))
    return;
  ++M.NumReads;
  if (!M.Memory.contains(Address) || uint8_t(*bytesAt(Address)) != M.Pattern)
    return;
  if (llvm::all_equal(StringRef(bytesAt(Address), Size)) &&
      M.Seen.Suspects.size() < MaxSuspects)
    M.Seen.Suspects.push_back({M.NumReads, !M.IsCounting ? 0
                                           : At          ? At
                                                         : M.Site});
}

void hooks::fill(uintptr_t To, uint64_t Size, SiteIndex At) {
  Monitor &M = Monitor::active();
  if (Size)
    M.checkRange(To, To, Size, true, At);
  M.spend(Size / 16);
}

void hooks::transfer(uintptr_t To, uintptr_t From, uint64_t Size,
                     uint32_t MayOverlap, SiteIndex At) {
  Monitor &M = Monitor::active();
  if (Size)
    M.checkRange(From, From, Size, false, At);
  fill(To, Size, At);
  if (!MayOverlap && To != From && (To - From < Size || From - To < Size))
    M.fail(FaultKind::Undefined, At);
}

void hooks::offset(uintptr_t Base, uintptr_t Result, uint32_t MayBeNull,
                   uint32_t MayBeBelow, SiteIndex At) {
  Monitor &M = Monitor::active();
  if (!Base && (Result || !MayBeNull))
    M.fail(FaultKind::NullAccess, At);
  // Stepping a little outside an object is common and harmless. Wrapping around
  // the addresses is neither.
  if (M.Memory.contains(Base) &&
      (Result >> 48 ||
       (!MayBeBelow && Result < std::min(Base, M.Memory.at(Base).Begin)))) {
    M.Seen.Overrun = M.Memory.at(Base).Block;
    M.Seen.Needed = UINT32_MAX;
    M.fail(FaultKind::OutOfBounds, At);
  }
}

void hooks::nonNull(uintptr_t Pointer, SiteIndex At) {
  if (Pointer < NullPage)
    Monitor::active().fail(FaultKind::NullAccess, At);
}

void hooks::escape(uintptr_t Pointer, uint32_t IsString, SiteIndex At) {
  Monitor &M = Monitor::active();
  M.spend(30);
  if (At)
    M.Site = At;
  if (IsString)
    M.checkString(Pointer);
  else if (M.Memory.contains(Pointer))
    M.checkRange(Pointer, Pointer, 0, false);
}

uintptr_t hooks::local(uint64_t Size, uint64_t Alignment) {
  return Monitor::active().allocate(Size, Alignment, Origin::Local);
}

void hooks::lifetime(uintptr_t Local, uint32_t Begins) {
  Monitor &M = Monitor::active();
  Arena::Object &O = M.Memory.at(Local);
  if (Begins && !O.IsLive) {
    M.spend(O.Size / 16);
    std::memset(bytesAt(O.Begin), M.Pattern, O.Size);
  }
  O.IsLive = Begins;
}

static void note(Monitor &M, const ComparedPair &C, uint64_t Distance,
                 bool Result) {
  Run &Seen = M.Seen;
  Seen.Work += 3;
  Run::Nearness &Near = Seen.Comparisons[C.Index];
  const bool IsFirst = !Near.Outcomes;
  if (IsFirst)
    Seen.Compared.push_back(C.Index);
  const bool IsNearest = IsFirst || Distance < Near.Distance;
  if (IsNearest)
    Near = {Distance, C.Left, C.Right, Near.Outcomes};
  Near.Outcomes |= 1 << Result;
  if (!M.KeepsOperands)
    return;
  // A loop must not crowd out the comparisons that are made once.
  if (IsNearest ? Seen.Numbers.size() < 8 * MaxOperands
                : Seen.Numbers.size() < MaxOperands &&
                      (++M.NumOperands < 64 ||
                       (M.NumOperands * 2654435761U + M.Salt) % 1021 < 64))
    Seen.Numbers.push_back(C);
}

void hooks::compare(uint32_t Index, uint64_t Left, uint64_t Right,
                    uint32_t Width, uint32_t Result) {
  note(Monitor::active(), {Index, uint8_t(Width), false, Left, Right},
       std::min(Left - Right, Right - Left), Result);
}

void hooks::compareFloats(uint32_t Index, double Left, double Right,
                          uint32_t Result) {
  // Doubles that are not negative are ordered as their bits are.
  note(Monitor::active(),
       {Index, 8, true, llvm::bit_cast<uint64_t>(Left),
        llvm::bit_cast<uint64_t>(Right)},
       llvm::bit_cast<uint64_t>(std::fabs(Left - Right)), Result);
}

void hooks::dispatch(uint32_t First, uint64_t Value, const uint64_t *Cases,
                     uint32_t NumCases, uint32_t Width) {
  // The cases are in order. Those around the value are the nearest, and one
  // more makes sure that each has its turn.
  Monitor &M = Monitor::active();
  const uint32_t Above =
      std::lower_bound(Cases, Cases + NumCases, Value) - Cases;
  for (uint32_t Case :
       {Above, Above - 1,
        M.KeepsOperands ? uint32_t((M.Salt + M.NumOperands) % NumCases)
                        : NumCases})
    if (Case < NumCases)
      compare(First + Case, Value, Cases[Case], Width, Value == Cases[Case]);
}

void hooks::compareStrings(uintptr_t Left, uintptr_t Right, uint64_t Most) {
  Monitor &M = Monitor::active();
  if (!M.Memory.contains(Left) || !M.Memory.contains(Right))
    return;
  auto Rest = [&](uintptr_t Address) {
    const Arena::Object &O = M.Memory.at(Address);
    if (!O.holds(Address, 0))
      return StringRef();
    return StringRef(bytesAt(Address), std::min({O.Begin + O.Size - Address,
                                                 Most, uint64_t(64)}));
  };
  if (M.Memory.at(Left).From == Origin::Constant)
    std::swap(Left, Right);
  const StringRef Has = Rest(Left), Wanted = Rest(Right);
  const size_t Matched =
      std::mismatch(Has.begin(), Has.end(), Wanted.begin(), Wanted.end())
          .first -
      Has.begin();
  if (M.Memory.at(Right).From == Origin::Constant && Matched &&
      M.Seen.Matches.size() < MaxOperands)
    M.Seen.Matches.push_back(uint16_t(Right * 0x9e3779b1 >> 12) + Matched);
  if (!M.KeepsOperands || Has == Wanted)
    return;
  // Where a parser gets stuck, it has made the last of its comparisons.
  auto &Strings = M.Seen.Strings;
  auto Same =
      llvm::find_if(Strings, [&](auto &S) { return S.second == Wanted; });
  if (Same == Strings.end() && Strings.size() < MaxStrings)
    Strings.emplace_back(Has, Wanted);
  else if (Same != Strings.end() && (M.Salt >> ++M.NumOperands % 16 & 3))
    Same->first = Has;
}

void hooks::takeInput(uintptr_t Queue) {
  Monitor::active().Inputs.push_back(Queue);
}

void hooks::ranOut() { Monitor::active().end(Outcome::Ending::RanOut); }

void hooks::missing() { Monitor::active().stop(RunStatus::Blocked); }

} // namespace gbt
