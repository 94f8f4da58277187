// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The variables of one test: declares and fills what its values need, and gives
// the expressions that stand for them.

#ifndef GBT_LIB_GENERATE_WRITERS_VARIABLES_H
#define GBT_LIB_GENERATE_WRITERS_VARIABLES_H

#include "Literals.h"
#include "Script.h"

namespace gbt::writers {

/// From where in the test an expression may be evaluated.
enum class Ready : uint8_t {
  Always,
  /// Among the declarations at its top.
  Early,
  /// From the next statement.
  Late,
  /// It names a variable whose own initialiser is not finished.
  NotYet,
};

struct Operand {
  std::string Text;
  Ready When = Ready::Always;
};

struct Pointer : Operand {
  /// NoIndex for void.
  TypeIndex To = NoIndex;
  bool IsConst = false;
};

/// Where a value goes, or comes from.
struct Place {
  /// Empty for a parameter.
  std::string Text;
  /// What to call a variable that is made for it.
  std::string Name;
  unsigned BitWidth = 0;
  bool IsConst = false, IsVolatile = false;

  /// It is a std::array.
  bool IsWrapped = false;

  Place element(uint64_t Index) const;
  /// The address of its first element.
  std::string start() const;
};

class Variables {
public:
  Variables(Toolbox &Tools, const Interface &Api, const Test &Calls,
            const Outcome &Expected, Script &Out);

  /// The expression for an argument. For a Reference it is the object.
  std::string argument(const Member &Parameter, const Value &V, bool IsExact);
  void setGlobal(const Global &G, const Value &V);
  /// What a value that is no Zero points to, as the test has declared it.
  Pointer target(const Type &Of, const Value &V, const Place &For);
  /// \p From as a pointer of the type \p To.
  Pointer converted(Pointer From, const Type &To, bool IsExact = false);
  /// Ties up the cycles among the values so far.
  void finishValues();
  void closeStreams();

  /// Declares a variable for what a step returns. \p Definition is what follows
  /// its name, such as ` = f(1)`.
  void declareResult(size_t Step, StringRef Name, StringRef Definition);
  /// Whether a value of the test or of its outcome refers to that.
  bool isResultUsed(size_t Step) const { return UsedResults.count(Step); }
  /// A constant array with the packed elements of \p V.
  std::string constantArray(StringRef Wish, const Type &Element,
                            const Value &V);
  std::string freshName(StringRef Wish);
  /// A name for a variable of this type.
  std::string nameFor(TypeIndex Of) const;
  Place field(const Place &Whole, const Type &Of, const Member &Field) const;

  struct Block {
    Pointer Start;
    /// It is a variable that is no array.
    bool IsSingle = false;
    /// What it holds by now, if its elements are packed.
    std::string Bytes;
  };
  /// Null if the test has no name for it.
  Block *block(BlockId Id);

private:
  /// One object, or with a Count an array of them.
  struct Shape {
    TypeIndex Type = 0;
    std::optional<uint64_t> Count;
  };

  void noteUses(const Value &V, bool IsInput);
  void statement(const Twine &Text);
  Ready declare(const Twine &Text, Ready Needs, bool HasDestructor = false);
  void postponeFrom(size_t First);
  std::string declaration(Shape Of, StringRef Name) const;

  Pointer makeBlock(const Type &Of, const Value &V, const Place &For);
  Pointer makeStream(const Type &Of, const Value &V, const Place &For);
  Pointer makeHeapBlock(Shape Of, const Value &V, StringRef Name,
                        Outcome::Release How);
  /// Returns when it is ready. \p IsConst is a wish, and then says what it is.
  Ready makeVariable(Shape Of, const Value &V, StringRef Name, bool &IsConst,
                     BlockId Id = 0);
  bool isBetterAssigned(Shape Of, const Value &V) const;
  Pointer result(size_t Step) const;
  Operand operand(TypeIndex Of, const Value &V, const Place &For,
                  bool IsExact = false);

  std::string initializer(Shape Of, const Value &V, const Place &At,
                          Ready &Needs);
  void initializeFields(const Type &Of, const Value &V, const Place &At,
                        Ready &Needs, std::vector<std::string> &Items);
  std::string packedInitializer(const Type &Element, uint64_t Count,
                                const Value &V);
  Operand container(const Type &Of, const Value &V, const Place &At);

  void assign(Shape Of, const Value &V, const Place &To, bool IsZeroed);
  void assignPacked(const Type &Element, const Value &V, const Place &To);
  void store(const Place &To, TypeIndex Of, const Operand &What);
  std::string copy(const Place &To, StringRef Address, StringRef From,
                   StringRef Size);

  Toolbox &Tools;
  const Interface &Api;
  const Test &Calls;
  const Outcome &Expected;
  Script &Out;

  llvm::StringSet<> Names, Literals, HeapBlocks;
  std::map<BlockId, Block> Blocks;
  std::map<size_t, Operand> Results;
  /// The blocks that other inputs point to, and that anything refers to.
  std::set<BlockId> Aliased, Mentioned;
  std::set<size_t> UsedResults;
  std::vector<Line> Postponed;
  std::vector<std::string> Streams;
  std::string Counter;
};

/// Whether \p V is all zero bits, or empty, as a value of the type \p Of.
bool isZero(const Interface &Api, TypeIndex Of, const Value &V);

/// Whether \p Is holds of the type, or of a field or element within it.
bool contains(const Interface &Api, TypeIndex Of,
              llvm::function_ref<bool(const Type &)> Is);
bool hasDestructor(const Type &T);
bool hasConstField(const Type &T);
bool hasInitializers(const Type &T);
/// Whether it cannot be given its value by assignments.
bool needsInitializer(const Type &T);

/// Whether \p Of is `void *`, whatever the code takes it to point to.
bool isVoidPointer(const Interface &Api, const Type &Of);

/// Whether \p Of is an instance of the standard template \p Name.
bool isStandard(const Interface &Api, const Type &Of, StringRef Name);

} // namespace gbt::writers

#endif // GBT_LIB_GENERATE_WRITERS_VARIABLES_H
