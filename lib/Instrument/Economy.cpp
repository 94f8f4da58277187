// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Economy.h"
#include "gbt/Model/VectorNumbering.h"
#include "llvm/ADT/Sequence.h"

namespace gbt {

/// Each summand costs room in the model, for each counter that has it.
constexpr size_t MostSummands = 12, MostVectors = 24;

namespace {

/// Whatever passes one of the Earlier probes next passes one of the Later, and
/// nothing else does.
struct Equation {
  ProbeSum Earlier, Later;
  /// No code lies between them.
  bool IsImmediate = false;
};

/// What holds of an item with all that is in it.
struct Extent {
  /// The outermost item that a jump from within goes to.
  ItemIndex Target = NoItem;
  bool HasBreak = false, HasContinue = false;
  /// It has no branch, jump or label, and runs through.
  bool IsStraight = true;
};

class Economist {
public:
  Economist(const Function &F, const FunctionSites &Facts, ProbeIndex First,
            const llvm::BitVector &Optional);

  Savings run();

private:
  using MaybeSum = std::optional<ProbeSum>;

  ProbeSum probesOf(ItemIndex Index, Counter C) const;
  /// The planner has found that the loop needs no tally.
  bool runsOnce(ItemIndex Index) const {
    return isLoop(F.Items[Index].Kind) &&
           probesOf(Index, Counter::Many).empty();
  }
  MaybeSum resultOf(ItemIndex Node, bool Value, size_t Room) const;
  MaybeSum endOf(ItemIndex Block) const;
  bool hasCleanups(TokenIndex From, TokenIndex To) const;
  bool endsCleanly(ItemIndex Statement) const;

  void equate(MaybeSum Earlier, MaybeSum Later, bool IsImmediate);
  void enter(MaybeSum Earlier, ItemIndex Node, bool IsImmediate);
  void leave(ItemIndex Condition, bool Value, ProbeSum Later);
  void addStatement(ItemIndex Index);
  void addLoop(ItemIndex Loop);
  void addTable(const Decision &D);
  void hoist(ItemIndex Loop);

  bool define(ArrayRef<ProbeIndex> Single, ArrayRef<ProbeIndex> Sum);
  void expand(ProbeIndex Probe);

  const Function &F;
  const FunctionSites &Facts;
  const ArrayRef<Site> Sites;
  const ProbeIndex First;
  const llvm::BitVector &Optional;
  std::vector<Extent> Extents;
  std::vector<Equation> Equations;
  llvm::DenseMap<ProbeIndex, ProbeSum> Definitions;
  Savings Result;
};

} // namespace

Economist::Economist(const Function &F, const FunctionSites &Facts,
                     ProbeIndex First, const llvm::BitVector &Optional)
    : F(F), Facts(Facts), Sites(Facts.Sites), First(First), Optional(Optional),
      Extents(F.Items.size()) {
  for (ItemIndex Index :
       llvm::reverse(llvm::seq<ItemIndex>(1, F.Items.size()))) {
    const Item &I = F.Items[Index];
    Extent &Own = Extents[Index], &Outer = Extents[I.Parent];
    if (Sites[Index].JumpsAnywhere)
      Own.Target = 0;
    else if (jumpCounter(I.Kind))
      Own.Target = std::min(Own.Target, I.Target);
    if (I.Kind == ItemKind::Break)
      Extents[I.Target].HasBreak = true;
    if (I.Kind == ItemKind::Continue)
      Extents[I.Target].HasContinue = true;
    Own.IsStraight &=
        !I.IsLabelled &&
        ((I.Kind == ItemKind::Block && I.Target == NoItem) || runsOnce(Index) ||
         (I.Kind == ItemKind::Primitive && Sites[Index].RunsThrough));
    Outer.Target = std::min(Outer.Target, Own.Target);
    Outer.IsStraight &=
        Own.IsStraight || isBoolean(I.Kind) || I.Kind == ItemKind::Conditional;
  }
}

ProbeSum Economist::probesOf(ItemIndex Index, Counter C) const {
  ProbeSum Sum;
  for (const Measurement &M : F.Items[Index].Probes)
    if (M.Of == C)
      Sum.push_back(M.Probe);
  return Sum;
}

/// The probes by which the parent of \p Node sees \p Value, if there is \p
/// Room.
Economist::MaybeSum Economist::resultOf(ItemIndex Node, bool Value,
                                        size_t Room) const {
  const Item &I = F.Items[Node];
  Value ^= I.IsNegated;
  if (!isShortCircuit(I.Kind)) {
    ProbeSum Own = probesOf(Node, outcome(Value));
    return Own.empty() || I.constant() ? MaybeSum() : Own;
  }
  if (Room == 0)
    return std::nullopt;
  MaybeSum Right = resultOf(I.Children[1], Value, Room - 1);
  if (!Right || Value == neutralValue(I.Kind))
    return Right;
  MaybeSum Left = resultOf(I.Children[0], Value, Room - 1);
  if (Left)
    Left->append(*Right);
  return Left;
}

Economist::MaybeSum Economist::endOf(ItemIndex Block) const {
  ProbeSum Sum;
  // An `else if` has no end of its own.
  while (Sites[Block].IsElseIf && probesOf(Block, Counter::Normal).empty()) {
    if (Sum.size() > MostSummands)
      return std::nullopt;
    Sum.append(probesOf(F.child(Block + 1, Role::Then), Counter::Normal));
    Block = F.child(Block + 1, Role::Else);
  }
  Sum.append(probesOf(Block, Counter::Normal));
  return Sum;
}

bool Economist::hasCleanups(TokenIndex From, TokenIndex To) const {
  const auto Next = llvm::lower_bound(Facts.Cleanups, From);
  return Next != Facts.Cleanups.end() && *Next <= To;
}

/// Whether no destructor runs between the last code of the statement and the
/// probe for its end, which may lie beyond a closing brace.
bool Economist::endsCleanly(ItemIndex Statement) const {
  const Item &I = F.Items[Statement];
  const Site &S = Sites[Statement];
  const ArrayRef<ItemIndex> Siblings = F.Items[I.Parent].Children;
  const ItemIndex *Next = llvm::upper_bound(Siblings, Statement);
  if (I.Kind != ItemKind::Primitive && hasCleanups(S.First, S.Last))
    return false;
  // The probe for the end of a case may be behind the next label.
  const bool IsAdjacent = Next == Siblings.end()
                              ? F.Items[I.Parent].Target == NoItem
                              : Sites[*Next].Entry == S.Last;
  return IsAdjacent || !hasCleanups(Sites[I.Parent].First, S.Last);
}

void Economist::equate(MaybeSum Earlier, MaybeSum Later, bool IsImmediate) {
  if (Earlier && Later && !Earlier->empty() && !Later->empty() &&
      Earlier != Later && (IsImmediate || Facts.IsOptimised))
    Equations.push_back({std::move(*Earlier), std::move(*Later), IsImmediate});
}

/// The evaluation of \p Node follows on the \p Earlier probes.
void Economist::enter(MaybeSum Earlier, ItemIndex Node, bool IsImmediate) {
  while (isShortCircuit(F.Items[Node].Kind) &&
         probesOf(Node, Counter::Started).empty())
    Node = F.Items[Node].Children.front();
  if (ProbeSum Start = probesOf(Node, Counter::Started); !Start.empty())
    return equate(std::move(Earlier), std::move(Start), IsImmediate);
  if (F.Items[Node].Kind != ItemKind::Term || !Sites[Node].RunsThrough)
    return;
  ProbeSum Outcomes = probesOf(Node, Counter::False);
  Outcomes.append(probesOf(Node, Counter::True));
  equate(std::move(Earlier), std::move(Outcomes), /*IsImmediate=*/false);
}

void Economist::leave(ItemIndex Condition, bool Value, ProbeSum Later) {
  if (!Sites[Condition].IsUntouchable && !Sites[Condition].HasTemporaries)
    equate(resultOf(Condition, Value, MostSummands), std::move(Later),
           /*IsImmediate=*/true);
}

void Economist::addLoop(ItemIndex Loop) {
  const ItemIndex Condition = F.child(Loop, Role::Condition),
                  Body = F.child(Loop, Role::Body);
  const Extent &Within = Extents[Loop];
  const ProbeSum Ended = probesOf(Loop, Counter::Normal);
  const bool IsClean = !hasCleanups(Sites[Loop].First, Sites[Loop].Last);
  if (runsOnce(Loop)) {
    const ProbeSum Done = probesOf(Condition, Counter::Started);
    equate(probesOf(Loop, Counter::Started), probesOf(Body, Counter::Started),
           /*IsImmediate=*/true);
    if (IsClean && !Within.HasContinue)
      equate(probesOf(Body, Counter::Normal), Done, /*IsImmediate=*/true);
    if (endsCleanly(Loop))
      equate(Done, Ended, /*IsImmediate=*/true);
    return;
  }
  if (F.Items[Loop].Kind == ItemKind::Loop)
    leave(Condition, true, probesOf(Body, Counter::Started));
  else if (IsClean && !Within.HasContinue && !Sites[Condition].IsUntouchable)
    enter(probesOf(Body, Counter::Normal), Condition, /*IsImmediate=*/true);
  if (Within.Target < Loop || !Sites[Loop].CanComplete)
    return;
  ProbeSum Classes;
  for (Counter C : {Counter::Zero, Counter::One, Counter::Many})
    Classes.append(probesOf(Loop, C));
  if (IsClean && !Within.HasBreak)
    leave(Condition, false, Classes);
  if (endsCleanly(Loop))
    equate(Classes, Ended, /*IsImmediate=*/true);
}

void Economist::addStatement(ItemIndex Index) {
  const Item &I = F.Items[Index];
  const ProbeSum Started = probesOf(Index, Counter::Started),
                 Ended = probesOf(Index, Counter::Normal);
  if (isLoop(I.Kind))
    return addLoop(Index);
  if (I.Kind == ItemKind::Return && Sites[Index].RunsThrough)
    return equate(Started, probesOf(Index, Counter::Return), false);
  if (I.Kind == ItemKind::Primitive && Sites[Index].RunsThrough &&
      endsCleanly(Index))
    return equate(Started, Ended, /*IsImmediate=*/false);
  if (I.Kind != ItemKind::If)
    return;

  const ItemIndex Condition = F.child(Index, Role::Condition),
                  Then = F.child(Index, Role::Then),
                  Else = F.child(Index, Role::Else);
  // The probes of a condition that is left alone are those of the branches.
  if (Sites[Index].RunsThrough && !Sites[Condition].IsUntouchable)
    enter(Started, Condition, /*IsImmediate=*/true);
  else if (Sites[Index].RunsThrough && F.Items[Condition].constant())
    equate(Started, probesOf(Condition, Counter::Started), true);
  leave(Condition, true, probesOf(Then, Counter::Started));
  leave(Condition, false, probesOf(Else, Counter::Started));
  if (Ended.empty() || !endsCleanly(Index))
    return;
  MaybeSum Ends = endOf(Else);
  if (Ends)
    Ends->append(probesOf(Then, Counter::Normal));
  equate(std::move(Ends), Ended, /*IsImmediate=*/true);
}

/// A term has had a value as often as the vectors with that value were seen, if
/// all the terms after it run through.
void Economist::addTable(const Decision &D) {
  const VectorNumbering Numbering(F, D.Root);
  const std::vector<ItemIndex> Terms = termsOf(F, D.Root);
  if (Numbering.size() > MostVectors ||
      llvm::any_of(llvm::seq(D.Root, Terms.back()), [&](ItemIndex Node) {
        return F.Items[Node].Kind == ItemKind::And ||
               F.Items[Node].Kind == ItemKind::Or;
      }))
    return;
  for (size_t Position = Terms.size(); Position-- > 0;) {
    std::array<ProbeSum, 2> ByValue;
    for (uint64_t Number = 0; Number < Numbering.size(); ++Number)
      if (const std::optional<Vector> V = Numbering.decode(Number);
          V && (*V)[Position])
        ByValue[*(*V)[Position]].push_back(D.FirstProbe + Number);
    for (bool Value : {false, true})
      define(probesOf(Terms[Position], outcome(Value)), ByValue[Value]);
    if (!Sites[Terms[Position]].RunsThrough)
      return;
  }
}

bool Economist::define(ArrayRef<ProbeIndex> Single, ArrayRef<ProbeIndex> Sum) {
  return Single.size() == 1 && Optional[Single.front() - First] &&
         Definitions.try_emplace(Single.front(), Sum).second;
}

/// Works a definition out, or keeps the probe. No definition leads back to
/// itself, since each equation gives one, and none of them goes round a loop.
void Economist::expand(ProbeIndex Probe) {
  for (SmallVector<ProbeIndex> Left = {Probe}; !Left.empty();) {
    const auto Own = Definitions.find(Left.back());
    if (Own == Definitions.end()) {
      Left.pop_back();
      continue;
    }
    const size_t Before = Left.size();
    llvm::copy_if(Own->second, std::back_inserter(Left),
                  [&](ProbeIndex Part) { return Definitions.contains(Part); });
    if (Left.size() > Before)
      continue;
    ProbeSum Sum;
    for (ProbeIndex Part : Own->second)
      if (const auto Known = Result.Sums.find(Part); Known != Result.Sums.end())
        Sum.append(Known->second);
      else
        Sum.push_back(Part);
    if (Sum.size() <= MostSummands)
      Result.Sums[Own->first] = std::move(Sum);
    Definitions.erase(Own);
  }
}

/// In a straight loop, the tally tells how often the condition was true.
void Economist::hoist(ItemIndex Loop) {
  const Site &S = Sites[Loop];
  const ItemIndex Condition = F.child(Loop, Role::Condition);
  if (!S.RunsThrough || !S.CanComplete || Sites[Condition].IsUntouchable ||
      !Extents[F.child(Loop, Role::Body)].IsStraight ||
      hasCleanups(S.First, S.Last))
    return;
  MaybeSum Runs = resultOf(Condition, true, MostSummands);
  if (Runs && Runs->size() == 1 && Result.Sums.contains(Runs->front()))
    Runs = Result.Sums[Runs->front()];
  if (Runs && Runs->size() == 1 && Optional[Runs->front() - First])
    Result.Hoisted[Loop] = Runs->front();
}

Savings Economist::run() {
  for (auto [Index, I] : llvm::enumerate(F.Items)) {
    if (isStatement(I.Kind))
      addStatement(Index);
    else if (isShortCircuit(I.Kind))
      enter(resultOf(I.Children[0], neutralValue(I.Kind), MostSummands),
            I.Children[1], /*IsImmediate=*/true);
  }
  for (const Decision &D : F.Decisions)
    if (D.Recorded == Recording::Table && Facts.IsOptimised)
      addTable(D);
  // A run of single probes keeps its last, unless what precedes it tells it.
  for (const Equation &E : Equations)
    if (!define(E.Earlier, E.Later) && E.IsImmediate)
      define(E.Later, E.Earlier);
  for (unsigned Offset : Optional.set_bits())
    expand(First + Offset);

  for (auto [Index, I] : llvm::enumerate(F.Items))
    if (isLoop(I.Kind) && Facts.IsOptimised)
      hoist(Index);
  return std::move(Result);
}

Savings findSavings(const Function &F, const FunctionSites &Facts,
                    ProbeIndex First, const llvm::BitVector &Optional) {
  return Economist(F, Facts, First, Optional).run();
}

} // namespace gbt
