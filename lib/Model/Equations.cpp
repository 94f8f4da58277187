// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Model/Equations.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

namespace gbt {

using enum Counter;

namespace {

/// A sum of counts, which saturates as they do.
struct Count {
  Count(uint64_t Value = 0) : Value(Value) {}

  friend Count operator+(Count A, Count B) {
    return llvm::SaturatingAdd(A.Value, B.Value);
  }
  Count &operator+=(Count Other) { return *this = *this + Other; }

  uint64_t Value;
};

enum class Relation : uint8_t {
  Equal,
  AtMost,
  /// Equal, unless code between the two sides has ended abruptly.
  EqualOrLost,
};
using enum Relation;

class Checker {
public:
  Checker(const Function &F, const FunctionCounts &Counts, AbruptEnds Ends);

  void checkItem(ItemIndex Index);
  void checkVectors(ItemIndex Root, ArrayRef<VectorCount> Seen);

  std::vector<Violation> Violations;

private:
  void checkEnds();
  void checkJumps();
  void checkConstants();
  void checkSubExpressions();
  void checkBlock();
  void checkIf();
  void checkLoop();
  void checkIterations();
  void checkSwitch();
  void checkTry();
  void checkShortCircuit();
  void checkEager();

  void require(ItemIndex Index, const Twine &LeftText, Count Left, Relation Is,
               const Twine &RightText, Count Right);
  void require(const Twine &LeftText, Count Left, Relation Is,
               const Twine &RightText, Count Right) {
    require(Self, LeftText, Left, Is, RightText, Right);
  }

  Count count(ItemIndex Index, Counter C) const {
    return Counts.Items[Index][C];
  }
  Count own(Counter C) const { return count(Self, C); }
  ItemIndex child(Role R) const { return F.child(Self, R); }
  /// How often the parent of \p Expression saw \p Value.
  Count seen(ItemIndex Expression, bool Value) const {
    return count(Expression, outcome(Value != F.Items[Expression].IsNegated));
  }
  /// The ends that were observed, which are all but the abrupt ones.
  Count ended(ItemIndex Index) const;
  /// The jumps of this kind that are aimed at the item.
  Count arrived(Counter Jump) const { return Arrivals[Self][Jump]; }

  const Function &F;
  const FunctionCounts &Counts;
  bool MayEndAbruptly;
  std::vector<Counters> Arrivals;
  ItemIndex Self = NoItem;
};

} // namespace

Checker::Checker(const Function &F, const FunctionCounts &Counts,
                 AbruptEnds Ends)
    : F(F), Counts(Counts), MayEndAbruptly(Ends == AbruptEnds::Possible),
      Arrivals(F.Items.size()) {
  for (auto [Index, I] : llvm::enumerate(F.Items)) {
    if (I.Kind != ItemKind::Break && I.Kind != ItemKind::Continue)
      continue;
    uint64_t &Sum =
        Arrivals[I.Target][I.Kind == ItemKind::Break ? Break : Continue];
    Sum = (Sum + count(Index, Started)).Value;
  }
}

void Checker::require(ItemIndex Index, const Twine &LeftText, Count Left,
                      Relation Is, const Twine &RightText, Count Right) {
  bool IsExact = Is == Equal || (Is == EqualOrLost && !MayEndAbruptly);
  if (IsExact ? Left.Value == Right.Value : Left.Value <= Right.Value)
    return;
  // A saturated count has lost its value.
  if (Left.Value == UINT64_MAX || Right.Value == UINT64_MAX)
    return;
  Violations.push_back(
      {Index, (LeftText + (IsExact ? " = " : " <= ") + RightText).str(),
       Left.Value, Right.Value});
}

Count Checker::ended(ItemIndex Index) const {
  Count Sum;
  for (Counter C : {Normal, Return, Break, Continue, Goto, True, False})
    Sum += count(Index, C);
  return Sum;
}

void Checker::checkItem(ItemIndex Index) {
  Self = Index;
  checkEnds();
  checkJumps();
  checkConstants();
  checkSubExpressions();
  switch (F.Items[Self].Kind) {
  case ItemKind::Block:
    return checkBlock();
  case ItemKind::If:
    return checkIf();
  case ItemKind::Loop:
  case ItemKind::DoLoop:
    checkLoop();
    return checkIterations();
  case ItemKind::Switch:
    return checkSwitch();
  case ItemKind::Try:
    return checkTry();
  case ItemKind::AndThen:
  case ItemKind::OrElse:
    return checkShortCircuit();
  case ItemKind::And:
  case ItemKind::Or:
    return checkEager();
  case ItemKind::Term:
    for (bool Value : {false, true})
      require(name(effectiveOutcome(Value)), own(effectiveOutcome(Value)),
              AtMost, name(outcome(Value)), own(outcome(Value)));
    return;
  default:
    return;
  }
}

void Checker::checkEnds() {
  ItemKind Kind = F.Items[Self].Kind;
  if (Kind == ItemKind::Program || Kind == ItemKind::Conditional)
    return;
  if (!MayEndAbruptly) {
    require("ended + unobserved", ended(Self) + own(Unobserved), Equal,
            "started", own(Started));
    return;
  }
  // An unobserved return may have thrown after all, and the item gone on.
  require("ended + abrupt", ended(Self) + own(Abrupt),
          own(Unobserved).Value ? AtMost : Equal, "started", own(Started));
}

void Checker::checkJumps() {
  const Item &I = F.Items[Self];
  if (jumpCounter(I.Kind) || I.Kind == ItemKind::Throw) {
    require("normal", own(Normal), Equal, "0", 0);
    return;
  }
  if (!isStatement(I.Kind) && I.Kind != ItemKind::Block)
    return;
  for (Counter Jump : {Return, Break, Continue}) {
    Count Sum;
    for (ItemIndex Child : I.Children)
      Sum += count(Child, Jump);
    require(name(Jump) + " + arrived", own(Jump) + arrived(Jump), Equal,
            name(Jump) + "(children)", Sum);
  }
}

void Checker::checkConstants() {
  CounterSet RuledOut = F.Items[Self].RuledOut;
  for (Counter C : {Started, True, False, Dispatched})
    if (RuledOut.contains(C))
      require(name(C), own(C), Equal, "0, as a constant rules it out", 0);
}

/// A sub-expression may run any number of times, but only within its parent.
void Checker::checkSubExpressions() {
  const Item &I = F.Items[Self];
  // Only a statement is sure to count its start ahead of its sub-expressions.
  bool IsCountedFirst = isStatement(I.Kind) || !MayEndAbruptly;
  for (ItemIndex Child : I.Children) {
    Role Is = F.Items[Child].Is;
    bool IsArm = Is == Role::TrueArm || Is == Role::FalseArm;
    if (!IsArm && !(Is == Role::SubExpression && IsCountedFirst))
      continue;
    Count Occasions = IsArm ? seen(child(Role::Condition), Is == Role::TrueArm)
                            : own(Started);
    if (Occasions.Value == 0)
      require(Child, "started", count(Child, Started), Equal,
              "0, as the code around it never ran", 0);
  }
}

void Checker::checkBlock() {
  StringRef Origin = "started(block)";
  Count HandedOn = own(Started);
  Relation Is = Equal;
  for (ItemIndex Statement : F.Items[Self].Children) {
    require(Statement, "started", count(Statement, Started), Is, Origin,
            HandedOn);
    const Item &I = F.Items[Statement];
    bool IsUnobserved = I.EndIsUnobserved && I.Kind != ItemKind::Return;
    Origin = IsUnobserved ? "started(previous)" : "normal(previous)";
    HandedOn = count(Statement, IsUnobserved ? Started : Normal);
    Is = IsUnobserved ? AtMost : Equal;
  }
  require("normal", own(Normal), Is,
          F.Items[Self].Children.empty() ? "started" : "normal(last)",
          HandedOn);
}

void Checker::checkIf() {
  ItemIndex Condition = child(Role::Condition), Then = child(Role::Then),
            Else = child(Role::Else);
  require("started(condition)", count(Condition, Started), EqualOrLost,
          "started", own(Started));
  require("started(then)", count(Then, Started), Equal, "true(condition)",
          seen(Condition, true));
  require("started(else)", count(Else, Started), Equal, "false(condition)",
          seen(Condition, false));
  require("normal", own(Normal), Equal, "normal(then) + normal(else)",
          count(Then, Normal) + count(Else, Normal));
}

void Checker::checkLoop() {
  ItemIndex Condition = child(Role::Condition), Body = child(Role::Body);
  Count Again = count(Body, Normal) + arrived(Continue);
  if (F.Items[Self].Kind == ItemKind::Loop) {
    require("started(condition)", count(Condition, Started), EqualOrLost,
            "started + normal(body) + continues", own(Started) + Again);
    require("started(body)", count(Body, Started), Equal, "true(condition)",
            seen(Condition, true));
  } else {
    require("started(condition)", count(Condition, Started), EqualOrLost,
            "normal(body) + continues", Again);
    require("started(body)", count(Body, Started),
            child(Role::SubExpression) == NoItem ? Equal : EqualOrLost,
            "started + true(condition)", own(Started) + seen(Condition, true));
    require("zero", own(Zero), Equal, "0", 0);
  }
  require("normal", own(Normal), Equal, "false(condition) + breaks",
          seen(Condition, false) + arrived(Break));
}

void Checker::checkIterations() {
  // A loop that always runs the same number of times is not classed.
  CounterSet RuledOut = F.Items[Self].RuledOut;
  if (RuledOut.contains(One) && RuledOut.contains(Many))
    return;

  StringRef Classes = "zero + one + many";
  Count Classed = own(Zero) + own(One) + own(Many);
  if (own(Unobserved).Value == 0) {
    require(Classes, Classed, Equal, "ended", ended(Self));
  } else {
    require("ended", ended(Self), AtMost, Classes, Classed);
    require(Classes, Classed, EqualOrLost, "ended + unobserved",
            ended(Self) + own(Unobserved));
  }
  bool AllRunsAreKnown = own(Many).Value == 0 &&
                         Classed.Value == own(Started).Value &&
                         own(Unobserved).Value == 0;
  require("one + 2 * many", own(One) + own(Many) + own(Many),
          AllRunsAreKnown ? Equal : AtMost, "started(body)",
          count(child(Role::Body), Started));
  require("zero", own(Zero), AtMost, "false(condition)",
          seen(child(Role::Condition), false));
}

void Checker::checkSwitch() {
  Count Dispatches, FellThrough, Unmatched;
  for (ItemIndex Block : F.Items[Self].Children) {
    const Item &I = F.Items[Block];
    if (I.Is != Role::Case && I.Is != Role::Default)
      continue;
    Dispatches += count(Block, Dispatched);
    if (I.IsImplicit) {
      require(Block, "started", count(Block, Started), Equal, "dispatched",
              count(Block, Dispatched));
      Unmatched = count(Block, Normal);
    } else {
      require(Block, "started", count(Block, Started), Equal,
              "dispatched + normal(previous)",
              count(Block, Dispatched) + FellThrough);
      FellThrough = count(Block, Normal);
    }
  }
  require("dispatched(blocks)", Dispatches, EqualOrLost, "started",
          own(Started));
  require("normal", own(Normal), Equal,
          "normal(last) + normal(implicit default) + breaks",
          FellThrough + Unmatched + arrived(Break));
}

void Checker::checkTry() {
  ItemIndex Protected = child(Role::Protected);
  Count Caught, Handled;
  for (ItemIndex Block : F.Items[Self].Children) {
    if (F.Items[Block].Is != Role::Handler)
      continue;
    Caught += count(Block, Started);
    Handled += count(Block, Normal);
  }
  require("started(protected)", count(Protected, Started), EqualOrLost,
          "started", own(Started));
  require("started(handlers) + ended(protected)", Caught + ended(Protected),
          AtMost, "started(protected)", count(Protected, Started));
  require("normal", own(Normal), Equal, "normal(protected) + normal(handlers)",
          count(Protected, Normal) + Handled);
}

void Checker::checkShortCircuit() {
  const Item &I = F.Items[Self];
  ItemIndex Left = I.Children.front(), Right = I.Children.back();
  bool Neutral = neutralValue(I.Kind);
  StringRef GoesOn = name(outcome(Neutral)), Stops = name(outcome(!Neutral));
  require("started(left)", count(Left, Started), Equal, "started",
          own(Started));
  require("started(right)", count(Right, Started), Equal, GoesOn + "(left)",
          seen(Left, Neutral));
  require(GoesOn, own(outcome(Neutral)), Equal, GoesOn + "(right)",
          seen(Right, Neutral));
  require(Stops, own(outcome(!Neutral)), Equal,
          Stops + "(left) + " + Stops + "(right)",
          seen(Left, !Neutral) + seen(Right, !Neutral));
}

/// The operands run in either order, so each may be cut off by the other.
void Checker::checkEager() {
  const Item &I = F.Items[Self];
  bool Neutral = neutralValue(I.Kind);
  StringRef GoesOn = name(outcome(Neutral)), Stops = name(outcome(!Neutral));
  Count Stopping;
  for (auto [Operand, Side] : {std::pair(I.Children.front(), "(left)"),
                               std::pair(I.Children.back(), "(right)")}) {
    require(Twine("started") + Side, count(Operand, Started), EqualOrLost,
            "started", own(Started));
    require("ended", ended(Self), EqualOrLost, Twine("ended") + Side,
            ended(Operand));
    require(GoesOn, own(outcome(Neutral)), AtMost, GoesOn + Side,
            seen(Operand, Neutral));
    Stopping += seen(Operand, !Neutral);
  }
  require(Stops, own(outcome(!Neutral)), AtMost,
          Stops + "(left) + " + Stops + "(right)", Stopping);
}

void Checker::checkVectors(ItemIndex Root, ArrayRef<VectorCount> Seen) {
  BooleanTree Tree(F, Root);
  std::vector<std::array<Count, 2>> Sums(Tree.nodes().size());
  for (const VectorCount &V : Seen)
    for (auto [Node, Value] : llvm::enumerate(Tree.evaluate(V.Values)))
      if (Value)
        Sums[Node][*Value] += V.Count;

  // An evaluation that is cut off counts for its first terms, and as no vector.
  Count CutOff = count(Root, Abrupt);
  for (auto [N, Sum] : llvm::zip_equal(Tree.nodes(), Sums)) {
    bool IsExact = N.Item == Root || CutOff.Value == 0;
    for (bool Value : {false, true}) {
      StringRef Outcome = name(outcome(Value));
      Count Counted = count(N.Item, outcome(Value));
      require(N.Item, Outcome + "(vectors)", Sum[Value],
              IsExact ? Equal : AtMost, Outcome, Counted);
      if (!IsExact)
        require(N.Item, Outcome, Counted, AtMost,
                Outcome + "(vectors) + abrupt(decision)", Sum[Value] + CutOff);
    }
  }
}

std::vector<Violation> checkEquations(const Function &F,
                                      const FunctionCounts &Counts,
                                      AbruptEnds Ends) {
  if (F.IsIrregular)
    return {};
  Checker Check(F, Counts, Ends);
  for (ItemIndex Index : llvm::seq<ItemIndex>(F.Items.size()))
    Check.checkItem(Index);
  for (auto [D, Seen] : llvm::zip_equal(F.Decisions, Counts.Vectors))
    if (D.Recorded == Recording::ByLastTerm || D.Recorded == Recording::Table)
      Check.checkVectors(D.Root, Seen);
  llvm::sort(Check.Violations, [](const Violation &A, const Violation &B) {
    return std::tie(A.Item, A.Equation) < std::tie(B.Item, B.Equation);
  });
  return std::move(Check.Violations);
}

} // namespace gbt
