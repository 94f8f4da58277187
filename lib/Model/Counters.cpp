// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The rules are templates. Applied to counts they give counts, and applied to
// formulas over the probes they tell which probes each counter comes from.

#include "gbt/Model/Counters.h"
#include "gbt/Model/Decision.h"
#include "llvm/ADT/DenseSet.h"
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

namespace {

/// A count that is positive when one of some probes is.
struct Formula {
  /// A single probe, or else the two earlier parts that it joins.
  struct Part {
    ProbeIndex Probe = 0;
    uint32_t Left = 0, Right = 0;
    bool IsProbe = false;
  };

  /// Null for a count that is always zero.
  std::vector<Part> *Parts = nullptr;
  uint32_t Index = 0;

  static Formula of(Part New, std::vector<Part> &Parts) {
    Parts.push_back(New);
    return {&Parts, uint32_t(Parts.size() - 1)};
  }
  explicit operator bool() const { return Parts; }
};

struct CounterFormulas {
  std::array<Formula, NumCounters> Values;

  Formula &operator[](Counter C) { return Values[unsigned(C)]; }
  Formula operator[](Counter C) const { return Values[unsigned(C)]; }
};

struct VectorFormula {
  Vector Values;
  Formula Count;
};

} // namespace

static uint64_t sum(uint64_t A, uint64_t B) {
  return llvm::SaturatingAdd(A, B);
}
static Formula sum(Formula A, Formula B) {
  if (!A || !B)
    return A ? A : B;
  return Formula::of({.Left = A.Index, .Right = B.Index}, *A.Parts);
}

static uint64_t greater(uint64_t A, uint64_t B) { return std::max(A, B); }
static Formula greater(Formula A, Formula B) { return sum(A, B); }

template <typename Value> static void add(Value &Sum, Value Count) {
  Sum = sum(Sum, Count);
}

static bool isMeasured(const Item &I, Counter C) {
  return llvm::any_of(I.Probes, [&](Measurement M) { return M.Of == C; });
}

static bool hasJumpCounters(const Item &I) {
  return isStatement(I.Kind) || I.Kind == ItemKind::Block;
}

template <typename Row> static auto completions(const Row &Expression) {
  return sum(Expression[Counter::True], Expression[Counter::False]);
}

/// Whether the counter \p C of \p I goes up to the items that \p I leaves.
static bool jumpsWith(const Item &I, Counter C) {
  return jumpCounter(I.Kind) == C ||
         (C == Counter::Unobserved && I.Kind == ItemKind::Return);
}

static constexpr Counter JumpCounters[] = {Counter::Return, Counter::Break,
                                           Counter::Continue, Counter::Goto,
                                           Counter::Unobserved};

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
    if (jumpsWith(I, C)) {
      Leaving[Index] += Count;
      Leaving[I.Target == NoItem ? 0 : I.Target] -= Count;
    }
    if (hasJumpCounters(I))
      Count = std::clamp<__int128_t>(Leaving[Index], 0, UINT64_MAX);
    Leaving[I.Parent] += Leaving[Index];
  }
}

/// The `if` of an `else if`, and its block, end when one of its branches does.
template <typename Row>
static void deriveElseIfEnds(const Function &F, std::vector<Row> &Counts) {
  for (ItemIndex Index : llvm::reverse(llvm::seq<ItemIndex>(F.Items.size()))) {
    const Item &I = F.Items[Index];
    if (I.Kind != ItemKind::If || F.Items[I.Parent].Is != Role::Else ||
        F.Items[I.Parent].Children.size() != 1 ||
        isMeasured(I, Counter::Normal) ||
        isMeasured(F.Items[I.Parent], Counter::Normal))
      continue;
    Counts[I.Parent][Counter::Normal] = Counts[Index][Counter::Normal] =
        sum(Counts[F.child(Index, Role::Then)][Counter::Normal],
            Counts[F.child(Index, Role::Else)][Counter::Normal]);
  }
}

template <typename Row>
static void deriveOwnJumps(const Function &F, std::vector<Row> &Counts) {
  for (auto [I, Count] : llvm::zip_equal(F.Items, Counts)) {
    std::optional<Counter> Jump = jumpCounter(I.Kind);
    if (Jump && I.EndIsUnobserved)
      Count[Counter::Unobserved] = Count[Counter::Started];
    else if (Jump && Jump != Counter::Return)
      Count[*Jump] = Count[Counter::Started];
  }
}

static void deriveEnds(const Function &F, std::vector<Counters> &Counts) {
  deriveElseIfEnds(F, Counts);
  deriveOwnJumps(F, Counts);
  for (Counter C : JumpCounters)
    propagateJumps(F, C, Counts);

  for (auto [I, Count] : llvm::zip_equal(F.Items, Counts)) {
    if (!I.EndIsUnobserved || I.Kind == ItemKind::Return)
      continue;
    Count[Counter::Unobserved] = Count[Counter::Started];
    add(Counts[I.Parent][Counter::Unobserved], Count[Counter::Started]);
  }
}

/// Gives each expression the Started that the probes within it prove.
template <typename Row>
static void deriveStartsFromWithin(const Function &F, const BooleanTree &Tree,
                                   std::vector<Row> &Counts) {
  auto StartsOf = [&](NodeIndex Index) {
    return Counts[Tree[Index].Item][Counter::Started];
  };
  for (const Node &N : llvm::reverse(Tree.nodes())) {
    if (isMeasured(F.Items[N.Item], Counter::Started))
      continue;
    Row &Count = Counts[N.Item];
    if (N.isTerm())
      Count[Counter::Started] = completions(Count);
    else if (isShortCircuit(N.Kind) && !Tree[N.Left].IsConstant)
      Count[Counter::Started] = StartsOf(N.Left);
    else
      Count[Counter::Started] = greater(
          completions(Count), greater(StartsOf(N.Left), StartsOf(N.Right)));
  }
}

template <typename Row>
static void deriveOperandStart(const BooleanTree &Tree, NodeIndex Operand,
                               std::vector<Row> &Counts) {
  const Node &Parent = Tree[Tree[Operand].Parent], &Left = Tree[Parent.Left];
  auto &Started = Counts[Tree[Operand].Item][Counter::Started];
  if (isShortCircuit(Parent.Kind) && !Tree.isLeft(Operand))
    Started = Counts[Left.Item][outcome(Left.seen(neutralValue(Parent.Kind)))];
  else if (isShortCircuit(Parent.Kind) || Parent.IsConstant)
    Started = Counts[Parent.Item][Counter::Started];
  else // The operands of & and | run in no known order.
    Started = greater(Started, completions(Counts[Parent.Item]));
}

template <typename Row>
static void deriveOutcomes(const BooleanTree &Tree, const Node &N,
                           std::vector<Row> &Counts) {
  Row &Count = Counts[N.Item];
  if (N.IsConstant) {
    Count[outcome(N.CanBe[true])] = Count[Counter::Started];
  } else if (isShortCircuit(N.Kind)) {
    auto SeenAs = [&](NodeIndex Operand, bool Value) {
      return Counts[Tree[Operand].Item][outcome(Tree[Operand].seen(Value))];
    };
    bool Neutral = neutralValue(N.Kind);
    Count[outcome(Neutral)] = SeenAs(N.Right, Neutral);
    Count[outcome(!Neutral)] =
        sum(SeenAs(N.Left, !Neutral), SeenAs(N.Right, !Neutral));
  }
}

/// Follows the order of evaluation, since a start can depend on an outcome to
/// its left, and a constant's outcome on its start.
template <typename Row>
static void deriveExpressions(const Function &F, ItemIndex Root,
                              std::vector<Row> &Counts) {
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
template <typename Row>
static auto countInChain(const Function &F, const Decision &D,
                         ArrayRef<ItemIndex> Terms, const Vector &V,
                         const std::vector<Row> &Counts) {
  for (auto [Term, Value] : llvm::zip(llvm::reverse(Terms), llvm::reverse(V)))
    if (Value && !F.Items[Term].constant())
      return Counts[Term][outcome(*Value)];
  return Counts[D.Root][Counter::Started];
}

/// \p CountOf gives the count of a probe.
template <typename Entry, typename Row, typename Fn>
static std::vector<Entry> seenVectors(const Function &F, const Decision &D,
                                      Fn CountOf,
                                      const std::vector<Row> &Counts) {
  std::vector<Entry> Seen;
  if (D.Recorded == Recording::Table) {
    VectorNumbering Numbering(F, D.Root);
    for (uint64_t Number = 0; Number < Numbering.size(); ++Number)
      if (auto Count = CountOf(D.FirstProbe + Number))
        if (std::optional<Vector> V = Numbering.decode(Number))
          Seen.push_back({std::move(*V), Count});
  } else if (D.Recorded == Recording::ByLastTerm) {
    VectorNumbering Numbering(F, D.Root);
    std::vector<ItemIndex> Terms = termsOf(F, D.Root);
    bool Ran = llvm::any_of(
        Terms, [&](ItemIndex Term) { return bool(completions(Counts[Term])); });
    for (uint64_t Number = 0; Ran && Number < Numbering.size(); ++Number)
      if (std::optional<Vector> V = Numbering.decode(Number))
        if (auto Count = countInChain(F, D, Terms, *V, Counts))
          Seen.push_back({std::move(*V), Count});
  }
  return Seen;
}

template <typename Entry, typename Row>
static void deriveEffects(const Function &F, ItemIndex Root,
                          const std::vector<Entry> &Seen,
                          std::vector<Row> &Counts) {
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

/// Derives all that follows from the decisions, and returns their vectors.
template <typename Entry, typename Row, typename Fn>
static std::vector<std::vector<Entry>>
deriveDecisions(const Function &F, Fn CountOf, std::vector<Row> &Counts) {
  std::vector<std::vector<Entry>> Vectors;
  Vectors.reserve(F.Decisions.size());
  for (const Decision &D : F.Decisions) {
    deriveExpressions(F, D.Root, Counts);
    Vectors.push_back(seenVectors<Entry>(F, D, CountOf, Counts));
    deriveEffects(F, D.Root, Vectors.back(), Counts);
  }
  return Vectors;
}

template <typename Row>
static void deriveOuterStarts(const Function &F, std::vector<Row> &Counts) {
  for (auto [Index, I, Count] : llvm::enumerate(F.Items, Counts)) {
    if (I.Kind == ItemKind::Program)
      Count[Counter::Started] =
          Counts[F.child(Index, Role::Body)][Counter::Started];
    else if (I.Kind == ItemKind::Conditional &&
             !isMeasured(I, Counter::Started))
      Count[Counter::Started] =
          Counts[F.child(Index, Role::Condition)][Counter::Started];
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

  deriveEnds(F, Counts);
  Result.Vectors = deriveDecisions<VectorCount>(
      F, [&](ProbeIndex Probe) { return Probes[Probe]; }, Counts);
  deriveOuterStarts(F, Counts);
  for (auto [I, Count] : llvm::zip_equal(F.Items, Counts))
    if (I.Kind != ItemKind::Program && I.Kind != ItemKind::Conditional)
      Count[Counter::Abrupt] = abruptEnds(Count);
  return Result;
}

struct ProbeMap::Formulas {
  explicit Formulas(const Function &F);
  Formulas(const Formulas &) = delete;

  void gather(ItemIndex Index, Counter C, std::vector<Formula> &Into) const;
  std::vector<ProbeIndex> probesIn(ArrayRef<Formula> Any) const;

  const Function &F;
  std::vector<Formula::Part> Parts;
  /// A jump is counted only where it starts.
  std::vector<CounterFormulas> Items;
  std::vector<std::vector<VectorFormula>> Vectors;
};

ProbeMap::Formulas::Formulas(const Function &F) : F(F), Items(F.Items.size()) {
  auto CountOf = [&](ProbeIndex Probe) {
    return Formula::of({.Probe = Probe, .IsProbe = true}, Parts);
  };
  for (auto [I, Count] : llvm::zip_equal(F.Items, Items))
    for (Measurement M : I.Probes)
      add(Count[M.Of], CountOf(M.Probe));
  deriveElseIfEnds(F, Items);
  deriveOwnJumps(F, Items);
  Vectors = deriveDecisions<VectorFormula>(F, CountOf, Items);
  deriveOuterStarts(F, Items);
}

void ProbeMap::Formulas::gather(ItemIndex Index, Counter C,
                                std::vector<Formula> &Into) const {
  const Item &I = F.Items[Index];
  if (C == Counter::Unobserved && I.EndIsUnobserved &&
      I.Kind != ItemKind::Return)
    return Into.push_back(Items[Index][Counter::Started]);
  if (!llvm::is_contained(JumpCounters, C) || !hasJumpCounters(I))
    return Into.push_back(Items[Index][C]);

  for (ItemIndex Next = Index; Next < F.Items.size() &&
                               (Next == Index || F.Items[Next].Parent >= Index);
       ++Next) {
    const Item &Inner = F.Items[Next];
    if (jumpsWith(Inner, C)) {
      if (Inner.Target < Index || Inner.Target == NoItem)
        Into.push_back(Items[Next][C]);
    } else if (C == Counter::Unobserved && Inner.EndIsUnobserved &&
               Inner.Parent == Index) {
      Into.push_back(Items[Next][Counter::Started]);
    }
  }
}

std::vector<ProbeIndex>
ProbeMap::Formulas::probesIn(ArrayRef<Formula> Any) const {
  SmallVector<uint32_t> Pending;
  for (Formula Each : Any)
    if (Each)
      Pending.push_back(Each.Index);
  std::vector<ProbeIndex> Probes;
  llvm::SmallDenseSet<uint32_t, 8> Visited;
  while (!Pending.empty()) {
    const uint32_t Index = Pending.pop_back_val();
    if (const Formula::Part &P = Parts[Index]; P.IsProbe)
      Probes.push_back(P.Probe);
    else if (Visited.insert(Index).second)
      Pending.append({P.Left, P.Right});
  }
  llvm::sort(Probes);
  Probes.erase(llvm::unique(Probes), Probes.end());
  return Probes;
}

ProbeMap::ProbeMap(const Function &F)
    : Derived(std::make_shared<Formulas>(F)) {}

std::vector<ProbeIndex> ProbeMap::probesOf(ItemIndex Index, Counter C) const {
  CounterSet Alone;
  Alone.insert(C);
  return probesOf(Index, Alone);
}

std::vector<ProbeIndex> ProbeMap::probesOf(ItemIndex Index,
                                           CounterSet Any) const {
  std::vector<Formula> Summands;
  for (unsigned C = 0; C < NumCounters; ++C)
    if (Any.contains(Counter(C)))
      Derived->gather(Index, Counter(C), Summands);
  return Derived->probesIn(Summands);
}

std::vector<VectorProbes> ProbeMap::vectorsOf(size_t Number) const {
  std::vector<VectorProbes> Result;
  for (const auto &[Values, Count] : Derived->Vectors[Number])
    Result.push_back({Values, Derived->probesIn(Count)});
  return Result;
}

} // namespace gbt
