// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Memory is a set of objects. A Storage knows what is true of them in every
// state, such as their addresses and sizes; a Memory is their bytes in one.
//
// An abstract run also has *foreign* objects: what lies around a pointer of
// unknown origin. They may overlap each other and any *exposed* object, one
// whose address the run has lost track of. So a write to either kind makes it
// forget the bytes of all that it may overlap.

#ifndef GBT_LIB_SYMBOLIC_MEMORY_H
#define GBT_LIB_SYMBOLIC_MEMORY_H

#include "Node.h"
#include "SharedArray.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>

namespace llvm {
class Constant;
class DataLayout;
class GlobalValue;
class Module;
class Type;
} // namespace llvm

namespace gbt::sym {

using ObjectId = uint32_t;
constexpr ObjectId NoObject = ~ObjectId(0);

/// One byte of a stored term, which so is read back whole.
struct Cell {
  Term Whole;
  Term IsSet;
  uint32_t Index = 0;

  bool operator==(const Cell &) const = default;
};

/// What bytes without a cell are. Each greater number stands for arbitrary
/// bytes of its own.
inline Term zeroFill() { return {32, 0}; }
inline Term unsetFill() { return {32, 1}; }

struct Contents {
  Term IsAlive;
  /// A choice of fills; no term if the state has nothing on the object.
  Term Fill;
  SharedArray<Cell> Cells;

  bool operator==(const Contents &) const = default;
};

struct Memory {
  SharedArray<Contents> Own, Foreign;
  Term ForeignFill = zeroFill();
};

struct Object {
  enum class Kind : uint8_t {
    Static,
    Stack,
    Malloc,
    New,
    NewArray,
    /// From the machine's user. The code may release it in any way.
    Given,
    Foreign,
  };

  Kind Is = Kind::Static;
  bool IsConstant = false, IsExposed = false;
  Term Address, Size;
  const llvm::GlobalValue *Source = nullptr;
  /// Of a Static one, once it is needed.
  Contents Initial;
};

/// One of the places that a pointer may stand for.
struct Target {
  /// With NoObject, Offset is the address.
  ObjectId Object = NoObject;
  Term When, Offset;
};
using Targets = SmallVector<Target, 2>;

struct Bytes {
  Term Value, AreSet;
};

class Storage {
public:
  Storage(TermPool &Pool, const llvm::Module &Code, const llvm::Module *Runtime,
          bool IsAbstract);

  const Object &operator[](ObjectId Id) const { return Objects[Id]; }
  ObjectId size() const { return Objects.size(); }
  bool isFull() const { return Objects.size() > 1'000'000; }
  const llvm::DataLayout &layout() const { return Layout; }
  /// In an abstract run too, null points to no object, and an access through it
  /// ends the run.
  bool KnowsNull = false;

  // Memory.cpp

  ObjectId allocate(Memory &In, Object::Kind Is, Term Size, Term Fill);
  /// Puts zeroed memory at a fixed address.
  void map(uint64_t Address, uint64_t Size);
  Contents contents(const Memory &In, ObjectId Id);
  Contents &edit(Memory &In, ObjectId Id);
  /// For bytes that were never written.
  Term indeterminate() { return IsAbstract ? arbitraryFill() : unsetFill(); }
  Term arbitraryFill() { return {32, ++LastFill}; }

  Cell cell(const Contents &Of, ObjectId Id, uint64_t Offset);
  Bytes read(const Contents &Of, ObjectId Id, uint64_t Offset, uint64_t Size);
  /// \p Value is of whole bytes.
  void write(Contents &Of, ObjectId Id, uint64_t Offset, Bytes New, Term When);
  /// Leaves \p Into as it is if \p Keeps, and otherwise makes it \p Other.
  void merge(Memory &Into, const Memory &Other, Term Keeps);

  // Pointers.cpp

  /// Exactly one of them applies.
  Targets resolve(Term Pointer);
  void expose(Term Value);
  /// Makes arbitrary the foreign and exposed objects, or all that can change.
  void forget(Memory &In, bool EvenPrivate = false);
  /// Makes arbitrary what a write to \p Written may have changed besides.
  void forgetAliases(Memory &In, ObjectId Written);

  // Globals.cpp

  /// How many bits a value has; an aggregate is as memory holds it.
  unsigned widthOf(llvm::Type *T) const;
  /// The definition that \p Named refers to in either module, or else the first
  /// declaration.
  const llvm::GlobalValue &definition(const llvm::GlobalValue &Named) const;
  ObjectId objectOf(const llvm::GlobalValue &Named);
  /// No term if it is beyond the engine.
  Term constant(const llvm::Constant &C);

private:
  ObjectId add(Object::Kind Is, Term Size, Region In);
  void mergeCells(Contents &Into, const Contents &Other, ObjectId Id,
                  Term Keeps);
  Term mergeFills(Term Keeps, Term Kept, Term Other);
  Targets resolve(Term Pointer, unsigned Depth);
  Target resolveLeaf(Term Pointer);
  void exposeObject(ObjectId Id);
  void initialize(ObjectId Id);
  bool forEachScalar(const llvm::Constant &C, uint64_t Offset,
                     llvm::function_ref<void(uint64_t, Term)> Visit);

  TermPool &Pool;
  const llvm::Module &Code, *Runtime;
  const llvm::DataLayout &Layout;
  const bool IsAbstract;
  std::deque<Object> Objects;
  std::vector<ObjectId> Exposed, Mapped;
  uint32_t LastFill = 1;
  llvm::DenseMap<const llvm::GlobalValue *, ObjectId> Globals;
  /// By fill, object and position.
  llvm::DenseMap<std::tuple<uint32_t, ObjectId, uint64_t>, Term> ArbitraryWords;
  /// By the rest and the constant of their address.
  llvm::DenseMap<std::pair<const Node *, uint64_t>, ObjectId> Foreigners;
  llvm::DenseMap<const Node *, Targets> Resolved;
  llvm::DenseSet<const Node *> Searched;
};

} // namespace gbt::sym

#endif // GBT_LIB_SYMBOLIC_MEMORY_H
