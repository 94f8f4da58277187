// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A test as data: a few calls, with trees of values for their arguments. The
// search changes it, the machine and the engine perform it, and the writers
// print it along with its Outcome.
//
//   struct node tail = {.key = 2};       Step 0: list_new
//   list *l = list_new();                Step 1: list_add
//   list_add(l, &tail);                    Result of step 0
//                                          Block 1: {Parts: {Scalar 2, Zero}}
//
// A value does not know its type, which follows from where it stands.

#ifndef GBT_GENERATE_TEST_H
#define GBT_GENERATE_TEST_H

#include "gbt/Generate/Interface.h"
#include <map>
#include <set>

namespace gbt {

/// Names a block within its test, and is never 0.
using BlockId = uint32_t;

struct Value {
  enum class Kind : uint8_t {
    /// Of any type but a Reference or Class: 0, null, empty, or made of such.
    Zero,
    /// Bits, as the type or bit-field stores them. A wider Integer holds them
    /// extended by its sign, and a wider Float holds the double that they are.
    Scalar,
    /// The fields of a Struct, in Parts; the one member of a Union, whose
    /// number
    /// is Id; or the elements of an Array or Container. Fields and elements of
    /// an Array that are left out at the end are Zero.
    Aggregate,
    /// A pointer to elements of its own, at least one, which are the block Id.
    /// Text includes its terminator. The elements of void are bytes. A pointer
    /// to a Stream has the stream's contents in Bytes, which may be none.
    Block,
    /// A pointer to the element Bits of the block Id, or just past its last.
    /// The block began earlier: globals come first, then the steps in
    /// pre-order.
    Alias,
    /// What the step Id returned. Where a pointer or reference is wanted and
    /// the
    /// step returned an object, its address; where an object is wanted, a copy.
    Result,
    /// The pointer that an earlier step has left in the first element of the
    /// block Id.
    Output,
    /// A pointer to the callable Id.
    Function,
    /// Only in an Outcome: nothing is to be asserted of it...
    Unknown,
    /// ...or only that it is not null.
    NonNull,
  };

  Kind Is = Kind::Zero;
  uint32_t Id = 0;
  uint64_t Bits = 0;
  /// Elements are in Bytes, as memory holds them, if they are packed.
  std::vector<Value> Parts;
  std::string Bytes;

  bool operator==(const Value &) const = default;
};

/// Whether elements of this type are kept in Value::Bytes.
inline bool isPacked(const Type &T) {
  return T.Is == Type::Kind::Void || T.Is == Type::Kind::Stream ||
         (T.isScalar() && T.Size <= 8);
}

/// The distance between two elements of this type.
inline uint64_t strideOf(const Type &T) {
  return T.Is == Type::Kind::Stream || T.Size == 0 ? 1 : T.Size;
}

/// How many elements of the type \p Element the value \p V spells out.
inline size_t countOf(const Value &V, const Type &Element) {
  return isPacked(Element) ? V.Bytes.size() / strideOf(Element)
                           : V.Parts.size();
}

struct Step {
  CallableIndex Callee = 0;
  std::vector<Value> Arguments;

  bool operator==(const Step &) const = default;
};

struct Test {
  /// The others keep their initial values. That of a Queue is a Block.
  std::map<GlobalIndex, Value> Globals;
  /// Objects that steps return are destroyed after the last, in reverse order.
  std::vector<Step> Steps;
  /// So many of the last steps only look at what is left, or release it.
  uint32_t NumClosingSteps = 0;
  /// If not 0, which call of malloc, calloc, realloc, strdup, strndup or
  /// aligned_alloc from the user's code fails, counting from 1.
  uint32_t FailingAllocation = 0;

  bool operator==(const Test &) const = default;
};

/// What one step did. Here a Block with the Id 0 is memory that the code made,
/// with as much as is worth asserting; text then includes its terminator. A
/// Container has its size in Bits, and may spell out fewer elements.
struct StepOutcome {
  Value Result;
  /// What the step changed, as an Aggregate of the block's elements or as the
  /// global's value. Parts that it left alone are Unknown, and so are those
  /// left out at the end. Packed elements are given up to the last that
  /// changed.
  std::map<BlockId, Value> Blocks;
  std::map<GlobalIndex, Value> Globals;

  bool operator==(const StepOutcome &) const = default;
};

/// What a test did, as far as that is the same on every run.
struct Outcome {
  enum class Ending : uint8_t {
    Returned,
    Threw,
    /// By exit, with Status.
    Exited,
    /// In a program where abort only says that an assumption does not hold.
    Aborted,
    /// The queue of a Nondet stub was empty.
    RanOut,
    /// The test is a reproducer.
    Faulted,
  };

  /// How the code under test gave up a block, which a test must then allocate
  /// in the matching way, and not release itself.
  enum class Release : uint8_t { Free, Delete, DeleteArray, Close };

  /// One for each step that began. All but the last have returned.
  std::vector<StepOutcome> Steps;
  Ending Ended = Ending::Returned;
  /// The type that was thrown; empty if a test cannot name it.
  std::string Exception;
  int Status = 0;

  std::map<BlockId, Release> Released;
  /// The blocks that were written to, and so cannot be literals.
  std::set<BlockId> Written;
  /// The variables that differ afterwards, which the next test needs restored.
  std::set<GlobalIndex> Disturbed;
  /// It leaves memory from malloc, or an open stream, that the test has no name
  /// for. The test file then keeps a list, and releases them after the test.
  bool LeavesMemory = false;
  /// It changes static state that no test can restore, and so runs in a process
  /// of its own.
  bool IsSticky = false;
  /// The queue of each call of a Nondet stub, in order.
  std::vector<GlobalIndex> Inputs;

  bool operator==(const Outcome &) const = default;
};

} // namespace gbt

#endif // GBT_GENERATE_TEST_H
