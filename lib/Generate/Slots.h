// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A *slot* is a value of a test together with the type that it has there. These
// functions look at a test slot by slot, and keep it well formed.

#ifndef GBT_LIB_GENERATE_SLOTS_H
#define GBT_LIB_GENERATE_SLOTS_H

#include "gbt/Generate/Test.h"

namespace gbt {

/// The most elements that a block has, and the most calls that a test makes
/// unless it is a sequence.
constexpr uint64_t MaxCount = 1 << 17;
constexpr size_t MaxSteps = 48;

struct Slot {
  Value *V = nullptr;
  const Type *Of = nullptr;
  /// Of->Element, or the type of the values if this is a queue.
  TypeIndex Element = NoIndex;
  /// The results of the steps before this one are at hand. It is 0 for a
  /// global.
  uint32_t Step = 0;
  /// How many pointers lead here.
  uint32_t Depth = 0;
  /// Null for an element, a global and a queue.
  const Member *Declared = nullptr;
  /// For a pointer with a Member::Length, that sibling.
  Value *Length = nullptr;
  const Member *LengthDeclared = nullptr;
  bool IsQueue = false;

  /// Of a scalar, how many of its Bits count.
  unsigned width() const;
};

inline uint64_t maskOf(unsigned Width) {
  return Width >= 64 ? ~uint64_t(0) : (uint64_t(1) << Width) - 1;
}

/// In the order in which they are performed. Packed elements are no slots.
std::vector<Slot> slotsOf(const Interface &Api, Test &T);
Slot slotOfGlobal(const Interface &Api, GlobalIndex G, Value &V);

/// The number that \p Bits stand for in an integer of the type \p T.
int64_t signedValue(uint64_t Bits, const Type &T, unsigned Width);
uint64_t elementOf(const Value &V, const Type &Element, size_t Index);
void setElement(Value &V, const Type &Element, size_t Index, uint64_t Bits);
/// Adds elements that are zero, or drops some from the end.
void resize(Value &V, const Type &Element, size_t Count);

/// Whether the result of \p Callee can stand where \p Wanted does.
bool yields(const Interface &Api, const Callable &Callee, const Type &Wanted);

/// Makes \p T well formed, whatever it holds: values fit their types,
/// references lead somewhere, and each block is as long as its length says.
/// Returns false if it lacks an object that it cannot do without.
bool repair(const Interface &Api, Test &T);

/// Roughly how much there is to read.
uint32_t costOf(const Interface &Api, Test &T);

/// Inserts or removes a step. Call repair afterwards.
void insertStep(const Interface &Api, Test &T, size_t At, Step New);
void eraseStep(const Interface &Api, Test &T, size_t At);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SLOTS_H
