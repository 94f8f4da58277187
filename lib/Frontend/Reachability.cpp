// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reachability.h"
#include "gbt/Frontend/Recursion.h"
#include "gbt/Model/Decision.h"

namespace gbt {
namespace {

/// How control gets to a point. Where ways meet, the greatest counts.
enum class Reach : uint8_t {
  /// Not even if every condition could go both ways.
  Never,
  /// Only against a constant.
  RuledOut,
  Live,
};

Reach ruleOut(Reach R) { return std::min(R, Reach::RuledOut); }

struct Outcomes {
  Reach False, True;

  Reach &operator[](bool Value) { return Value ? True : False; }
  Reach either() const { return std::max(False, True); }
};

class Propagation {
public:
  Propagation(Function &F, std::vector<Site> &Sites)
      : F(F), Sites(Sites), Flows(F.Items.size()) {}

  void run() {
    visit(0, Reach::Live);
    for (auto [I, S, Reached] : llvm::zip(F.Items, Sites, Flows)) {
      if (isRuledOut(I, Reached.Start))
        I.RuledOut.insert(Counter::Started);
      S.CanComplete = Reached.End == Reach::Live;
    }
  }

private:
  struct Flow {
    Reach Start = Reach::Never, End = Reach::Never;
    /// From the jumps that target this item.
    Reach Break = Reach::Never, Continue = Reach::Never;
  };

  bool isRuledOut(const Item &I, Reach Start) const {
    if (Start != Reach::Never)
      return Start == Reach::RuledOut;
    // No test is asked to reach the end of `do { return; } while (0)`.
    return I.constant() ||
           F.Items[I.Parent].RuledOut.contains(Counter::Started);
  }

  void visitChildren(ItemIndex Parent, Role R, Reach In) {
    for (ItemIndex Child : F.Items[Parent].Children)
      if (F.Items[Child].Is == R)
        visit(Child, In);
  }

  /// Returns how the item's normal end is reached.
  Reach visit(ItemIndex Index, Reach In) {
    const Item &I = F.Items[Index];
    if (isBoolean(I.Kind))
      return visitBoolean(Index, In).either();
    if (I.IsLabelled && I.Kind != ItemKind::Block)
      In = Reach::Live;
    Flows[Index].Start = In;
    recurse([&] { Flows[Index].End = visitContents(Index, In); });
    return Flows[Index].End;
  }

  Reach visitContents(ItemIndex Index, Reach In) {
    const Item &I = F.Items[Index];
    visitChildren(Index, Role::SubExpression, In);
    switch (I.Kind) {
    case ItemKind::Program:
      return visit(F.child(Index, Role::Body), In);
    case ItemKind::Block:
      return visitBlock(Index, In);
    case ItemKind::Primitive:
      return Sites[Index].CanComplete ? In : Reach::Never;
    case ItemKind::Break:
      Flows[I.Target].Break = std::max(Flows[I.Target].Break, In);
      return Reach::Never;
    case ItemKind::Continue:
      Flows[I.Target].Continue = std::max(Flows[I.Target].Continue, In);
      return Reach::Never;
    case ItemKind::If: {
      Outcomes Taken = visitBoolean(F.child(Index, Role::Condition), In);
      Reach Then = visit(F.child(Index, Role::Then), Taken.True);
      return std::max(Then, visit(F.child(Index, Role::Else), Taken.False));
    }
    case ItemKind::Conditional: {
      Outcomes Taken = visitBoolean(F.child(Index, Role::Condition), In);
      visitChildren(Index, Role::TrueArm, Taken.True);
      visitChildren(Index, Role::FalseArm, Taken.False);
      return In;
    }
    case ItemKind::Loop:
    case ItemKind::DoLoop:
      return visitLoop(Index, In);
    case ItemKind::Switch:
      return visitSwitch(Index);
    case ItemKind::Try: {
      Reach Out = Reach::Never;
      for (ItemIndex Block : I.Children)
        Out = std::max(Out, visit(Block, In));
      return Out;
    }
    default:
      return Reach::Never;
    }
  }

  Reach dispatchTo(ItemIndex Block) const {
    const Item &Case = F.Items[Block];
    Reach Selector = Flows[Case.Target].Start;
    return Case.RuledOut.contains(Counter::Dispatched) ? ruleOut(Selector)
                                                       : Selector;
  }

  Reach visitBlock(ItemIndex Index, Reach In) {
    for (ItemIndex Child : F.Items[Index].Children) {
      bool IsCase = F.Items[Child].Kind == ItemKind::Block;
      In = visit(Child, IsCase ? std::max(In, dispatchTo(Child)) : In);
    }
    return F.Items[Index].IsLabelled ? Reach::Live : In;
  }

  Reach visitSwitch(ItemIndex Index) {
    Reach Falling = Reach::Never, Out = Reach::Never;
    for (ItemIndex Child : F.Items[Index].Children) {
      const Item &Block = F.Items[Child];
      if (Sites[Child].IsPreamble)
        Falling = visit(Child, Reach::Never);
      else if (Block.Kind == ItemKind::Block && Block.IsImplicit)
        Out = visit(Child, dispatchTo(Child));
      else if (Block.Is != Role::SubExpression)
        Falling = visit(Child, std::max(Falling, dispatchTo(Child)));
    }
    return std::max({Out, Falling, Flows[Index].Break});
  }

  Reach visitLoop(ItemIndex Index, Reach In) {
    ItemIndex Condition = F.child(Index, Role::Condition);
    bool TestsFirst = F.Items[Index].Kind == ItemKind::Loop;
    Reach Test = TestsFirst ? In : Reach::Never;
    ItemIndex Block = F.child(Index, Role::Body);
    std::optional<Reach> Entered;
    // A label in the body can make the next round more reachable than this one.
    while (true) {
      Outcomes Taken = visitBoolean(Condition, Test);
      Reach Body = TestsFirst ? Taken.True : std::max(In, Taken.True);
      if (std::exchange(Entered, Body) != Body)
        visit(Block, Body);
      Reach Again = std::max(Flows[Block].End, Flows[Index].Continue);
      if (Again <= Test) {
        if (Test > In)
          visitChildren(Index, Role::SubExpression, Test);
        return std::max(Taken.False, Flows[Index].Break);
      }
      Test = Again;
    }
  }

  /// Returns how each value that the parent sees is reached.
  Outcomes visitBoolean(ItemIndex Index, Reach In) {
    const Item &I = F.Items[Index];
    Flows[Index].Start = In;
    Outcomes Own{In, In};
    recurse([&] {
      if (I.Kind == ItemKind::Term) {
        visitChildren(Index, Role::SubExpression, In);
        if (std::optional<bool> Value = I.constant())
          Own[!*Value] = ruleOut(In);
        return;
      }
      bool Neutral = neutralValue(I.Kind);
      Outcomes Left = visitBoolean(I.Children[0], In);
      Outcomes Right = visitBoolean(
          I.Children[1], isShortCircuit(I.Kind) ? Left[Neutral] : In);
      Own[Neutral] = std::min(Left[Neutral], Right[Neutral]);
      Own[!Neutral] = std::max(Left[!Neutral], Right[!Neutral]);
    });
    return I.IsNegated ? Outcomes{Own.True, Own.False} : Own;
  }

  Function &F;
  std::vector<Site> &Sites;
  std::vector<Flow> Flows;
};

} // namespace

/// For each loop, whether a jump leaves it or enters it.
static std::vector<bool> findCrossedLoops(const Function &F) {
  // Items are in pre-order, so a smaller index on one path is further out.
  std::vector<ItemIndex> OutermostTarget(F.Items.size(), NoItem);
  std::vector<bool> IsCrossed(F.Items.size());
  for (auto [Index, I] : llvm::enumerate(F.Items)) {
    ItemIndex &Target = OutermostTarget[Index];
    Target = std::min(Target, I.IsLabelled ? 0 : I.Target);
    if (I.Kind == ItemKind::Break)
      IsCrossed[I.Target] = true;
  }
  for (ItemIndex Index = F.Items.size() - 1; Index > 0; --Index) {
    for (ItemIndex Child : F.Items[Index].Children) {
      IsCrossed[Index] = IsCrossed[Index] || OutermostTarget[Child] < Index;
      OutermostTarget[Index] =
          std::min(OutermostTarget[Index], OutermostTarget[Child]);
    }
  }
  return IsCrossed;
}

static void ruleOutLoopClasses(Function &F, ArrayRef<Site> Sites) {
  std::vector<bool> IsCrossed = findCrossedLoops(F);
  for (auto [Index, Loop] : llvm::enumerate(F.Items)) {
    if (!isLoop(Loop.Kind))
      continue;
    ItemIndex Condition = F.child(Index, Role::Condition);
    DecisionTree Tree(F, Condition);
    bool IsNegated = F.Items[Condition].IsNegated;
    bool CanRepeat = Tree.canEvaluateTo(Condition, !IsNegated);
    bool CanStop = Tree.canEvaluateTo(Condition, IsNegated);
    bool TestsFirst = Loop.Kind == ItemKind::Loop;
    bool HasNoChoice = !CanRepeat || (!IsCrossed[Index] &&
                                      (Sites[Index].HasFixedTrips || !CanStop));

    if (HasNoChoice || (TestsFirst && !CanStop))
      Loop.RuledOut.insert(Counter::Zero);
    if (HasNoChoice) {
      Loop.RuledOut.insert(Counter::One);
      Loop.RuledOut.insert(Counter::Many);
    }
  }
}

void propagateConstants(Function &F, std::vector<Site> &Sites) {
  Propagation(F, Sites).run();
  ruleOutLoopClasses(F, Sites);
}

} // namespace gbt
