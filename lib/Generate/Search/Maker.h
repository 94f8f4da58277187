// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Makes up values and calls for a test, from their types and from the constants
// of the code. Where a value needs an object, it adds the calls that make one.

#ifndef GBT_LIB_GENERATE_SEARCH_MAKER_H
#define GBT_LIB_GENERATE_SEARCH_MAKER_H

#include "../Slots.h"
#include "Catalog.h"
#include "Random.h"

namespace gbt {

class Maker {
public:
  /// What it makes goes into the step \p Position of \p T, which may be one
  /// past the last. It draws on the constants around the callable \p Focus.
  Maker(const Catalog &Menu, Random &Dice, Test &T, size_t Position,
        CallableIndex Focus);

  /// Steps that it inserts move this on.
  size_t position() const { return Position; }

  /// A value for \p Like, whose own value is not touched. Call repair
  /// afterwards.
  Value make(const Slot &Like);
  /// Inserts a call ahead of the position. \p Given is its argument \p Number.
  void addStep(CallableIndex Callee, uint32_t Number = NoIndex,
               Value Given = {});

  uint64_t scalar(const Type &Of, unsigned Width);
  /// A few elements' worth of bytes.
  std::string packed(const Type &Element);

private:
  uint64_t integer(const Type &Of, unsigned Width);
  double real();
  Value makeOf(TypeIndex Of, uint32_t Depth, const Member *Declared = nullptr);
  std::vector<Value> makeMembers(ArrayRef<Member> Members, uint32_t Depth);
  Value makeElements(Value::Kind Is, const Slot &Like, uint64_t Count);
  Value makePointer(const Slot &Like);
  std::optional<Value> echo(const Slot &Like);
  std::optional<Value> reuse(const Slot &Like);
  std::optional<Value> produce(const Slot &Like);

  const Catalog &Menu;
  const Interface &Api;
  Random &Dice;
  Test &T;
  size_t Position;
  const CodeMap::Surroundings *Around;
  /// How many calls are being made up, each for the one before.
  unsigned Nesting = 0;
  /// Keeps structures that branch from growing without end.
  int BlocksLeft = 12;
  /// Those made so far that are not in the test yet.
  SmallVector<std::pair<BlockId, TypeIndex>> NewBlocks;
};

/// The bits of \p Number in a Float that is \p Width bits wide, and back.
uint64_t floatBits(double Number, unsigned Width);
double floatValue(uint64_t Bits, unsigned Width);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEARCH_MAKER_H
