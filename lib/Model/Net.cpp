// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Model/Net.h"
#include <array>

namespace gbt {

using enum Counter;
using Kind = NetPlace::Kind;

namespace {

constexpr PlaceIndex NoPlace = ~PlaceIndex(0);

/// The names in an item's shell for one way to end.
struct Ending {
  Counter Of;
  StringRef Inner, Transition, Exit, Count;
};

constexpr Ending Endings[] = {
    {Normal, "eN", "tNormal", "sN", "sCNF"},
    {True, "eT", "tTrue", "sT", "sCT"},
    {False, "eF", "tFalse", "sF", "sCF"},
    {Return, "eR", "tReturn", "sAR", "sCAR"},
    {Break, "eB", "tBreak", "sAB", "sCAB"},
    {Continue, "eC", "tContinue", "sAC", "sCAC"},
    {Goto, "eG", "tGoto", "sAG", "sCAG"},
    {Abrupt, "eA", "tAbrupt", "sA", "sCA"},
};

/// The ends after which the code that follows an item does not run.
constexpr Counter EarlyEnds[] = {Return, Break, Continue, Goto, Abrupt};

/// An index for each counter; at first, none.
struct ByCounter {
  ByCounter() { Values.fill(NoPlace); }
  uint32_t &operator[](Counter C) { return Values[unsigned(C)]; }

  std::array<uint32_t, NumCounters> Values;
};

/// What a parent needs to know of a child.
struct Border {
  /// The exits, the verdicts under EffectiveTrue and EffectiveFalse, and the
  /// counter place for Dispatched.
  ByCounter Places;
  PlaceIndex Ineffective = NoPlace;
  /// By kind of jump, the outermost target of those within the item.
  ByCounter Farthest;
  CounterSet AimedAtIt;
  bool HoldsLabel = false;
};

/// Builds the net of one item, after those of its children.
class ItemNetBuilder {
public:
  ItemNetBuilder(const Function &F, ItemIndex Self, Net &Result,
                 std::vector<Border> &Borders)
      : F(F), Self(Self), I(F.Items[Self]), Result(Result), Borders(Borders) {}

  void build();

private:
  // The execution area, from the place \p Start to the inner ends.
  void buildArea(PlaceIndex Start);
  void buildBlock(PlaceIndex Start);
  void buildIf(PlaceIndex Start);
  void buildLoop(PlaceIndex Start);
  void buildSwitch(PlaceIndex Start);
  void buildTry(PlaceIndex Start);
  void buildConditional(PlaceIndex Start);
  void buildTerm(PlaceIndex Start);
  void buildCompound(PlaceIndex Start);
  void addOutcome(SmallVector<PlaceIndex, 2> Inputs, bool Left,
                  std::optional<bool> Right);
  /// Runs the children with the role \p R in turn, and returns where they end.
  PlaceIndex runSubExpressions(PlaceIndex Start, Role R);

  // The shell, from the inner ends to the exits.
  void buildShell();
  void classifyIterations();

  /// Hands the early ends of \p Child on, or takes them if they are aimed here.
  void passOn(ItemIndex Child, ArrayRef<Counter> Early = EarlyEnds);
  void receiveJump(PlaceIndex From, Counter Jump);
  PlaceIndex addLabels();

  PlaceIndex addPlace(const Twine &Name, Kind Is = Kind::Inner,
                      std::optional<Counter> Meaning = {}) {
    Result.Places.push_back({Is, Self, Name.str(), Meaning});
    return Result.Places.size() - 1;
  }
  PlaceIndex addNumberedPlace(StringRef Prefix) {
    return addPlace(Prefix + Twine(++NumNumbered));
  }
  /// Adds nothing if an input does not exist.
  void addTransition(Transition T) {
    if (!llvm::is_contained(T.Inputs, NoPlace))
      Result.Items[Self].Transitions.push_back(std::move(T));
  }
  void flow(PlaceIndex From, PlaceIndex To, StringRef Name = "") {
    addTransition({{From}, {To}, Name});
  }
  /// An inner end exists only if something flows there.
  PlaceIndex end(Counter C);
  void finish(PlaceIndex From, Counter C, StringRef Name = "") {
    if (From != NoPlace)
      flow(From, end(C), Name);
  }

  ItemIndex child(Role R) const { return F.child(Self, R); }
  auto children(Role R) const {
    return llvm::make_filter_range(I.Children, [this, R](ItemIndex Child) {
      return F.Items[Child].Is == R;
    });
  }
  PlaceIndex entry(ItemIndex Child) const { return Result.Items[Child].Entry; }
  PlaceIndex exit(ItemIndex Child, Counter C) {
    return Borders[Child].Places[C];
  }
  /// The exit at which this item sees \p Value.
  PlaceIndex exitIf(ItemIndex Child, bool Value) {
    return exit(Child, outcome(Value != F.Items[Child].IsNegated));
  }

  const Function &F;
  ItemIndex Self;
  const Item &I;
  Net &Result;
  std::vector<Border> &Borders;

  ByCounter Ends;
  unsigned NumNumbered = 0;
  /// While a loop runs, one of these has a token: its body has started zero,
  /// one or many times.
  std::array<PlaceIndex, 3> Tally = {};
  /// Where a loop goes on after its body.
  PlaceIndex Again = NoPlace;
  /// Where the gotos that are aimed here arrive.
  PlaceIndex Labels = NoPlace;
};

} // namespace

static const Ending &ending(Counter C) {
  return *llvm::find_if(Endings, [&](const Ending &E) { return E.Of == C; });
}

static bool hasCounterPlaces(const Item &I) {
  return I.Kind != ItemKind::Program && I.Kind != ItemKind::Conditional;
}

PlaceIndex ItemNetBuilder::end(Counter C) {
  if (Ends[C] == NoPlace)
    Ends[C] = addPlace(ending(C).Inner);
  return Ends[C];
}

void ItemNetBuilder::build() {
  Border &Own = Borders[Self];
  PlaceIndex Entry = addPlace("sIn", Kind::Entry);
  PlaceIndex Start = addPlace("sE");
  Transition In = {{Entry}, {Start}, "tIn"};
  if (hasCounterPlaces(I))
    In.Outputs.push_back(addPlace("sCIn", Kind::Counter, Started));
  if (I.Is == Role::Case || I.Is == Role::Default)
    Own.Places[Dispatched] = addPlace("sCD", Kind::Counter, Dispatched);
  if (isLoop(I.Kind)) {
    Tally = {addPlace("sL0"), addPlace("sL1"), addPlace("sLN")};
    Again = addPlace("sAgain");
    In.Outputs.push_back(Tally[0]);
  }
  if (isBoolean(I.Kind)) {
    Own.Places[EffectiveTrue] = addPlace("sTW", Kind::Verdict, EffectiveTrue);
    Own.Places[EffectiveFalse] = addPlace("sFW", Kind::Verdict, EffectiveFalse);
    Own.Ineffective = addPlace("sU", Kind::Verdict);
  }
  addTransition(std::move(In));

  buildArea(runSubExpressions(Start, Role::SubExpression));
  buildShell();
  Result.Items[Self].Entry = Entry;
  Result.Items[Self].EndPlace = Result.Places.size();
}

void ItemNetBuilder::passOn(ItemIndex Child, ArrayRef<Counter> Early) {
  for (Counter C : Early) {
    PlaceIndex From = exit(Child, C);
    if (From == NoPlace)
      continue;
    if (C == Abrupt || Borders[Child].Farthest[C] < Self)
      finish(From, C);
    if (Borders[Self].AimedAtIt.contains(C))
      receiveJump(From, C);
  }
}

void ItemNetBuilder::receiveJump(PlaceIndex From, Counter Jump) {
  if (Jump == Continue && isLoop(I.Kind))
    return flow(From, Again);
  if (Jump != Goto)
    return finish(From, Normal);
  flow(From, Labels == NoPlace ? addLabels() : Labels);
}

/// The model does not say which label a goto has, and a child has only one
/// entry. So a goto goes on at the start of any child that holds a label.
PlaceIndex ItemNetBuilder::addLabels() {
  Labels = addPlace("sLabel");
  bool HasLabel = false;
  for (ItemIndex Child : I.Children) {
    const Item &C = F.Items[Child];
    if (!Borders[Child].HoldsLabel || isBoolean(C.Kind) ||
        C.Is == Role::SubExpression)
      continue;
    flow(Labels, entry(Child));
    HasLabel = true;
  }
  if (!HasLabel || (I.Kind == ItemKind::Block && I.IsLabelled))
    finish(Labels, Normal);
  return Labels;
}

PlaceIndex ItemNetBuilder::runSubExpressions(PlaceIndex Start, Role R) {
  for (ItemIndex Child : children(R)) {
    if (F.Items[Child].RuledOut.contains(Started))
      continue;
    flow(Start, entry(Child));
    Start = addNumberedPlace("sSub");
    for (Counter C : {Normal, True, False})
      flow(exit(Child, C), Start);
    passOn(Child);
  }
  return Start;
}

void ItemNetBuilder::buildArea(PlaceIndex Start) {
  // The code that RPR drops, such as an operand or the header of a statement,
  // may fail.
  using enum ItemKind;
  if (llvm::is_contained({Primitive, Return, Throw, If, Loop, Switch}, I.Kind))
    finish(Start, Abrupt, "tEAbrupt");

  switch (I.Kind) {
  case Program:
    flow(Start, entry(child(Role::Body)));
    finish(exit(child(Role::Body), Normal), Normal);
    return passOn(child(Role::Body));
  case Block:
    return buildBlock(Start);
  case Primitive:
    return finish(Start, Normal, "tENormal");
  case Return:
  case Break:
  case Continue:
  case Goto:
    return finish(Start, jumpCounter(I.Kind).value_or(Abrupt));
  case Throw:
    return;
  case If:
    return buildIf(Start);
  case Loop:
  case DoLoop:
    return buildLoop(Start);
  case Switch:
    return buildSwitch(Start);
  case Try:
    return buildTry(Start);
  case Conditional:
    return buildConditional(Start);
  case AndThen:
  case OrElse:
  case And:
  case Or:
    return buildCompound(Start);
  case Term:
    return buildTerm(Start);
  }
}

void ItemNetBuilder::buildBlock(PlaceIndex Start) {
  for (ItemIndex Statement : I.Children) {
    if (F.Items[Statement].Is == Role::SubExpression)
      continue;
    flow(Start, entry(Statement));
    passOn(Statement);
    Start = exit(Statement, Normal);
  }
  finish(Start, Normal);
}

void ItemNetBuilder::buildIf(PlaceIndex Start) {
  ItemIndex Condition = child(Role::Condition);
  flow(Start, entry(Condition));
  passOn(Condition);
  for (bool Value : {true, false}) {
    ItemIndex Arm = child(Value ? Role::Then : Role::Else);
    flow(exitIf(Condition, Value), entry(Arm));
    finish(exit(Arm, Normal), Normal);
    passOn(Arm);
  }
}

void ItemNetBuilder::buildLoop(PlaceIndex Start) {
  ItemIndex Condition = child(Role::Condition), Body = child(Role::Body);
  PlaceIndex Run = addPlace("sLIn");
  flow(Start, I.Kind == ItemKind::Loop ? entry(Condition) : Run);
  flow(exitIf(Condition, true), Run);
  finish(exitIf(Condition, false), Normal);
  passOn(Condition);

  for (unsigned Runs : {0, 1, 2})
    addTransition({{Run, Tally[Runs]},
                   {entry(Body), Tally[std::min(Runs + 1, 2U)]},
                   "tRun"});
  flow(exit(Body, Normal), Again);
  passOn(Body);
  flow(Again, entry(Condition));
  if (I.Kind == ItemKind::Loop)
    finish(Again, Abrupt, "tUpdateAbrupt");
}

void ItemNetBuilder::buildSwitch(PlaceIndex Start) {
  SmallVector<ItemIndex> Choices;
  PlaceIndex FallingThrough = NoPlace;
  for (ItemIndex Block : I.Children) {
    const Item &B = F.Items[Block];
    if (B.Is != Role::Case && B.Is != Role::Default)
      continue;
    if (!B.RuledOut.contains(Dispatched) && !B.RuledOut.contains(Started))
      Choices.push_back(Block);
    passOn(Block);
    if (B.IsImplicit) {
      finish(exit(Block, Normal), Normal);
    } else {
      flow(FallingThrough, entry(Block), "tFallThrough");
      FallingThrough = exit(Block, Normal);
    }
  }
  finish(FallingThrough, Normal);

  if (Choices.empty())
    finish(Start, Normal);
  for (ItemIndex Block : Choices) {
    addTransition({{Start}, {entry(Block), exit(Block, Dispatched)}, "tCase"});
    if (Block == Choices.back())
      break;
    PlaceIndex Next = addNumberedPlace("sH");
    flow(std::exchange(Start, Next), Next, "tNextCase");
  }
}

void ItemNetBuilder::buildTry(PlaceIndex Start) {
  ItemIndex Protected = child(Role::Protected);
  flow(Start, entry(Protected));
  finish(exit(Protected, Normal), Normal);
  passOn(Protected, {Return, Break, Continue, Goto});

  PlaceIndex Thrown = exit(Protected, Abrupt);
  for (ItemIndex Handler : children(Role::Handler)) {
    PlaceIndex Next = addNumberedPlace("sH");
    flow(Thrown, entry(Handler), "tCatch");
    flow(std::exchange(Thrown, Next), Next, "tNextCatch");
    finish(exit(Handler, Normal), Normal);
    passOn(Handler);
  }
  finish(Thrown, Abrupt);
}

void ItemNetBuilder::buildConditional(PlaceIndex Start) {
  ItemIndex Condition = child(Role::Condition);
  flow(Start, entry(Condition));
  passOn(Condition);
  for (bool Value : {true, false}) {
    PlaceIndex Rest = runSubExpressions(exitIf(Condition, Value),
                                        Value ? Role::TrueArm : Role::FalseArm);
    finish(Rest, Normal, "tENormal");
    finish(Rest, Abrupt, "tEAbrupt");
  }
}

void ItemNetBuilder::buildTerm(PlaceIndex Start) {
  for (bool Value : {true, false})
    if (I.constant() != !Value)
      finish(Start, outcome(Value), Value ? "tETrue" : "tEFalse");
  if (!I.constant())
    finish(Start, Abrupt, "tEAbrupt");

  Border &Own = Borders[Self];
  flow(Own.Places[EffectiveTrue],
       addPlace("sCTW", Kind::Counter, EffectiveTrue));
  flow(Own.Places[EffectiveFalse],
       addPlace("sCFW", Kind::Counter, EffectiveFalse));
  flow(Own.Ineffective, addPlace("sCU", Kind::Counter));
}

void ItemNetBuilder::buildCompound(PlaceIndex Start) {
  ItemIndex Left = I.Children.front(), Right = I.Children.back();
  flow(Start, entry(Left));
  passOn(Left);
  for (bool LeftValue : {true, false}) {
    PlaceIndex From = exitIf(Left, LeftValue);
    if (From == NoPlace)
      continue;
    if (isShortCircuit(I.Kind) && LeftValue != neutralValue(I.Kind)) {
      addOutcome({From}, LeftValue, std::nullopt);
      continue;
    }
    PlaceIndex Stored = addPlace(LeftValue ? "sE1T" : "sE1F");
    addTransition({{From}, {Stored, entry(Right)}});
    for (bool RightValue : {true, false})
      addOutcome({Stored, exitIf(Right, RightValue)}, LeftValue, RightValue);
    // No verdict will come, so the left operand gets its own at once.
    for (Counter C : EarlyEnds)
      if (exit(Right, C) != NoPlace)
        addTransition(
            {{Stored, exit(Right, C)}, {end(C), Borders[Left].Ineffective}});
  }
}

/// Ends a compound expression whose operands were seen with these values. A
/// provisional place keeps them until the parent's verdict comes.
void ItemNetBuilder::addOutcome(SmallVector<PlaceIndex, 2> Inputs, bool Left,
                                std::optional<bool> Right) {
  if (llvm::is_contained(Inputs, NoPlace))
    return;
  bool Neutral = neutralValue(I.Kind);
  bool Value = Left == Neutral ? Right.value_or(Neutral) : Left;
  PlaceIndex Provisional = addNumberedPlace("sV");
  addTransition({std::move(Inputs), {end(outcome(Value)), Provisional}});

  Border &Own = Borders[Self];
  for (bool IsEffective : {true, false}) {
    PlaceIndex Received =
        IsEffective ? Own.Places[effectiveOutcome(Value)] : Own.Ineffective;
    Transition T = {{Provisional, Received}, {}, IsEffective ? "tW" : "tU"};
    auto Judge = [&](ItemIndex Operand, bool Seen, bool IsMasked) {
      bool OwnValue = Seen != F.Items[Operand].IsNegated;
      T.Outputs.push_back(IsEffective && !IsMasked
                              ? exit(Operand, effectiveOutcome(OwnValue))
                              : Borders[Operand].Ineffective);
    };
    Judge(I.Children.front(), Left, Right == !Neutral);
    if (Right)
      Judge(I.Children.back(), *Right, Left != Neutral);
    addTransition(std::move(T));
  }
}

/// Holds the token at each end of a loop until the tally is counted, or after
/// an abrupt end dropped.
void ItemNetBuilder::classifyIterations() {
  PlaceIndex Sync = addPlace("sLSync"), Drop = addPlace("sLDrop"),
             Done = addPlace("sLExit");
  constexpr std::pair<Counter, StringRef> Classes[] = {
      {Zero, "sCL0"}, {One, "sCL1"}, {Many, "sCLN"}};
  for (auto [Runs, Class] : llvm::zip_equal(Tally, Classes)) {
    Transition T = {{Sync, Runs}, {Done}, "tClass"};
    if (Class.first != Zero || I.Kind == ItemKind::Loop)
      T.Outputs.push_back(addPlace(Class.second, Kind::Counter, Class.first));
    addTransition(std::move(T));
    addTransition({{Drop, Runs}, {Done}, "tDrop"});
  }
  for (const Ending &E : Endings) {
    PlaceIndex &End = Ends[E.Of];
    if (End == NoPlace)
      continue;
    PlaceIndex Waiting = addPlace(E.Inner + "Wait");
    addTransition({{End}, {Waiting, E.Of == Abrupt ? Drop : Sync}});
    End = addPlace(E.Inner + "Done");
    addTransition({{Waiting, Done}, {End}});
  }
}

void ItemNetBuilder::buildShell() {
  if (isLoop(I.Kind))
    classifyIterations();

  Border &Own = Borders[Self];
  PlaceIndex NotAbrupt = NoPlace;
  ByCounter Counts;
  auto CounterPlace = [&](const Ending &E) {
    if (Counts[E.Of] == NoPlace)
      Counts[E.Of] = addPlace(E.Count, Kind::Counter, E.Of);
    return Counts[E.Of];
  };
  for (const Ending &E : Endings) {
    if (Ends[E.Of] == NoPlace)
      continue;
    Own.Places[E.Of] = addPlace(E.Exit, Kind::Exit, E.Of);
    Transition T = {{Ends[E.Of]}, {Own.Places[E.Of]}, E.Transition};
    bool IsOutcome = E.Of == True || E.Of == False;
    if (isBoolean(I.Kind)) {
      // A jump out of an expression counts as abrupt.
      T.Outputs.push_back(CounterPlace(IsOutcome ? E : ending(Abrupt)));
    } else if (hasCounterPlaces(I)) {
      T.Outputs.push_back(CounterPlace(E));
      if (E.Of != Abrupt && NotAbrupt == NoPlace)
        NotAbrupt = addPlace("sCN", Kind::Counter);
      if (E.Of != Abrupt)
        T.Outputs.push_back(NotAbrupt);
    }
    // The root of a decision is always effective.
    if (IsOutcome && isDecision(I)) {
      T.Outputs.push_back(addPlace(E.Exit + "2"));
      flow(T.Outputs.back(), Own.Places[effectiveOutcome(E.Of == True)]);
    }
    addTransition(std::move(T));
  }
}

/// Tells each item of the jumps and labels within it.
static std::vector<Border> surveyJumps(const Function &F) {
  std::vector<Border> Borders(F.Items.size());
  for (auto [I, Own] : llvm::reverse(llvm::zip_equal(F.Items, Borders))) {
    if (std::optional<Counter> Jump = jumpCounter(I.Kind)) {
      ItemIndex Target = I.Target == NoItem ? 0 : I.Target;
      Own.Farthest[*Jump] = std::min(Own.Farthest[*Jump], Target);
      Borders[Target].AimedAtIt.insert(*Jump);
    }
    Own.HoldsLabel |= I.IsLabelled;
    if (I.Parent == NoItem)
      continue;
    Border &Parent = Borders[I.Parent];
    Parent.HoldsLabel |= Own.HoldsLabel;
    for (Counter C : EarlyEnds)
      Parent.Farthest[C] = std::min(Parent.Farthest[C], Own.Farthest[C]);
  }
  return Borders;
}

Net buildNet(const Function &F) {
  Net Result;
  Result.Items.resize(F.Items.size());
  std::vector<Border> Borders = surveyJumps(F);
  for (ItemIndex Index : llvm::reverse(llvm::seq<ItemIndex>(F.Items.size())))
    ItemNetBuilder(F, Index, Result, Borders).build();
  return Result;
}

} // namespace gbt
