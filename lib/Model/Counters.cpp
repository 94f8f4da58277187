// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Model/Counters.h"
#include "gbt/Model/Decision.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

namespace gbt {

using Node = BooleanTree::Node;
using NodeIndex = BooleanTree::NodeIndex;

SmallVector<Counter> countersOf(const Item &I) {
  using enum Counter;
  if (I.Kind == ItemKind::Program || I.Kind == ItemKind::Conditional)
    return {Started};
  if (I.Kind == ItemKind::Term)
    return {Started, Abrupt, True, False, EffectiveTrue, EffectiveFalse};
  if (isBoolean(I.Kind))
    return {Started, Abrupt, True, False};

  SmallVector<Counter> Result = {Started,  Normal, Return, Break,
                                 Continue, Goto,   Abrupt, Unobserved};
  if (I.Kind == ItemKind::Loop)
    Result.push_back(Zero);
  if (isLoop(I.Kind))
    Result.append({One, Many});
  if (I.Is == Role::Case || I.Is == Role::Default)
    Result.push_back(Dispatched);
  return Result;
}

static void add(uint64_t &Sum, uint64_t Count) {
  Sum = llvm::SaturatingAdd(Sum, Count);
}

static bool isMeasured(const Item &I, Counter C) {
  return llvm::any_of(I.Probes, [&](Measurement M) { return M.Of == C; });
}

static bool hasJumpCounters(const Item &I) {
  return isStatement(I.Kind) || I.Kind == ItemKind::Block;
}

static uint64_t completions(const Counters &Expression) {
  return llvm::SaturatingAdd(Expression[Counter::True],
                             Expression[Counter::False]);
}

/// Adds the counter \p C of each jump to that of every item that it leaves.
static void propagateJumps(const Function &F, Counter C,
                           std::vector<Counters> &Counts) {
  // A jump is added where it starts and taken back at its target, so that it
  // need not walk there. The sums are wide enough to keep that exact.
  std::vector<__int128_t> Leaving(F.Items.size());
  for (ItemIndex Index :
       llvm::reverse(llvm::seq<ItemIndex>(1, F.Items.size()))) {
    const Item &I = F.Items[Index];
    uint64_t &Count = Counts[Index][C];
    bool IsUnobservedReturn =
        C == Counter::Unobserved && I.Kind == ItemKind::Return;
    if (jumpCounter(I.Kind) == C || IsUnobservedReturn) {
      Leaving[Index] += Count;
      Leaving[I.Target == NoItem ? 0 : I.Target] -= Count;
    }
    if (hasJumpCounters(I))
      Count = std::clamp<__int128_t>(Leaving[Index], 0, UINT64_MAX);
    Leaving[I.Parent] += Leaving[Index];
  }
}

/// The `if` of an `else if`, and its block, end when one of its branches does.
static void deriveElseIfEnds(const Function &F, std::vector<Counters> &Counts) {
  for (ItemIndex Index : llvm::reverse(llvm::seq<ItemIndex>(F.Items.size()))) {
    const Item &I = F.Items[Index];
    if (I.Kind != ItemKind::If || F.Items[I.Parent].Is != Role::Else ||
        F.Items[I.Parent].Children.size() != 1 ||
        isMeasured(I, Counter::Normal) ||
        isMeasured(F.Items[I.Parent], Counter::Normal))
      continue;
    Counts[I.Parent][Counter::Normal] = Counts[Index][Counter::Normal] =
        llvm::SaturatingAdd(
            Counts[F.child(Index, Role::Then)][Counter::Normal],
            Counts[F.child(Index, Role::Else)][Counter::Normal]);
  }
}

static void deriveEnds(const Function &F, std::vector<Counters> &Counts) {
  deriveElseIfEnds(F, Counts);
  for (auto [I, Count] : llvm::zip_equal(F.Items, Counts)) {
    std::optional<Counter> Jump = jumpCounter(I.Kind);
    if (Jump && I.EndIsUnobserved)
      Count[Counter::Unobserved] = Count[Counter::Started];
    else if (Jump && Jump != Counter::Return)
      Count[*Jump] = Count[Counter::Started];
  }
  for (Counter C : {Counter::Return, Counter::Break, Counter::Continue,
                    Counter::Goto, Counter::Unobserved})
    propagateJumps(F, C, Counts);

  for (auto [I, Count] : llvm::zip_equal(F.Items, Counts)) {
    if (!I.EndIsUnobserved || I.Kind == ItemKind::Return)
      continue;
    Count[Counter::Unobserved] = Count[Counter::Started];
    add(Counts[I.Parent][Counter::Unobserved], Count[Counter::Started]);
  }
}

/// Gives each expression the Started that the probes within it prove.
static void deriveStartsFromWithin(const Function &F, const BooleanTree &Tree,
                                   std::vector<Counters> &Counts) {
  auto StartsOf = [&](NodeIndex Index) {
    return Counts[Tree[Index].Item][Counter::Started];
  };
  for (const Node &N : llvm::reverse(Tree.nodes())) {
    if (isMeasured(F.Items[N.Item], Counter::Started))
      continue;
    Counters &Count = Counts[N.Item];
    if (N.isTerm())
      Count[Counter::Started] = completions(Count);
    else if (isShortCircuit(N.Kind) && !Tree[N.Left].IsConstant)
      Count[Counter::Started] = StartsOf(N.Left);
    else
      Count[Counter::Started] =
          std::max({completions(Count), StartsOf(N.Left), StartsOf(N.Right)});
  }
}

static void deriveOperandStart(const BooleanTree &Tree, NodeIndex Operand,
                               std::vector<Counters> &Counts) {
  const Node &Parent = Tree[Tree[Operand].Parent], &Left = Tree[Parent.Left];
  uint64_t &Started = Counts[Tree[Operand].Item][Counter::Started];
  if (isShortCircuit(Parent.Kind) && !Tree.isLeft(Operand))
    Started = Counts[Left.Item][outcome(Left.seen(neutralValue(Parent.Kind)))];
  else if (isShortCircuit(Parent.Kind) || Parent.IsConstant)
    Started = Counts[Parent.Item][Counter::Started];
  else // The operands of & and | run in no known order.
    Started = std::max(Started, completions(Counts[Parent.Item]));
}

static void deriveOutcomes(const BooleanTree &Tree, const Node &N,
                           std::vector<Counters> &Counts) {
  Counters &Count = Counts[N.Item];
  if (N.IsConstant) {
    Count[outcome(N.CanBe[true])] = Count[Counter::Started];
  } else if (isShortCircuit(N.Kind)) {
    auto SeenAs = [&](NodeIndex Operand, bool Value) {
      return Counts[Tree[Operand].Item][outcome(Tree[Operand].seen(Value))];
    };
    bool Neutral = neutralValue(N.Kind);
    Count[outcome(Neutral)] = SeenAs(N.Right, Neutral);
    Count[outcome(!Neutral)] = llvm::SaturatingAdd(SeenAs(N.Left, !Neutral),
                                                   SeenAs(N.Right, !Neutral));
  }
}

/// Follows the order of evaluation, since a start can depend on an outcome to
/// its left, and a constant's outcome on its start.
static void deriveExpressions(const Function &F, ItemIndex Root,
                              std::vector<Counters> &Counts) {
  BooleanTree Tree(F, Root);
  deriveStartsFromWithin(F, Tree, Counts);
  for (auto [Index, N] : llvm::enumerate(Tree.nodes())) {
    if (Index != 0 && !isMeasured(F.Items[N.Item], Counter::Started))
      deriveOperandStart(Tree, Index, Counts);
    if (!N.isTerm())
      continue;
    deriveOutcomes(Tree, N, Counts);
    for (NodeIndex Done = Index; Done != 0 && !Tree.isLeft(Done);) {
      Done = Tree[Done].Parent;
      deriveOutcomes(Tree, Tree[Done], Counts);
    }
  }
}

/// How often a chain had the vector \p V: as often as the last of its terms
/// that is no constant had its value.
static uint64_t countInChain(const Function &F, const Decision &D,
                             ArrayRef<ItemIndex> Terms, const Vector &V,
                             ArrayRef<Counters> Counts) {
  for (auto [Term, Value] : llvm::zip(llvm::reverse(Terms), llvm::reverse(V)))
    if (Value && !F.Items[Term].constant())
      return Counts[Term][outcome(*Value)];
  return Counts[D.Root][Counter::Started];
}

static std::vector<VectorCount> seenVectors(const Function &F,
                                            const Decision &D,
                                            ArrayRef<uint64_t> Probes,
                                            ArrayRef<Counters> Counts) {
  std::vector<VectorCount> Seen;
  if (D.Recorded == Recording::Table) {
    VectorNumbering Numbering(F, D.Root);
    for (auto [Number, Count] :
         llvm::enumerate(Probes.slice(D.FirstProbe, Numbering.size())))
      if (Count != 0)
        if (std::optional<Vector> V = Numbering.decode(Number))
          Seen.push_back({std::move(*V), Count});
  } else if (D.Recorded == Recording::ByLastTerm) {
    VectorNumbering Numbering(F, D.Root);
    std::vector<ItemIndex> Terms = termsOf(F, D.Root);
    bool Ran = llvm::any_of(
        Terms, [&](ItemIndex Term) { return completions(Counts[Term]) != 0; });
    for (uint64_t Number = 0; Ran && Number < Numbering.size(); ++Number)
      if (std::optional<Vector> V = Numbering.decode(Number))
        if (uint64_t Count = countInChain(F, D, Terms, *V, Counts))
          Seen.push_back({std::move(*V), Count});
  }
  return Seen;
}

static void deriveEffects(const Function &F, ItemIndex Root,
                          ArrayRef<VectorCount> Seen,
                          std::vector<Counters> &Counts) {
  if (Seen.empty())
    return;
  DecisionTree Tree(F, Root);
  for (const auto &[Values, Count] : Seen) {
    std::vector<bool> Effective = Tree.effectiveTerms(Values);
    for (auto [Position, Term] : llvm::enumerate(Tree.terms()))
      if (Effective[Position])
        add(Counts[Term][effectiveOutcome(Values[Position] == true)], Count);
  }
}

static uint64_t abruptEnds(const Counters &Count) {
  using enum Counter;
  uint64_t Ended = 0;
  for (Counter C :
       {Normal, Return, Break, Continue, Goto, Unobserved, True, False})
    add(Ended, Count[C]);
  return Count[Started] - std::min(Count[Started], Ended);
}

FunctionCounts deriveCounters(const Function &F, ArrayRef<uint64_t> Probes) {
  FunctionCounts Result;
  std::vector<Counters> &Counts = Result.Items;
  Counts.resize(F.Items.size());
  bool MayHaveRun = llvm::any_of(F.Decisions, [](const Decision &D) {
    return D.Recorded == Recording::Table;
  });
  for (auto [I, Count] : llvm::zip_equal(F.Items, Counts)) {
    for (Measurement M : I.Probes) {
      add(Count[M.Of], Probes[M.Probe]);
      MayHaveRun |= Probes[M.Probe] > 0;
    }
  }
  if (!MayHaveRun) {
    Result.Vectors.resize(F.Decisions.size());
    return Result;
  }
  Result.Vectors.reserve(F.Decisions.size());

  deriveEnds(F, Counts);
  for (const Decision &D : F.Decisions) {
    deriveExpressions(F, D.Root, Counts);
    Result.Vectors.push_back(seenVectors(F, D, Probes, Counts));
    deriveEffects(F, D.Root, Result.Vectors.back(), Counts);
  }

  for (auto [Index, I, Count] : llvm::enumerate(F.Items, Counts)) {
    if (I.Kind == ItemKind::Program)
      Count[Counter::Started] =
          Counts[F.child(Index, Role::Body)][Counter::Started];
    else if (I.Kind != ItemKind::Conditional)
      Count[Counter::Abrupt] = abruptEnds(Count);
    else if (!isMeasured(I, Counter::Started))
      Count[Counter::Started] =
          Counts[F.child(Index, Role::Condition)][Counter::Started];
  }
  return Result;
}

} // namespace gbt
