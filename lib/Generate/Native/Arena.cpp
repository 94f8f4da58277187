// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Arena.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MathExtras.h"
#include <sys/mman.h>

namespace gbt {

/// Code that hashes or sorts pointers then does the same in every process.
constexpr uintptr_t UsualBase = 0x20'0000'0000;

Expected<std::unique_ptr<Arena>> Arena::create() {
  void *Memory = mmap(bytesAt(UsualBase), Capacity + Capacity / Granule * 4,
                      PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Memory == MAP_FAILED)
    return llvm::createStringError(
        "cannot reserve addresses for the code under test: " +
        llvm::sys::StrError() + "; check 'ulimit -v'");
  return std::unique_ptr<Arena>(new Arena(
      addressOf(Memory),
      reinterpret_cast<uint32_t *>(static_cast<char *>(Memory) + Capacity)));
}

Arena::Arena(uintptr_t Base, uint32_t *Owners)
    : Base(Base), Owners(Owners), Objects(1), Next(Base),
      End(Base + Capacity / 2) {}

Arena::~Arena() { munmap(bytesAt(Base), Capacity + Capacity / Granule * 4); }

uintptr_t Arena::allocate(uint64_t Size, uint64_t Alignment, Origin From,
                          BlockId Block) {
  // A margin on each side keeps a pointer that has just left its object with
  // it.
  constexpr uint64_t Margin = 2 * Granule;
  Alignment = std::max(Alignment, Granule);
  if (Size > Capacity || Size + 2 * (Margin + Alignment) > End - Next)
    return 0;
  const uintptr_t Begin = GrowsDown
                              ? llvm::alignDown(End - Margin - Size, Alignment)
                              : llvm::alignTo(Next + Margin, Alignment);
  const uintptr_t Low = GrowsDown ? Begin - Margin : Next;
  const uintptr_t High =
      GrowsDown ? End : llvm::alignTo(Begin + Size, Granule) + Margin;
  std::fill(Owners + (Low - Base) / Granule, Owners + (High - Base) / Granule,
            uint32_t(Objects.size()));
  if (GrowsDown)
    End = Low;
  else
    Next = High;
  Objects.push_back({Begin, Size, From, /*IsLive=*/true, false, Block});
  return Begin;
}

void Arena::save() {
  FirstSaved = 1;
  while (FirstSaved < Objects.size() &&
         Objects[FirstSaved].From == Origin::Constant)
    ++FirstSaved;
  SavedFrom = FirstSaved < Objects.size() ? Objects[FirstSaved].Begin : Next;
  SavedBytes.assign(bytesAt(SavedFrom), Next - SavedFrom);
  SavedObjects.assign(Objects.begin() + FirstSaved, Objects.end());
}

uint64_t Arena::restore() {
  llvm::copy(SavedBytes, bytesAt(SavedFrom));
  Next = SavedFrom + SavedBytes.size();
  Objects.resize(FirstSaved);
  llvm::append_range(Objects, SavedObjects);
  return SavedBytes.size();
}

void Arena::beginRun(bool Downwards) {
  GrowsDown = Downwards;
  End = std::min(Next + RunLimit, Base + Capacity - RunLimit);
  FirstOfRun = Objects.size();
}

} // namespace gbt
