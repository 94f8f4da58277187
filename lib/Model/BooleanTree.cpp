// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Model/BooleanTree.h"

namespace gbt {

std::vector<ItemIndex> termsOf(const Function &F, ItemIndex Root) {
  BooleanTree Tree(F, Root);
  std::vector<ItemIndex> Terms;
  Terms.reserve(Tree.numTerms());
  for (const BooleanTree::Node &N : Tree.nodes())
    if (N.isTerm())
      Terms.push_back(N.Item);
  return Terms;
}

BooleanTree::BooleanTree(const Function &F, ItemIndex Root) {
  SmallVector<std::pair<ItemIndex, NodeIndex>> Pending = {{Root, 0}};
  while (!Pending.empty()) {
    auto [Index, Parent] = Pending.pop_back_val();
    const Item &I = F.Items[Index];
    NodeIndex Self = Nodes.size();
    if (Self != 0)
      (Self == Parent + 1 ? Nodes[Parent].Left : Nodes[Parent].Right) = Self;

    Node &N = Nodes.emplace_back(Node{.Item = Index,
                                      .Kind = I.Kind,
                                      .IsNegated = I.IsNegated,
                                      .Parent = Parent,
                                      .FirstTerm = uint32_t(Terms.size())});
    if (!N.isTerm()) {
      for (ItemIndex Operand : llvm::reverse(I.Children))
        if (F.Items[Operand].Is == Role::Operand)
          Pending.emplace_back(Operand, Self);
      continue;
    }
    Terms.push_back(Self);
    if (std::optional<bool> Value = I.constant()) {
      N.IsConstant = true;
      N.CanBe[!*Value] = false;
    }
  }
  for (Node &N : llvm::reverse(Nodes))
    N.EndTerm = N.isTerm() ? N.FirstTerm + 1 : Nodes[N.Right].EndTerm;
  propagateConstants();
}

void BooleanTree::propagateConstants() {
  auto ReachesRight = [&](const Node &N) {
    return !isShortCircuit(N.Kind) ||
           Nodes[N.Left].canBeSeenAs(neutralValue(N.Kind));
  };
  for (Node &N : llvm::reverse(Nodes)) {
    if (N.isTerm())
      continue;
    const Node &Left = Nodes[N.Left], &Right = Nodes[N.Right];
    bool Neutral = neutralValue(N.Kind);
    N.CanBe[Neutral] = Left.canBeSeenAs(Neutral) && Right.canBeSeenAs(Neutral);
    N.CanBe[!Neutral] =
        Left.canBeSeenAs(!Neutral) || Right.canBeSeenAs(!Neutral);
    N.IsConstant = Left.IsConstant && (Right.IsConstant || !ReachesRight(N));
  }
  for (const Node &N : Nodes) {
    if (N.isTerm())
      continue;
    Nodes[N.Left].IsReachable = N.IsReachable;
    Nodes[N.Right].IsReachable = N.IsReachable && ReachesRight(N);
  }
}

BooleanTree::NodeIndex BooleanTree::find(ItemIndex Item) const {
  // Items are in pre-order too, so the nodes are sorted by item.
  const Node *Found = llvm::partition_point(
      Nodes, [&](const Node &N) { return N.Item < Item; });
  assert(Found != Nodes.end() && Found->Item == Item && "not in this decision");
  return Found - Nodes.begin();
}

BooleanTree::Values BooleanTree::evaluate(
    llvm::function_ref<bool(const Node &Term)> ValueOf) const {
  Values Result(Nodes.size());
  NodeIndex Index = Terms.front();
  bool Value = ValueOf(Nodes[Index]);
  while (Index != 0) {
    Result[Index] = Value;
    const Node &N = Nodes[Index], &Parent = Nodes[N.Parent];
    bool Neutral = neutralValue(Parent.Kind);
    Value = N.seen(Value);
    if (isLeft(Index) && (Value == Neutral || !isShortCircuit(Parent.Kind))) {
      Index = Terms[N.EndTerm];
      Value = ValueOf(Nodes[Index]);
      continue;
    }
    if (Result[Parent.Left] != Nodes[Parent.Left].seen(Neutral))
      Value = !Neutral;
    Index = N.Parent;
  }
  Result[0] = Value;
  return Result;
}

BooleanTree::Values BooleanTree::evaluate(const Vector &V) const {
  assert(V.size() == Terms.size() && "a vector of another decision");
  return evaluate([&](const Node &Term) { return V[Term.FirstTerm] == true; });
}

Vector BooleanTree::vectorOf(const Values &Evaluation) const {
  Vector V;
  V.reserve(Terms.size());
  for (NodeIndex Term : Terms)
    V.push_back(Evaluation[Term]);
  return V;
}

} // namespace gbt
