// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The library functions that the code under test gets from gbt: those that
// allocate, that end the program, or that fill a buffer without a model.

#include "Monitor.h"
#include "llvm/Support/MathExtras.h"
#include <cstdarg>
#include <cstring>
#include <new>

namespace gbt {

using Origin = Arena::Origin;
using Release = Outcome::Release;

static uintptr_t allocateAligned(size_t Alignment, size_t Size) {
  Monitor &M = Monitor::active();
  if (!llvm::isPowerOf2_64(Alignment))
    M.fail(FaultKind::Undefined);
  if (++M.Seen.NumAllocations == M.FailingAllocation) {
    errno = ENOMEM;
    return 0;
  }
  return M.allocate(Size, Alignment, Origin::Malloc);
}

static uintptr_t allocate(size_t Size) { return allocateAligned(1, Size); }

static uintptr_t allocateZeroed(size_t Count, size_t Each) {
  const size_t Size = llvm::SaturatingMultiply(Count, Each);
  const uintptr_t Address = allocate(Size);
  if (Address)
    std::memset(bytesAt(Address), 0, Size);
  return Address;
}

template <Release By> static void release(uintptr_t Address) {
  Monitor &M = Monitor::active();
  if (M.Memory.contains(Address))
    M.release(Address, By);
  else if (By != Release::Free)
    // The C++ library's own code hands out memory, as in ostringstream::str.
    std::free(bytesAt(Address));
}

static void deleteSized(uintptr_t Address, size_t Size) {
  Monitor &M = Monitor::active();
  if (M.Memory.contains(Address) && M.Memory.at(Address).Size != Size) {
    if (M.Memory.at(Address).From == Origin::Input)
      M.stop(RunStatus::Rejected);
    M.fail(FaultKind::BadFree);
  }
  release<Release::Delete>(Address);
}

static uintptr_t reallocate(uintptr_t Old, size_t Size) {
  Monitor &M = Monitor::active();
  if (Old && !M.Memory.contains(Old))
    M.stop(RunStatus::Blocked);
  const uintptr_t New = allocate(Size);
  if (!Old || !New)
    return New;
  std::memcpy(bytesAt(New), bytesAt(Old),
              std::min<uint64_t>(Size, M.Memory.at(Old).Size));
  M.release(Old, Release::Free);
  if (Size)
    return New;
  M.release(New, Release::Free);
  return 0;
}

template <Origin From>
static uintptr_t newAligned(size_t Size, size_t Alignment) {
  return Monitor::active().allocate(Size, Alignment, From);
}

template <Origin From> static uintptr_t newPlain(size_t Size) {
  return newAligned<From>(Size, 1);
}

static void exitWith(int Status) {
  Monitor &M = Monitor::active();
  M.Seen.ExitStatus = Status;
  M.end(Outcome::Ending::Exited);
}

static void abortRun() {
  Monitor &M = Monitor::active();
  if (M.AbortIsAssumption)
    M.end(Outcome::Ending::Aborted);
  M.fail(FaultKind::Abort);
}

static int ignore() { return 0; }

static int formatListBounded(char *To, size_t Room, const char *Format,
                             va_list Arguments) {
  Monitor &M = Monitor::active();
  va_list Again;
  va_copy(Again, Arguments);
  const int Length = std::vsnprintf(nullptr, 0, Format, Again);
  va_end(Again);
  const size_t Size = std::min(Room, size_t(std::max(Length, 0)) + 1);
  hooks::fill(addressOf(To), Size, 0);
  M.spend(300 + 4 * Size);
  return std::vsnprintf(To, Size, Format, Arguments);
}

static int formatList(char *To, const char *Format, va_list Arguments) {
  return formatListBounded(To, SIZE_MAX, Format, Arguments);
}

static int formatBounded(char *To, size_t Room, const char *Format, ...) {
  va_list Arguments;
  va_start(Arguments, Format);
  const int Length = formatListBounded(To, Room, Format, Arguments);
  va_end(Arguments);
  return Length;
}

static int format(char *To, const char *Format, ...) {
  va_list Arguments;
  va_start(Arguments, Format);
  const int Length = formatList(To, Format, Arguments);
  va_end(Arguments);
  return Length;
}

static size_t readStream(void *To, size_t Each, size_t Count, FILE *From) {
  hooks::fill(addressOf(To), llvm::SaturatingMultiply(Each, Count), 0);
  return std::fread(To, Each, Count, From);
}

static size_t writeStream(void *From, size_t Each, size_t Count, FILE *To) {
  Monitor::active().checkRange(addressOf(From), addressOf(From),
                               llvm::SaturatingMultiply(Each, Count), false);
  return std::fwrite(From, Each, Count, To);
}

static char *readLine(char *To, int Room, FILE *From) {
  hooks::fill(addressOf(To), std::max(Room, 0), 0);
  return std::fgets(To, Room, From);
}

static int closeStream(FILE *Stream) {
  Monitor &M = Monitor::active();
  auto Open = llvm::find_if(M.OpenStreams,
                            [&](auto &Each) { return Each.first == Stream; });
  if (Open == M.OpenStreams.end()) {
    if (Stream == stdin || Stream == stdout || Stream == stderr)
      M.stop(RunStatus::Blocked);
    M.fail(Stream ? FaultKind::BadFree : FaultKind::NullAccess);
  }
  M.Released[Open->second] = Release::Close;
  // It is closed after the run, so that a later use cannot harm the worker.
  M.ClosedStreams.push_back(Stream);
  M.OpenStreams.erase(Open);
  return std::fflush(Stream);
}

static char *nextToken(char *Text, const char *Separators) {
  Monitor &M = Monitor::active();
  M.checkString(addressOf(Text ? Text : M.NextToken));
  hooks::fill(addressOf(Text ? Text : M.NextToken), 1, 0);
  return strtok_r(Text, M.checkString(addressOf(Separators)).data(),
                  &M.NextToken);
}

static void sortArray(void *First, size_t Count, size_t Each,
                      int (*Compare)(const void *, const void *)) {
  hooks::fill(addressOf(First), llvm::SaturatingMultiply(Each, Count), 0);
  std::qsort(First, Count, Each, Compare);
}

void *interceptor(StringRef Symbol) {
  struct Entry {
    /// A star at the end stands for further parameters, which are ignored.
    StringRef Name;
    void *Function;
  };
  auto Of = [](auto *Function) { return reinterpret_cast<void *>(Function); };
  const Entry Table[] = {
      {"malloc", Of(allocate)},
      {"calloc", Of(allocateZeroed)},
      {"realloc", Of(reallocate)},
      {"aligned_alloc", Of(allocateAligned)},
      {"free", Of(release<Release::Free>)},
      {"_ZnwmSt11align_val_t*", Of(newAligned<Origin::New>)},
      {"_ZnamSt11align_val_t*", Of(newAligned<Origin::NewArray>)},
      {"_Znwm*", Of(newPlain<Origin::New>)},
      {"_Znam*", Of(newPlain<Origin::NewArray>)},
      {"_ZdlPvm*", Of(deleteSized)},
      {"_ZdlPv*", Of(release<Release::Delete>)},
      {"_ZdaPv*", Of(release<Release::DeleteArray>)},
      {"exit", Of(exitWith)},
      {"_exit", Of(exitWith)},
      {"_Exit", Of(exitWith)},
      {"quick_exit", Of(exitWith)},
      {"abort", Of(abortRun)},
      {"atexit", Of(ignore)},
      {"__cxa_atexit", Of(ignore)},
      {"__cxa_thread_atexit", Of(ignore)},
      {"sprintf", Of(format)},
      {"snprintf", Of(formatBounded)},
      {"vsprintf", Of(formatList)},
      {"vsnprintf", Of(formatListBounded)},
      {"fread", Of(readStream)},
      {"fwrite", Of(writeStream)},
      {"fgets", Of(readLine)},
      {"fclose", Of(closeStream)},
      {"strtok", Of(nextToken)},
      {"qsort", Of(sortArray)},
      {"__gbt_ran_out", Of(hooks::ranOut)},
      {AssumeHook, Of(hooks::assume)},
      {SwitchHook, Of(hooks::readSwitch)},
      {MarkHook, Of(hooks::mark)},
      {ComparedHook, Of(hooks::compareStrings)}};
  for (auto [Name, Function] : Table)
    if (Name.consume_back("*") ? Symbol.starts_with(Name) : Symbol == Name)
      return Function;
  return nullptr;
}

} // namespace gbt

// The C++ library's own code frees memory that the code under test allocated,
// as getline does when a string grows.
void operator delete(void *Memory) noexcept {
  const uintptr_t Address = gbt::addressOf(Memory);
  if (gbt::Monitor::isActive() &&
      gbt::Monitor::active().Memory.contains(Address))
    gbt::Monitor::active().Memory.at(Address).IsLive = false;
  else
    std::free(Memory);
}

void operator delete(void *Memory, size_t) noexcept { operator delete(Memory); }
