// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The execution items of the Reduced Program Representation (RPR), after
// Schmidberger, "Wohldefinierte Überdeckungsmetriken für den Glass-Box-Test"
// (2014). RPR keeps of a function only what coverage needs:
//
//   if (a && !b)        If
//     return f();       |- Condition: AndThen
//                       |  |- Operand: Term
//                       |  `- Operand: Term, negated
//                       |- Then: Block
//                       |  `- Statement: Return
//                       `- Else: Block, implicit
//
// An item's Kind says what it is, and its Role what it is to its parent. Types,
// arithmetic and calls are not modelled. Start reading at Item.

#ifndef GBT_MODEL_ITEM_H
#define GBT_MODEL_ITEM_H

#include "gbt/Model/Source.h"

namespace gbt {

/// Index into Function::Items.
using ItemIndex = uint32_t;
constexpr ItemIndex NoItem = ~ItemIndex(0);

/// Index into the array of counts that an instrumented unit fills.
using ProbeIndex = uint32_t;

/// The values of these enumerations are stored in files: add at the end only.
enum class ItemKind : uint8_t {
  Program,
  Block,
  // Statements.
  Primitive,
  Return,
  Break,
  Continue,
  Goto,
  Throw,
  If,
  Loop,
  DoLoop,
  Switch,
  Try,
  // Expressions.
  Conditional,
  AndThen,
  OrElse,
  And,
  Or,
  Term,
};

enum class Role : uint8_t {
  /// The Program, which has no parent.
  Root,
  /// The block of a Program or of a loop.
  Body,
  /// A statement of a block.
  Statement,
  /// The decision of an If, a loop or a Conditional.
  Condition,
  Then,
  Else,
  /// A run of labels of a Switch, with the statements up to the next run.
  /// Labels within a nested statement, as in Duff's device, make an empty block
  /// where they stand, among the statements of another block.
  Case,
  /// As Case, with `default` among the labels. Every Switch has one.
  Default,
  /// The block that a Try protects.
  Protected,
  Handler,
  /// The left or the right side of an AndThen, OrElse, And or Or.
  Operand,
  /// A decision or Conditional that is evaluated as part of its parent, in no
  /// known order and not always: in the arguments of a call, the header of a
  /// loop or the initialisers of a constructor. A Block with this role holds
  /// statements that are no branch of the parent: a statement expression, an
  /// OpenMP region, or what precedes the first label of a Switch.
  SubExpression,
  /// As SubExpression, within one arm of a Conditional.
  TrueArm,
  FalseArm,
};

/// The counter places of an item's net.
enum class Counter : uint8_t {
  Started,
  // How a statement or block ended.
  Normal,
  Return,
  Break,
  Continue,
  Goto,
  /// By an exception, longjmp, exit or crash. Known only as a difference, and
  /// therefore never evidence.
  Abrupt,
  /// At a point where the language allows no probe: see Item::EndIsUnobserved.
  Unobserved,
  // A boolean expression's own value, before any negation.
  True,
  False,
  // The value of a term in an evaluation that it decided.
  EffectiveTrue,
  EffectiveFalse,
  // How often the body ran in one execution of a loop.
  Zero,
  One,
  Many,
  /// A switch jumped straight to this block; falling into it does not count.
  Dispatched,
};
constexpr unsigned NumCounters = unsigned(Counter::Dispatched) + 1;

constexpr Counter outcome(bool Value) {
  return Value ? Counter::True : Counter::False;
}
constexpr Counter effectiveOutcome(bool Value) {
  return Value ? Counter::EffectiveTrue : Counter::EffectiveFalse;
}

struct CounterSet {
  uint32_t Bits = 0;

  bool contains(Counter C) const { return Bits >> unsigned(C) & 1; }
  void insert(Counter C) { Bits |= 1U << unsigned(C); }
  bool operator==(const CounterSet &) const = default;
};

/// One summand of a measured counter.
struct Measurement {
  Counter Of = Counter::Started;
  ProbeIndex Probe = 0;

  bool operator==(const Measurement &) const = default;
};

struct Item {
  ItemKind Kind = ItemKind::Primitive;
  Role Is = Role::Statement;
  /// The immediate dominator. It precedes this item in Function::Items.
  ItemIndex Parent = NoItem;
  /// In source order, so the Body of a DoLoop precedes its Condition.
  SmallVector<ItemIndex, 2> Children;
  /// For a jump, the innermost item that it does not leave abruptly: the loop
  /// or Switch of a Break or Continue, the Program of a Return, and the item
  /// around both a Goto and its label. For a Case or Default block, its Switch.
  ItemIndex Target = NoItem;

  /// An implicit item is placed on the statement that lacks it.
  Place At;
  /// The expanded text of an expression or simple statement in a macro's body.
  std::string Text;
  /// The macros whose expansions hold this item, their arguments included. For
  /// a statement or a block it is enough that it starts there.
  std::vector<std::string> Macros;

  /// The `else`, `default` or loop condition is not written.
  bool IsImplicit = false;
  /// The parent sees the opposite of this boolean expression's value.
  bool IsNegated = false;
  /// A goto can arrive at the start of this statement, or at the end of this
  /// block.
  bool IsLabelled = false;
  /// No probe can tell whether this statement, once started, ends as written.
  bool EndIsUnobserved = false;
  /// This term of an If is a constant that one of the user's macros supplies,
  /// so that another configuration may give it the other value.
  bool IsFromMacro = false;

  /// The counters that a constant keeps at zero, of Started, True, False, Zero,
  /// One, Many and Dispatched. With Started, the others are implied. A term
  /// with just one of True and False is a constant. A loop that always runs the
  /// same number of times has all three of its classes here.
  CounterSet RuledOut;

  /// A measured counter is the sum of its probes; Counters.h derives the rest.
  SmallVector<Measurement, 2> Probes;

  /// The value of a term that is a constant.
  std::optional<bool> constant() const;

  bool operator==(const Item &) const = default;
};

constexpr bool isStatement(ItemKind K) {
  return K >= ItemKind::Primitive && K <= ItemKind::Try;
}
constexpr bool isLoop(ItemKind K) {
  return K == ItemKind::Loop || K == ItemKind::DoLoop;
}
constexpr bool isBoolean(ItemKind K) {
  return K >= ItemKind::AndThen && K <= ItemKind::Term;
}
constexpr bool isShortCircuit(ItemKind K) {
  return K == ItemKind::AndThen || K == ItemKind::OrElse;
}
/// For a compound expression, the value of an operand that leaves the result
/// to the other operand.
constexpr bool neutralValue(ItemKind K) {
  return K == ItemKind::AndThen || K == ItemKind::And;
}

/// Whether \p I is the root of a tree of boolean expressions.
inline bool isDecision(const Item &I) {
  return isBoolean(I.Kind) && I.Is != Role::Operand;
}

/// The counter of a Return, Break, Continue or Goto.
std::optional<Counter> jumpCounter(ItemKind K);

/// The names that reports and exports use.
StringRef name(ItemKind K);
StringRef name(Role R);
StringRef name(Counter C);

} // namespace gbt

#endif // GBT_MODEL_ITEM_H
