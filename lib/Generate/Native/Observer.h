// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads back from memory what a test can assert.

#ifndef GBT_LIB_GENERATE_NATIVE_OBSERVER_H
#define GBT_LIB_GENERATE_NATIVE_OBSERVER_H

#include "Monitor.h"
#include <functional>

namespace gbt {

class Observer {
public:
  using Caller =
      std::function<void(ThunkIndex, void **Arguments, void *Result)>;

  /// \p Globals has their addresses.
  Observer(const Interface &Api, const Test &T, Monitor &Watcher,
           ArrayRef<uintptr_t> Globals, Caller Call);

  void beforeStep();
  /// \p Results has where each step so far has put its result.
  StepOutcome afterStep(ArrayRef<uintptr_t> Results);

private:
  /// \p Depth is how many more pointers may be followed.
  Value read(uintptr_t At, TypeIndex Of, unsigned Depth);
  Value readField(uintptr_t Record, const Member &Field, unsigned Depth);
  Value readElements(uintptr_t At, TypeIndex Element, uint64_t Count,
                     unsigned Depth);
  Value readContainer(uintptr_t At, const Type &Of, unsigned Depth);
  Value readPointer(uintptr_t At, const Type &Of, unsigned Depth);
  Value readPointee(uintptr_t At, const Arena::Object &Within, const Type &Of,
                    unsigned Depth);
  StepOutcome readState();

  const Interface &Api;
  const Test &T;
  Monitor &Watcher;
  ArrayRef<uintptr_t> Globals;
  Caller Call;
  std::map<BlockId, TypeIndex> BlockTypes;
  /// Where the blocks are among the run's objects, of which so many are seen.
  std::vector<size_t> Blocks;
  size_t NumSeen = 0;
  /// Those of the steps before the one at hand.
  ArrayRef<uintptr_t> EarlierResults;
  StepOutcome Before;
};

/// Makes Unknown those parts of \p Kept in which \p Other differs.
void keepCommon(Outcome &Kept, const Outcome &Other, const Interface &Api,
                const Test &T);

} // namespace gbt

#endif // GBT_LIB_GENERATE_NATIVE_OBSERVER_H
