// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The boolean expressions of one decision, apart from the items around and
// within them, and with what its constant terms imply for each.
//
// Every expression has its *own* value. Its parent, or the user of the
// decision, *sees* the opposite if the expression is negated.

#ifndef GBT_MODEL_BOOLEANTREE_H
#define GBT_MODEL_BOOLEANTREE_H

#include "gbt/Model/Unit.h"
#include <array>

namespace gbt {

/// The terms' own values in one evaluation, from left to right. A term that
/// was skipped has none.
using Vector = std::vector<std::optional<bool>>;

/// The terms of the boolean expression \p Root, from left to right.
std::vector<ItemIndex> termsOf(const Function &F, ItemIndex Root);

class BooleanTree {
public:
  /// Index into nodes(). The root is 0.
  using NodeIndex = uint32_t;

  struct Node {
    ItemIndex Item = NoItem;
    ItemKind Kind = ItemKind::Term;
    bool IsNegated = false;
    /// Each is 0 where there is no such node.
    NodeIndex Parent = 0, Left = 0, Right = 0;
    /// Its terms, as a half-open range of positions in a Vector.
    uint32_t FirstTerm = 0, EndTerm = 0;

    /// The constants let some evaluation get here.
    bool IsReachable = true;
    /// All the terms that it evaluates are constants.
    bool IsConstant = false;
    /// By own value, whether it can have that value once it is evaluated.
    std::array<bool, 2> CanBe = {true, true};

    bool isTerm() const { return Kind == ItemKind::Term; }
    /// Turns an own value into a seen one, and back.
    bool seen(bool Value) const { return Value != IsNegated; }
    bool canBeSeenAs(bool Value) const { return CanBe[seen(Value)]; }
  };

  /// For each node, its own value in one evaluation, or none if it was skipped.
  using Values = SmallVector<std::optional<bool>, 32>;

  BooleanTree(const Function &F, ItemIndex Root);

  /// In pre-order.
  ArrayRef<Node> nodes() const { return Nodes; }
  const Node &operator[](NodeIndex Index) const { return Nodes[Index]; }
  size_t numTerms() const { return Terms.size(); }
  NodeIndex term(size_t Position) const { return Terms[Position]; }
  /// \p Item must be in the tree.
  NodeIndex find(ItemIndex Item) const;

  /// These two are not for the root.
  bool isLeft(NodeIndex Index) const {
    return Nodes[Index].Parent + 1 == Index;
  }
  NodeIndex sibling(NodeIndex Index) const {
    const Node &Parent = Nodes[Nodes[Index].Parent];
    return isLeft(Index) ? Parent.Right : Parent.Left;
  }

  /// Evaluates the decision. \p ValueOf is asked, from left to right, for the
  /// own value of each term that is not skipped.
  Values evaluate(llvm::function_ref<bool(const Node &Term)> ValueOf) const;
  /// \p V must have a value for each term that is not skipped.
  Values evaluate(const Vector &V) const;

  /// The values of the terms alone.
  Vector vectorOf(const Values &Evaluation) const;

private:
  void propagateConstants();

  SmallVector<Node, 3> Nodes;
  SmallVector<NodeIndex, 2> Terms;
};

} // namespace gbt

#endif // GBT_MODEL_BOOLEANTREE_H
