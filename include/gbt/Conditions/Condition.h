// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A *presence condition* says in which configurations a piece of code is
// compiled. It is a plain formula, whose *atoms* each ask about one macro:
//
//   #if defined(A) && LEVEL > 1      And
//                                    |- A is defined
//                                    `- LEVEL is at least 2
//
// A configuration leaves each macro undefined or gives it a 64-bit value. As in
// the preprocessor, an undefined macro compares as 0. So the atoms of one macro
// depend on each other, and those of different macros do not. Whatever does not
// fit this scheme is an *opaque* atom, of which nothing is known but its text.

#ifndef GBT_CONDITIONS_CONDITION_H
#define GBT_CONDITIONS_CONDITION_H

#include "gbt/Support/LLVM.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <compare>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gbt {

/// What a configuration gives a macro: nothing if it is undefined.
using MacroValue = std::optional<int64_t>;

struct Atom {
  enum class Kind : uint8_t { Defined, Equals, AtLeast, Opaque };

  Kind Is = Kind::Defined;
  /// The macro, or the text of an opaque atom.
  std::string Name;
  /// What Equals and AtLeast compare with.
  int64_t Number = 0;

  /// The atom must not be opaque.
  bool holdsFor(MacroValue Value) const;

  auto operator<=>(const Atom &) const = default;
};

enum class Comparison : uint8_t {
  Equal,
  NotEqual,
  Less,
  GreaterOrEqual,
  Greater,
  LessOrEqual,
};

/// An immutable formula, cheap to copy and to negate. Negation stands on atoms
/// only. Building one folds constants, flattens, and drops plain repetitions;
/// Simplify.h does the rest.
///
/// Formulas share their parts, so that a small one may be huge when written
/// out. Code that walks one should remember the id() of the parts it has seen.
class Condition {
public:
  /// A Literal is an atom or its negation.
  enum class Kind : uint8_t { True, False, Literal, And, Or };

  /// Always true.
  Condition() = default;
  explicit Condition(Atom A);

  static Condition constant(bool Value);
  /// `#ifdef Macro`
  static Condition defined(StringRef Macro);
  /// `#if Macro`
  static Condition nonzero(StringRef Macro);
  /// \p Spelling, if given, is how to print \p Number.
  static Condition compare(StringRef Macro, Comparison How, int64_t Number,
                           StringRef Spelling = "");
  /// \p Text is an expression for #if.
  static Condition opaque(StringRef Text);
  static Condition allOf(ArrayRef<Condition> Operands);
  static Condition anyOf(ArrayRef<Condition> Operands);

  Condition operator!() const { return {Root, !IsComplement}; }
  Condition operator&&(const Condition &Other) const {
    return allOf({*this, Other});
  }
  Condition operator||(const Condition &Other) const {
    return anyOf({*this, Other});
  }

  Kind kind() const;
  bool isTrue() const { return !Root && !IsComplement; }
  bool isFalse() const { return !Root && IsComplement; }

  /// For a Literal.
  const Atom &atom() const;
  /// Whether this is the negation of True, of an atom or of an And.
  bool isNegated() const { return IsComplement; }

  /// Of an And or an Or, at least two, and none of its own kind.
  SmallVector<Condition, 4> operands() const;
  /// The operands of an And, nothing for True, and otherwise just this. The
  /// result refers to this object.
  ArrayRef<Condition> conjuncts() const &;
  ArrayRef<Condition> conjuncts() const && = delete;

  /// A hash that is equal for formulas of the same structure, in whatever order
  /// their operands are. It is fit to be the key of a DenseMap.
  uint64_t id() const;
  /// The number of literals when it is written out. It saturates.
  uint32_t size() const;

  /// In C syntax, as #if takes it. An opaque atom is marked by a comment.
  std::string str() const;

  /// Compares structure, not meaning.
  bool operator==(const Condition &Other) const { return id() == Other.id(); }

private:
  struct Node;

  Condition(std::shared_ptr<const Node> Root, bool IsComplement)
      : Root(std::move(Root)), IsComplement(IsComplement) {}

  void printLiteral(raw_ostream &OS) const;
  friend raw_ostream &operator<<(raw_ostream &OS, const Condition &C);

  /// An atom or a conjunction; null for True. An Or is the complement of the
  /// conjunction of its operands' complements.
  std::shared_ptr<const Node> Root;
  bool IsComplement = false;
};

raw_ostream &operator<<(raw_ostream &OS, const Condition &C);

/// Each atom once, from left to right.
std::vector<Atom> atomsOf(ArrayRef<Condition> Conditions);

/// Puts in the place of each atom what \p Replace returns for it, if anything.
Condition
substitute(const Condition &C,
           llvm::function_ref<std::optional<Condition>(const Atom &)> Replace);
/// The same in place, for formulas that share parts.
void substituteAll(
    ArrayRef<Condition *> Conditions,
    llvm::function_ref<std::optional<Condition>(const Atom &)> Replace);

bool evaluate(const Condition &C, llvm::function_ref<bool(const Atom &)> Holds);

} // namespace gbt

#endif // GBT_CONDITIONS_CONDITION_H
