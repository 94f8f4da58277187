// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Model/VectorNumbering.h"
#include "llvm/Support/MathExtras.h"

namespace gbt {

VectorNumbering::VectorNumbering(const Function &F, ItemIndex Root)
    : Tree(F, Root), Weights(Tree.numTerms()) {
  // By the value that a node's parent sees, how many numbers are needed for
  // what follows.
  using Continuations = std::array<uint64_t, 2>;
  struct Task {
    BooleanTree::NodeIndex Index;
    /// The continuations of the node's parent, by the parent's own value.
    Continuations OfParent;
  };

  // Terms are visited from right to left. An expression needs as many numbers
  // as its first term, so when the turn comes to a left operand, Size is that
  // of the right one.
  SmallVector<Task> Pending = {{0, {1, 1}}};
  uint64_t NumVariables = 0;
  while (!Pending.empty()) {
    auto [Index, After] = Pending.pop_back_val();
    const BooleanTree::Node &N = Tree[Index];
    if (Index != 0) {
      ItemKind Operator = Tree[N.Parent].Kind;
      if (!isShortCircuit(Operator))
        After.fill(Tree.isLeft(Index) ? Size : std::max(After[0], After[1]));
      else if (Tree.isLeft(Index))
        After[neutralValue(Operator)] = Size;
    }
    if (N.IsNegated)
      std::swap(After[0], After[1]);

    if (!N.isTerm()) {
      Pending.append({{N.Left, After}, {N.Right, After}});
    } else if (N.IsConstant) {
      Size = After[N.CanBe[true]];
    } else {
      Weights[N.FirstTerm] = After[false];
      Size = llvm::SaturatingAdd(After[false], After[true]);
      NumVariables += N.IsReachable;
    }
  }
  // Each way to a term adds a vector.
  IsChain = Size == NumVariables + 1;
}

std::optional<Vector> VectorNumbering::decode(uint64_t Number) const {
  BooleanTree::Values Values = Tree.evaluate([&](const BooleanTree::Node &N) {
    if (N.IsConstant)
      return N.CanBe[true];
    if (Number < Weights[N.FirstTerm])
      return false;
    Number -= Weights[N.FirstTerm];
    return true;
  });
  if (Number != 0)
    return std::nullopt;
  return Tree.vectorOf(Values);
}

} // namespace gbt
