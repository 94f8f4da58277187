// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The memory of the code under test: its globals, locals, heap and inputs.
// Nothing is reused within a run, so each address belongs to one object for
// good, and starting the next run costs one copy of the globals.

#ifndef GBT_LIB_GENERATE_NATIVE_ARENA_H
#define GBT_LIB_GENERATE_NATIVE_ARENA_H

#include "gbt/Generate/Test.h"
#include <memory>

namespace gbt {

class Arena {
public:
  enum class Origin : uint8_t {
    Constant,
    Variable,
    Local,
    /// Arguments and results.
    Scratch,
    /// A block of the test's.
    Input,
    Malloc,
    New,
    NewArray,
  };

  struct Object {
    uintptr_t Begin = 0;
    uint64_t Size = 0;
    Origin From = Origin::Scratch;
    bool IsLive = false;
    bool IsWritten = false;
    BlockId Block = 0;

    bool isOnHeap() const { return From >= Origin::Malloc; }
    bool holds(uintptr_t Address, uint64_t Count) const {
      return Address - Begin <= Size && Count <= Size - (Address - Begin);
    }
  };

  /// The most that one run may allocate.
  static constexpr uint64_t RunLimit = 64 << 20;

  static Expected<std::unique_ptr<Arena>> create();
  ~Arena();

  bool contains(uintptr_t Address) const { return Address - Base < Capacity; }

  /// The object that \p Address is in or next to. It is a dead one of no size
  /// if there is none. The arena must contain the address.
  Object &at(uintptr_t Address) {
    const uint32_t Index = Owners[(Address - Base) / Granule];
    return Objects[Index < Objects.size() ? Index : 0];
  }
  llvm::MutableArrayRef<Object> objects() { return Objects; }
  /// Those made since beginRun.
  llvm::MutableArrayRef<Object> recent() {
    return objects().drop_front(FirstOfRun);
  }

  /// Its bytes are left as they were. Returns 0 if the run has had its share.
  uintptr_t allocate(uint64_t Size, uint64_t Alignment, Origin From,
                     BlockId Block = 0);

  /// Remembers the objects so far, and the contents of all but the constants
  /// that come first.
  void save();
  /// Goes back to that. Returns how many bytes it copied.
  uint64_t restore();
  /// What the \p Size saved bytes at \p Address were.
  StringRef saved(uintptr_t Address, uint64_t Size) const {
    return StringRef(SavedBytes).substr(Address - SavedFrom, Size);
  }
  /// With \p Downwards, objects will lie elsewhere and in the other order.
  void beginRun(bool Downwards);

private:
  static constexpr uint64_t Capacity = 1 << 30, Granule = 16;

  Arena(uintptr_t Base, uint32_t *Owners);

  const uintptr_t Base;
  /// For each granule, an index into Objects, which may be out of date.
  uint32_t *const Owners;
  std::vector<Object> Objects;
  /// What is free.
  uintptr_t Next, End;
  bool GrowsDown = false;
  size_t FirstOfRun = 1;

  uintptr_t SavedFrom = 0;
  std::string SavedBytes;
  size_t FirstSaved = 0;
  std::vector<Object> SavedObjects;
};

inline char *bytesAt(uintptr_t Address) {
  return reinterpret_cast<char *>(Address);
}
inline uintptr_t addressOf(const void *Pointer) {
  return reinterpret_cast<uintptr_t>(Pointer);
}

} // namespace gbt

#endif // GBT_LIB_GENERATE_NATIVE_ARENA_H
