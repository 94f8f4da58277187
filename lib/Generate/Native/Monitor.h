// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Watches the code under test as it runs natively. That code calls the hooks
// below, which record its way and end it at its first fault. Ending it is a
// jump and not a crash, so a search loses nothing where most inputs fail.

#ifndef GBT_LIB_GENERATE_NATIVE_MONITOR_H
#define GBT_LIB_GENERATE_NATIVE_MONITOR_H

#include "Arena.h"
#include "Run.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <csetjmp>
#include <csignal>
#include <cstdio>

namespace gbt {

/// What an access is: its size, and above that these.
enum AccessBits : uint32_t {
  AccessSize = 0xffffff,
  /// The logarithm of the alignment.
  AlignmentShift = 24,
  IsWrite = 1U << 30,
  IsSourceRead = 1U << 31,
};

struct Monitor {
  explicit Monitor(Arena &Memory) : Memory(Memory) {}

  /// Makes this the monitor that hooks and signals report to, for the rest of
  /// the life of a worker.
  void activate();
  static Monitor &active() { return *Active; }
  static bool isActive() { return Active; }

  /// Runs \p Code until it returns or is stopped. Returns whether it returned.
  bool guard(llvm::function_ref<void()> Code);
  [[noreturn]] void stop(RunStatus Status);
  [[noreturn]] void end(Outcome::Ending How);
  /// At \p At, or else at the last call from the user's code.
  [[noreturn]] void fail(FaultKind Kind, SiteIndex At = 0);

  void spend(uint64_t Work) {
    if ((Seen.Work += Work) > WorkLimit)
      stop(RunStatus::OverLimit);
  }
  /// Memory that reads as never written.
  uintptr_t allocate(uint64_t Size, uint64_t Alignment, Arena::Origin From,
                     BlockId Block = 0);
  /// \p Address is computed from \p Base, and so must be in the same object.
  void checkRange(uintptr_t Base, uintptr_t Address, uint64_t Size,
                  bool IsWritten, SiteIndex At = 0);
  /// Returns the string at \p Address, which must end within its object.
  StringRef checkString(uintptr_t Address);
  void release(uintptr_t Address, Outcome::Release By);

  Arena &Memory;
  Run Seen;
  /// The user's code stores this before it calls any other.
  SiteIndex Site = 0;

  uint64_t WorkLimit = 0;
  /// What fresh memory holds.
  uint8_t Pattern = 0;
  /// Chooses among the cases of a switch, and the operands to keep.
  uint32_t Salt = 0;
  bool KeepsOperands = false;
  bool IsCounting = false;
  /// What that was ahead of the latest clause.
  bool WasCounting = false;
  bool AbortIsAssumption = false;
  uint32_t FailingAllocation = 0;
  /// Their values in the product at hand.
  std::vector<int32_t> Switches;

  uint64_t NumReads = 0, NumOperands = 0;
  std::map<BlockId, Outcome::Release> Released;
  std::vector<std::pair<FILE *, BlockId>> OpenStreams;
  std::vector<FILE *> ClosedStreams;
  /// The address of each queue that a Nondet stub took from, in order.
  std::vector<uintptr_t> Inputs;
  /// The state of strtok.
  char *NextToken = nullptr;
  /// The lowest address that the stack may reach.
  uintptr_t StackLimit = 0;

private:
  static void onSignal(int Number, siginfo_t *Info, void *Context);

  /// Neither a signal handler nor `malloc` has a parameter to bring it in.
  static inline Monitor *Active = nullptr;
  sigjmp_buf Exit;
  bool IsGuarding = false;
  /// For the watchdog: how many guards have begun, now and at its last call.
  uint64_t NumGuards = 0, NumGuardsSeen = 0;
};

/// What Checks.cpp has the code call.
namespace hooks {
void mark(uint32_t Marker);
void fault(uint32_t Kind, SiteIndex At);
void assume(int Holds);
int32_t readSwitch(uint32_t Switch);
/// At each call and each turn of a loop.
void tick();
void access(uintptr_t Base, uintptr_t Address, uint32_t Bits, SiteIndex At);
void fill(uintptr_t To, uint64_t Size, SiteIndex At);
void transfer(uintptr_t To, uintptr_t From, uint64_t Size, uint32_t MayOverlap,
              SiteIndex At);
/// \p Result is \p Base plus an offset, and is not accessed at once.
void offset(uintptr_t Base, uintptr_t Result, uint32_t MayBeNull,
            uint32_t MayBeBelow, SiteIndex At);
void nonNull(uintptr_t Pointer, SiteIndex At);
/// \p Pointer goes to code that has no checks.
void escape(uintptr_t Pointer, uint32_t IsString, SiteIndex At);
uintptr_t local(uint64_t Size, uint64_t Alignment);
void lifetime(uintptr_t Local, uint32_t Begins);
/// The operands are extended as the comparison takes them.
void compare(uint32_t Index, uint64_t Left, uint64_t Right, uint32_t Width,
             uint32_t Result);
void compareFloats(uint32_t Index, double Left, double Right, uint32_t Result);
/// Each of the \p Cases is a comparison, from \p First on.
void dispatch(uint32_t First, uint64_t Value, const uint64_t *Cases,
              uint32_t NumCases, uint32_t Width);
void compareStrings(uintptr_t Left, uintptr_t Right, uint64_t Most);
void takeInput(uintptr_t Queue);
void ranOut();
void missing();
} // namespace hooks

/// gbt's own version of the library's function \p Symbol, or null.
void *interceptor(StringRef Symbol);

/// Calls \p Thunk. Returns false if it throws, with the name of the type.
bool callCatching(void (*Thunk)(void *, void *), void *Arguments, void *Result,
                  std::string &Thrown);
/// After a jump out of a handler or out of unwinding.
void forgetExceptions();

} // namespace gbt

#endif // GBT_LIB_GENERATE_NATIVE_MONITOR_H
