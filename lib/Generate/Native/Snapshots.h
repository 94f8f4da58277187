// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The state that a run has left, as a string from which another can go on.
//
// It has the variables that differ from their start, and the objects that those
// or the state's own pointer lead to. Objects are numbered in the order in
// which they are met, so two states are equal strings wherever their objects
// lay. Whatever looks like a pointer is taken for one. That may mislead a
// search, but no more, since each test is run again as a whole.

#ifndef GBT_LIB_GENERATE_NATIVE_SNAPSHOTS_H
#define GBT_LIB_GENERATE_NATIVE_SNAPSHOTS_H

#include "Monitor.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace gbt {

class Snapshots {
public:
  /// The arena has just been saved. The objects at \p Ignored are left out.
  Snapshots(Monitor &Watcher, const llvm::DenseSet<uintptr_t> &Ignored);

  void capture(uintptr_t Root, std::string &Into);
  /// At the start of a run. Returns the root.
  uintptr_t restore(StringRef From);

private:
  uint64_t encode(uint64_t Word);

  Monitor &Watcher;
  Arena &Memory;
  /// The arena's objects from the program's start that may change, and how many
  /// it had in all.
  std::vector<uint32_t> Lasting;
  size_t NumSaved = 0;
  /// Those that the snapshot at hand has.
  std::vector<uint32_t> Met;
  llvm::DenseMap<uint32_t, uint32_t> Numbers;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_NATIVE_SNAPSHOTS_H
