// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a test can do with the code under test: the functions that it can call,
// the globals that it can set, and the layout and spelling of their types. This
// is plain data, so that making up, running and printing tests needs no AST.
//
// gbt calls each function through a *thunk*, which hides the calling
// convention:
//
//   void thunk(void **Arguments, void *Result);
//
// Arguments[I] points to an object of the type of parameter I, and the result
// is constructed at Result. A reference is laid out as a pointer.

#ifndef GBT_GENERATE_INTERFACE_H
#define GBT_GENERATE_INTERFACE_H

#include "gbt/Support/LLVM.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gbt {

/// Indices into the lists of Interface.
using TypeIndex = uint32_t;
using CallableIndex = uint32_t;
using GlobalIndex = uint32_t;
using ThunkIndex = uint32_t;
constexpr uint32_t NoIndex = ~uint32_t(0);

/// A field or a parameter.
struct Member {
  /// Empty for a base class, an anonymous struct or union, and a parameter
  /// without a name.
  std::string Name;
  TypeIndex Type = 0;
  /// Of a field.
  uint64_t BitOffset = 0;
  /// Of a bit-field, and otherwise 0.
  uint32_t BitWidth = 0;
  /// A field that cannot be assigned to.
  bool IsConst = false;
  /// For a pointer, the sibling that seems to count its elements.
  uint32_t Length = NoIndex;
};

struct Enumerator {
  /// Qualified.
  std::string Name;
  /// In the low bits, as the type stores it.
  uint64_t Bits = 0;
};

struct BaseClass {
  TypeIndex Type = 0;
  uint64_t Offset = 0;
};

/// A type without its top-level qualifiers.
struct Type {
  enum class Kind : uint8_t {
    Void,
    Bool,
    Integer,
    Enum,
    Float,
    Pointer,
    /// Never null. `this` is one, and so is a parameter that takes a Class or
    /// any other type with a destructor by value.
    Reference,
    Array,
    /// An aggregate, which a test fills field by field. Its bases are Fields.
    Struct,
    Union,
    /// Only constructors and factories make one.
    Class,
    /// A standard string, sequence, set, map or optional. The element of a map
    /// is a Struct with the fields `first` and `second`.
    Container,
    Function,
    /// FILE.
    Stream,
    /// Incomplete, or beyond gbt. A value of it is all zero.
    Opaque,
  };

  Kind Is = Kind::Opaque;
  /// A variable is declared as Before + its name + After, with the user's own
  /// typedefs: "size_t " and "", or "int (*" and ")(void)". Both are empty if a
  /// test cannot name the type.
  std::string Before, After;
  /// The first type that is the same but for typedefs.
  TypeIndex Canonical = 0;
  uint64_t Size = 0, Alignment = 1;

  /// Of an Integer or Enum.
  bool IsSigned = false;
  /// Plain `char`, which is taken for text; or a Container that is a string.
  bool IsText = false;
  /// An Enum that C++ allows only the values of this many bits; otherwise 0.
  uint32_t ValueBits = 0;
  std::vector<Enumerator> Enumerators;

  /// Of a Pointer, Reference, Array or Container. For a `void *` parameter it
  /// is the type that the function converts it to, if there is one.
  TypeIndex Element = NoIndex;
  bool IsElementConst = false;
  /// A Reference whose argument is written std::move(x).
  bool IsMoved = false;
  /// The length of an Array; the most that a Container holds, or 0; the least
  /// that a parameter such as `int a[4]` is declared to have, or 0.
  uint64_t Count = 0;

  /// Of a Struct or Union.
  std::vector<Member> Fields;
  /// `T x{}` gives some field of this Struct another value than zero.
  bool HasInitializers = false;
  /// The public, unambiguous, non-virtual bases, direct or not.
  std::vector<BaseClass> Bases;

  /// Each is NoIndex if the type has no such operation, or needs none.
  /// Destroy(T object), and Copy(T object) -> T for a Class.
  ThunkIndex Destroy = NoIndex, Copy = NoIndex;
  /// Of a Container: Make(Element *first, size_t count) -> T, and
  /// List(T container, const Element **into, size_t room) -> size_t, which
  /// gives its size and the addresses of its first elements. An unordered
  /// container gives its size alone, and leaves the addresses null.
  ThunkIndex Make = NoIndex, List = NoIndex;

  bool isScalar() const { return Is >= Kind::Bool && Is <= Kind::Float; }
  bool isIndirect() const {
    return Is == Kind::Pointer || Is == Kind::Reference;
  }
};

struct Callable {
  enum class Kind : uint8_t {
    /// Free, or a static member.
    Function,
    /// Its first parameter is the object.
    Method,
    /// Its result is the object.
    Constructor,
    /// `free(p)` or `delete p`, as Spelling says.
    Release,
  };

  Kind Is = Kind::Function;
  /// Qualified, without template arguments, as in Function::Name.
  std::string Name;
  /// What a call writes before its arguments: `ns::f<int>`, `operator+`, for a
  /// Method the member's name alone, and for a Constructor the type.
  std::string Spelling;
  std::vector<Member> Parameters;
  TypeIndex Result = 0;
  /// The Function type, for pointers to it; NoIndex if it cannot be pointed to.
  TypeIndex Signature = NoIndex;
  /// In the module. Empty if it has no code of its own there.
  std::string Symbol;
  /// NoIndex if tests may only take its address, as that of malloc or a stub.
  ThunkIndex Thunk = NoIndex;

  /// Tests are to be made for it. The others serve to make and release objects.
  bool IsEntry = false;
  /// Its thunk checks a precondition of the user's.
  bool HasPrecondition = false;
  /// Arguments must have the exact type of their parameters to select it.
  bool IsOverloaded = false;
  /// A const Method.
  bool IsConst = false;
  /// A `main` whose end can be reached, so that its result means nothing once
  /// it has another name.
  bool FallsOffEnd = false;
  /// The version of it that is known to be right, or NoIndex.
  CallableIndex Reference = NoIndex;
  /// It serves only as the Reference of another, and no written test calls it.
  bool IsReference = false;
  /// A prototype, if no header of the user's declares it; for `--link`.
  std::string Declaration;

  /// It starts or steps a system, so tests assert what each call of it gives.
  bool IsStep = false;
  /// The parameter that points to that system's state, or NoIndex.
  uint32_t State = NoIndex;
  /// So many of its last Parameters are no arguments, but variables of these
  /// names that a test sets just ahead of the call.
  uint32_t NumAssigned = 0;
};

/// What a test can set before its first call.
struct Global {
  enum class Kind : uint8_t {
    Variable,
    /// The values that a stub gives, one for each call. It is laid out as
    /// `struct { const Type *Values; size_t Count, Next; }`.
    Queue,
    /// Memory at a fixed address.
    Register,
  };

  Kind Is = Kind::Variable;
  /// As a test spells it.
  std::string Name;
  TypeIndex Type = 0;
  /// In the module; empty for a Register.
  std::string Symbol;
  uint64_t Address = 0;
  bool IsVolatile = false;
  /// No given file defines this Variable, so the test file does.
  bool IsUndefined = false;
  /// How it does so, as in "volatile int ticks;".
  std::string Definition;
};

/// A function that the test file defines in place of the real one.
struct Stub {
  enum class Kind : uint8_t {
    /// No given file defines it. Once its queues are empty it gives zero.
    Undefined,
    /// An input of a harness, such as __VERIFIER_nondet_int. Once its queue is
    /// empty the test ends.
    Nondet,
    /// It would touch the system, or differ from run to run. A macro renames
    /// the calls of the source.
    System,
    /// For a pointer to a function, or a class of stubs below an abstract one.
    Callback,
    /// gbt_assume or __VERIFIER_assume, which no test ever fails.
    Assume,
  };

  Kind Is = Kind::Undefined;
  /// As the source calls it, and the name of the definition.
  std::string Name, DefinedAs;
  /// The definition's name in the module; empty if it has none there. Its body
  /// shows only some of what the real function may do.
  std::string Symbol;
  /// The definition as C or C++, by the rules of the unit's standard. It uses
  /// only its queues, and what Harness.h lists.
  std::string Definition;
  /// Of a System stub: its declaration and macro, to follow the system headers.
  std::string Declaration;
  /// For its result, and for what it writes through its parameters.
  std::vector<GlobalIndex> Queues;
};

struct Interface {
  /// The first is void.
  std::vector<Type> Types;
  std::vector<Callable> Callables;
  std::vector<Global> Globals;
  std::vector<Stub> Stubs;
  /// Their names in the module.
  std::vector<std::string> Thunks;

  const Type &operator[](TypeIndex Index) const { return Types[Index]; }
  bool isSame(TypeIndex A, TypeIndex B) const {
    return Types[A].Canonical == Types[B].Canonical;
  }
  /// The offset of the \p Base within a \p Derived, which may be that type.
  std::optional<uint64_t> offsetOf(TypeIndex Base, TypeIndex Derived) const {
    if (isSame(Base, Derived))
      return 0;
    for (const BaseClass &Each : Types[Derived].Bases)
      if (isSame(Each.Type, Base))
        return Each.Offset;
    return std::nullopt;
  }
};

} // namespace gbt

#endif // GBT_GENERATE_INTERFACE_H
