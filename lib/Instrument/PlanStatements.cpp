// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Planner.h"
#include "gbt/Frontend/Recursion.h"
#include "gbt/Model/Decision.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gbt {

using llvm::formatv;

static std::string assign(StringRef Variable, const Twine &Value) {
  return ("(" + Variable + " = " + Value + ")").str();
}

void Planner::planChildren(ItemIndex Index) {
  for (ItemIndex Child : F.Items[Index].Children)
    planItem(Child);
}

void Planner::planItem(ItemIndex Index) {
  const Item &I = F.Items[Index];
  if (isStatement(I.Kind))
    NextFree = FirstFree;
  if (Sites[Index].JumpsAnywhere)
    perform(Sites[Index].Entry, enterAnywhere(Index));
  recurse([&] {
    if (isBoolean(I.Kind))
      return planDecision(Index);
    switch (I.Kind) {
    case ItemKind::Block:
      return planBlock(Index);
    case ItemKind::Conditional:
      return planConditional(Index);
    case ItemKind::If:
      return planIf(Index);
    case ItemKind::Loop:
    case ItemKind::DoLoop:
      return planLoop(Index);
    case ItemKind::Switch:
      return planSwitch(Index);
    case ItemKind::Return:
      return planReturn(Index);
    case ItemKind::Goto:
      return planGoto(Index);
    case ItemKind::Break:
      if (needsBreakFlag(I.Target))
        perform(Sites[Index].Entry, assign(stateOf(I.Target, 'b'), "1"));
      return;
    default:
      return planChildren(Index);
    }
  });
}

void Planner::planBlock(ItemIndex Block) {
  const Item &I = F.Items[Block];
  const Site &S = Sites[Block];
  if (I.IsImplicit && I.Is == Role::Body)
    return planFunctionTry(Block);
  // The statement's own planning sees to a missing `else` or `default`.
  if (I.IsImplicit)
    return;
  if (Facts.IsSingleExpression) {
    ItemIndex Return = I.Children.front();
    ProbeIndex Probe = allocate();
    insert(Sites[Return].First, "(void)" + hit(Probe) + ",");
    measure(Block, Counter::Started, Probe);
    measure(Return, Counter::Started, Probe);
    return planReturn(Return);
  }

  // Braces would nest a long chain deeper than compilers allow, so the probe
  // goes into the next condition. The ends follow from those of the branches.
  if (ItemIndex If = Block + 1, Condition = Block + 2;
      S.IsElseIf && !Sites[Condition].IsUntouchable) {
    ProbeIndex Probe = allocateOptional();
    measure(Block, Counter::Started, Probe);
    measure(If, Counter::Started, Probe);
    if (!Silent.contains(Probe))
      insert(Sites[If].First + 1, "(void)" + hit(Probe) + ",");
    return planItem(If);
  }

  // The expression around a statement expression still needs its variables.
  bool IsInExpression = I.Is == Role::SubExpression || I.Is == Role::TrueArm ||
                        I.Is == Role::FalseArm;
  llvm::SaveAndRestore Reserve(FirstFree,
                               IsInExpression ? NextFree : FirstFree);
  auto PlanContents = [&] {
    planEntry(Block);
    planSequence(Block);
  };
  if (S.NeedsBraces)
    insert(S.Open, "{");
  if (S.IsScope || !CurrentScope)
    withScope(S.Entry, PlanContents);
  else
    PlanContents();
  if (S.NeedsBraces)
    insert(S.Close, "}");
}

/// The body has no braces, so it starts and ends with the blocks of its Try.
void Planner::planFunctionTry(ItemIndex Block) {
  ItemIndex Try = F.Items[Block].Children.front();
  planChildren(Try);
  for (ItemIndex Index : {Block, Try}) {
    measure(Index, Counter::Started,
            probesOf(F.child(Try, Role::Protected), Counter::Started));
    for (ItemIndex Child : F.Items[Try].Children)
      measure(Index, Counter::Normal, probesOf(Child, Counter::Normal));
  }
}

/// Whether nothing can fall into \p Case, so that one probe will do.
bool Planner::isOnlyDispatched(ItemIndex Case) const {
  const Item &I = F.Items[Case];
  if (!Unit.Saves || I.Parent != I.Target ||
      F.Items[I.Children.empty() ? Case : I.Children.front()].IsLabelled)
    return false;
  const ArrayRef<ItemIndex> Siblings = F.Items[I.Parent].Children;
  const ItemIndex *Own = llvm::lower_bound(Siblings, Case);
  if (Own == Siblings.begin() || F.Items[Own[-1]].Kind != ItemKind::Block)
    return true;
  const Item &Before = F.Items[Own[-1]];
  return Before.Target == I.Target && !Before.IsLabelled &&
         !Before.Children.empty() &&
         jumpCounter(F.Items[Before.Children.back()].Kind);
}

void Planner::planEntry(ItemIndex Block) {
  const Item &I = F.Items[Block];
  const Site &S = Sites[Block];
  if (S.IsPreamble)
    return;
  if (I.Target != NoItem && isOnlyDispatched(Block)) {
    const ProbeIndex Probe = allocateOptional();
    perform(S.Entry, {hit(Probe), assign(stateOf(I.Target), "0")});
    measure(Block, Counter::Started, Probe);
    measure(Block, Counter::Dispatched, Probe);
    return;
  }
  if (I.Target != NoItem) {
    ProbeIndex Fell = FirstProbes.lookup(Block);
    std::string State = stateOf(I.Target);
    perform(S.Entry, {hitAt(among(Fell, 2, State)), assign(State, "0")});
    measure(Block, Counter::Started, {Fell, Fell + 1});
    measure(Block, Counter::Dispatched, Fell + 1);
    return;
  }

  ProbeIndex Probe = allocateOptional();
  measure(Block, Counter::Started, Probe);
  Actions Steps = {hit(Probe)};
  if (ItemIndex Loop = I.Parent;
      I.Is == Role::Body && isLoop(F.Items[Loop].Kind) && !runsOnce(Loop)) {
    std::string Tally = tallyOf(Loop);
    ItemIndex Condition = F.child(Loop, Role::Condition);
    if (F.Items[Loop].Kind == ItemKind::Loop) {
      observeOutcome(Condition, true, Probe);
    } else if (showsInBranches(Condition, true)) {
      ProbeIndex Again = allocate();
      Steps.push_back(formatv("({0} && {1})", Tally, hit(Again)));
      observeOutcome(Condition, true, Again);
    }
    Steps.push_back(countsRuns()
                        ? "++" + Tally
                        : assign(Tally, formatv("{0} ? 2u : 1u", Tally)));
  }
  perform(S.Entry, Steps, S.IsAmongDeclarations);
}

/// One probe tells that a statement has ended and that the next has started,
/// unless a label lies between them.
void Planner::planSequence(ItemIndex Block) {
  ItemIndex Previous = NoItem;
  auto EndPrevious = [&] {
    if (Previous != NoItem && Sites[Previous].CanComplete)
      measure(Previous, Counter::Normal, probeAfter(Sites[Previous].Last));
    Previous = NoItem;
  };

  Probes Arrived = probesOf(Block, Counter::Started);
  for (ItemIndex Child : F.Items[Block].Children) {
    const Site &S = Sites[Child];
    if (F.Items[Child].Kind == ItemKind::Block) {
      EndPrevious();
      planEntry(Child);
      Arrived = probesOf(Child, Counter::Started);
      measure(Child, Counter::Normal, Arrived);
      continue;
    }
    if (F.Items[Child].IsLabelled) {
      EndPrevious();
      Arrived.clear();
    }
    if (Arrived.empty())
      Arrived = {probeAfter(S.Entry, S.IsAmongDeclarations)};
    if (Previous != NoItem && Sites[Previous].CanComplete)
      measure(Previous, Counter::Normal, Arrived);
    measure(Child, Counter::Started, std::exchange(Arrived, {}));
    planItem(Child);
    Previous = Child;
  }

  if (F.Items[Block].IsLabelled) {
    EndPrevious();
    measure(Block, Counter::Normal, probeAfter(Sites[Block].Last));
  } else if (Previous == NoItem) {
    measure(Block, Counter::Normal, Arrived);
  } else if (Sites[Previous].CanComplete) {
    planEnd(Block, Previous);
  }
}

/// Measures the normal end of \p Block and of its \p Last statement.
void Planner::planEnd(ItemIndex Block, ItemIndex Last) {
  // A probe ahead of a case label would hide a fallthrough annotation from it.
  auto FallsInto = [&]() -> std::optional<ProbeIndex> {
    ArrayRef<ItemIndex> Siblings = F.Items[F.Items[Block].Parent].Children;
    const ItemIndex *Next = llvm::upper_bound(Siblings, Block);
    if (F.Items[Block].Target == NoItem || Next == Siblings.end() ||
        F.Items[*Next].IsImplicit)
      return std::nullopt;
    ArrayRef<ItemIndex> Statements = F.Items[*Next].Children;
    if (F.Items[Statements.empty() ? *Next : Statements.front()].IsLabelled)
      return std::nullopt;
    return FirstProbes.lookup(*Next);
  };

  Probes Ended;
  if (Sites[Block].HasValue) {
    F.Items[Last].EndIsUnobserved = Sites[Last].MayFail;
    if (!Sites[Last].MayFail)
      Ended = probesOf(Last, Counter::Started);
  } else if (std::optional<ProbeIndex> Fell = FallsInto()) {
    Ended = {*Fell};
  } else {
    Ended = {probeAfter(Sites[Last].Last)};
  }
  measure(Last, Counter::Normal, Ended);
  measure(Block, Counter::Normal, Ended);
}

/// Whether \p Condition takes no probe, and can have the result \p Value.
bool Planner::showsInBranches(ItemIndex Condition, bool Value) const {
  return Sites[Condition].IsUntouchable &&
         DecisionTree(F, Condition)
             .canEvaluateTo(Condition, Value != F.Items[Condition].IsNegated);
}

/// Says that \p Sum counts how often \p Condition had the result \p Value.
void Planner::observeOutcome(ItemIndex Condition, bool Value,
                             ArrayRef<ProbeIndex> Sum) {
  if (!showsInBranches(Condition, Value))
    return;
  // All the counters of a constant follow from its start.
  bool IsConstant = !showsInBranches(Condition, !Value);
  measure(Condition,
          IsConstant ? Counter::Started
                     : outcome(Value != F.Items[Condition].IsNegated),
          Sum);
}

void Planner::planIf(ItemIndex If) {
  planChildren(If);
  ItemIndex Then = F.child(If, Role::Then), Else = F.child(If, Role::Else);
  if (F.Items[Else].IsImplicit) {
    insert(Sites[Else].Entry, "else {");
    ProbeIndex Probe = probeAfter(Sites[Else].Entry);
    insert(Sites[Else].Entry, "}");
    measure(Else, Counter::Started, Probe);
    measure(Else, Counter::Normal, Probe);
  }
  ItemIndex Condition = F.child(If, Role::Condition);
  observeOutcome(Condition, true, probesOf(Then, Counter::Started));
  observeOutcome(Condition, false, probesOf(Else, Counter::Started));
}

bool Planner::needsBreakFlag(ItemIndex Loop) const {
  return isLoop(F.Items[Loop].Kind) && Broken.contains(Loop) &&
         showsInBranches(F.child(Loop, Role::Condition), false);
}

/// Whether it is the `do ... while (0)` of a macro, which needs no tally.
bool Planner::runsOnce(ItemIndex Loop) const {
  const ItemIndex Condition = F.child(Loop, Role::Condition);
  return Unit.Saves && F.Items[Loop].Kind == ItemKind::DoLoop &&
         !Broken.contains(Loop) && showsInBranches(Condition, false) &&
         !showsInBranches(Condition, true);
}

void Planner::planSingleRun(ItemIndex Loop) {
  planChildren(Loop);
  if (!Sites[Loop].CanComplete)
    return;
  const ProbeIndex Done = probeAfter(Sites[Loop].Last);
  measure(Loop, Counter::One, Done);
  observeOutcome(F.child(Loop, Role::Condition), false, Done);
}

void Planner::planLoop(ItemIndex Loop) {
  if (runsOnce(Loop))
    return planSingleRun(Loop);
  ProbeIndex Classes = FirstProbes[Loop] = allocate(3);
  measure(Loop, Counter::Zero, Classes);
  measure(Loop, Counter::One, Classes + 1);
  measure(Loop, Counter::Many, Classes + 2);

  Actions Before = {assign(tallyOf(Loop), "0")};
  if (needsBreakFlag(Loop))
    Before.push_back(assign(stateOf(Loop, 'b'), "0"));
  perform(Sites[Loop].Entry, Before);
  planChildren(Loop);
  if (!Sites[Loop].CanComplete)
    return;

  Actions After = {hitAt(classOf(Loop))};
  if (const auto True = Saved.Hoisted.find(Loop); True != Saved.Hoisted.end())
    After.push_back(formatv("({1} > {2} && __gbt_add({0}, {1} - {2}))",
                            slot(True->second), tallyOf(Loop),
                            int(F.Items[Loop].Kind == ItemKind::DoLoop)));
  if (ItemIndex Condition = F.child(Loop, Role::Condition);
      showsInBranches(Condition, false)) {
    ProbeIndex Stopped = allocate();
    observeOutcome(Condition, false, Stopped);
    After.push_back(
        needsBreakFlag(Loop)
            ? formatv("({0} || {1})", stateOf(Loop, 'b'), hit(Stopped))
            : hit(Stopped));
  }
  perform(Sites[Loop].Last, After);
}

/// Adds the steps that prepare \p Index, if it is a loop or a switch, for a
/// jump into it. The rest of a loop's body counts as a run of it.
void Planner::prepareEntry(ItemIndex Index, Actions &Steps) {
  if (isLoop(F.Items[Index].Kind))
    Steps.push_back(assign(tallyOf(Index), "1"));
  else if (F.Items[Index].Kind == ItemKind::Switch)
    Steps.push_back(assign(stateOf(Index), "0"));
  if (needsBreakFlag(Index))
    Steps.push_back(assign(stateOf(Index, 'b'), "0"));
}

/// Prepares all that lies below \p From and around \p Label.
Planner::Actions Planner::enter(ItemIndex Label, ItemIndex From) {
  Actions Steps;
  for (ItemIndex Around = F.Items[Label].Parent; Around > From;
       Around = F.Items[Around].Parent)
    prepareEntry(Around, Steps);
  return Steps;
}

/// Prepares all that \p Jump is not in already, and could lead into.
Planner::Actions Planner::enterAnywhere(ItemIndex Jump) {
  Actions Steps;
  for (ItemIndex Index : Enterable)
    if (Sites[Jump].First < Sites[Index].First ||
        Sites[Index].Last < Sites[Jump].First)
      prepareEntry(Index, Steps);
  return Steps;
}

void Planner::planSwitch(ItemIndex Switch) {
  const Site &S = Sites[Switch];
  std::string State = stateOf(Switch);
  Actions Before = {assign(State, "1")};
  for (ItemIndex Case : Cases.lookup(Switch)) {
    if (!isOnlyDispatched(Case))
      FirstProbes[Case] = allocate(2);
    for (std::string &Step : enter(Case, Switch))
      if (!llvm::is_contained(Before, Step))
        Before.push_back(std::move(Step));
  }
  if (S.SetJump) {
    // Its second return dispatches again.
    auto [First, Last] = *S.SetJump;
    insert(First - 1, "__extension__({ int __gbt_value =");
    insert(Last, ";");
    perform(Last, Before);
    insert(Last, "__gbt_value; })");
  } else {
    perform(S.Entry, Before);
  }

  if (S.NeedsBraces)
    insert(S.Open, "{");
  planChildren(Switch);
  if (S.NeedsBraces)
    insert(S.Close, "}");

  // A written `default:` would change what the compiler says about enums.
  ItemIndex Last = F.Items[Switch].Children.back();
  if (F.Items[Last].IsImplicit) {
    ProbeIndex Missed = allocate();
    for (Counter C : {Counter::Started, Counter::Dispatched, Counter::Normal})
      measure(Last, C, Missed);
    if (Sites[Last].CanComplete)
      perform(S.Last, formatv("({0} && {1})", State, hit(Missed)).str());
  }
}

/// The slot of the class probe of each loop that \p Jump leaves.
SmallVector<std::string, 2> Planner::classesLeft(ItemIndex Jump) {
  SmallVector<std::string, 2> Classes;
  if (Depths[Jump] == Depths[F.Items[Jump].Target])
    return Classes;
  for (ItemIndex Around = F.Items[Jump].Parent; Around > F.Items[Jump].Target;
       Around = F.Items[Around].Parent)
    if (isLoop(F.Items[Around].Kind))
      Classes.push_back(classOf(Around));
  return Classes;
}

void Planner::planGoto(ItemIndex Goto) {
  // A computed goto may stay within its loops, so it classes none.
  if (ItemIndex Label = Sites[Goto].Label; Label != NoItem) {
    Actions Steps;
    for (StringRef Class : classesLeft(Goto))
      Steps.push_back(hitAt(Class));
    llvm::append_range(Steps, enter(Label, F.Items[Goto].Target));
    perform(Sites[Goto].Entry, Steps);
  }
  planChildren(Goto);
}

void Planner::planReturn(ItemIndex Return) {
  const Site &S = Sites[Return];
  if (S.Confirm == AfterOperand::Impossible) {
    F.Items[Return].EndIsUnobserved = true;
    return planChildren(Return);
  }

  SmallVector<std::string, 2> Confirmed = classesLeft(Return);
  if (S.Confirm == AfterOperand::Before) {
    measure(Return, Counter::Return, probesOf(Return, Counter::Started));
  } else {
    ProbeIndex Probe = allocate();
    measure(Return, Counter::Return, Probe);
    Confirmed.push_back(std::to_string(slot(Probe)));
  }
  // Repeats the pattern for each probe, which is {0}; {1} is a unique number.
  auto ForEach = [&](const char *Pattern) {
    std::string Text;
    for (auto [Number, Probe] : llvm::enumerate(Confirmed))
      Text += formatv(Pattern, Probe, Number);
    return Text;
  };
  auto WrapOperand = [&](const Twine &Before, const Twine &After) {
    insert(S.First, Before);
    planChildren(Return);
    insert(S.Last - 1, After);
  };

  switch (S.Confirm) {
  case AfterOperand::Before:
    insert(S.Entry, ForEach("(void)__gbt_hit({0});"));
    return planChildren(Return);
  case AfterOperand::Comma:
    return WrapOperand("(", ")" + ForEach(", (void)__gbt_hit({0})"));
  case AfterOperand::Copy:
    if (Unit.IsCXX)
      return WrapOperand(ForEach("::__gbt_after({0}, ") + "(",
                         ")" + ForEach(")"));
    return WrapOperand(
        formatv("__extension__({{ __auto_type __gbt_r{0} = ((void)0,", Return),
        formatv("); {0} __gbt_r{1}; })", ForEach("__gbt_hit({0});"), Return));
  case AfterOperand::Reference:
    return WrapOperand(ForEach("::__gbt_after_reference({0}, ") + "(",
                       ")" + ForEach(")"));
  default:
    insert(S.Entry, "{" + ForEach(Unit.Saves && S.RunsThrough
                                      ? " __gbt_finally __gbt_g{1}({0});"
                                      : " __gbt_guard __gbt_g{1}({0});"));
    planChildren(Return);
    insert(S.Last, "}");
  }
}

} // namespace gbt
