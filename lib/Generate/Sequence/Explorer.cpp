// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Explorer.h"
#include "Chains.h"
#include "Moves.h"
#include "Store.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/xxhash.h"
#include <queue>

namespace gbt {

/// How many moves one expansion tries: those that led to the state, those that
/// it has learned, and new ones.
constexpr unsigned NumEchoes = 6, NumLearned = 24, NumNew = 3;
/// How many moves it keeps for one path through a step.
constexpr size_t MovesPerPath = 4;
/// How often it puts together a test for one marker or fault.
constexpr unsigned MostReports = 3;
constexpr size_t MostSeeds = 48;

namespace {

struct Prospect {
  uint64_t Distance = 0;
  /// Grows with each step that brings it no nearer.
  uint32_t Staleness = 0;
  uint32_t Lot = 0;
  NodeIndex Node = 0;

  auto operator<=>(const Prospect &) const = default;
};

struct Aim {
  std::priority_queue<Prospect, std::vector<Prospect>, std::greater<>> Queue;
  llvm::DenseSet<NodeIndex> Queued;
  Prospect Best{UINT64_MAX};
  /// As in Run::Nearness.
  uint8_t Outcomes = 0;
  /// Expansions since it last came nearer.
  uint32_t Misses = 0;
};

struct Episode {
  /// The comparisons that matter most.
  llvm::BitVector Focus;
  std::map<uint32_t, Aim> Aims;
  /// States that a comparison's first outcome of its kind has led to.
  std::vector<NodeIndex> Fresh;
};

class Explorer {
public:
  Explorer(const Workbench &Bench, Searcher &Runner, const Corpus &Kept,
           const llvm::BitVector &Wanted, const Expedition &Plan,
           const Reactor &Of, Random &Dice, Chains &Links, uint64_t WorkBefore);

  /// Until it is over, or the store is full.
  void run();
  bool isFull() const { return States.isFull(); }
  uint64_t work() const { return WorkBefore + Steps.Work; }

private:
  /// What the expansion at hand is for.
  struct Purpose {
    Aim *For = nullptr;
    uint32_t Comparison = NoIndex;
    Prospect From;
  };

  bool isOver() const {
    return IsDone || isFull() || Plan.IsOver(work() + Runner.work());
  }
  void addRoot(Test T);
  void seed();
  Test testTo(NodeIndex Last) const;
  bool isNews(const Run &Seen);
  void report(NodeIndex From, const Test *Move);
  bool stepModel(Test Move, const Outcome &Own, std::string &State);
  void learn(uint64_t Path, uint32_t Way);
  void enqueue(Aim &To, Prospect New);
  void offer(Episode &In, NodeIndex Node);
  NodeIndex tryMove(NodeIndex From, Test &Move, uint32_t Way, bool IsEcho);
  std::vector<NodeIndex> expand(NodeIndex From);

  Aim *choose(Episode &In, uint32_t &Comparison);
  bool pursue(Episode &In);
  void followChain();
  void searchBestFirst();
  void searchBlindly();
  void walk();

  const Workbench &Bench;
  Searcher &Runner;
  const Corpus &Kept;
  const llvm::BitVector &Wanted;
  const Expedition &Plan;
  const Reactor &Of;
  const Grammar &Rules;
  Random &Dice;
  Chains &Links;
  const uint64_t WorkBefore;
  const bool HasModel;
  bool IsDone = false;

  Moves Steps;
  Store States;
  std::vector<NodeIndex> Roots;
  /// The ways that have been of use, and by path where they are in that list.
  std::vector<uint32_t> Learned;
  llvm::DenseMap<uint64_t, SmallVector<uint32_t, MovesPerPath>> ByPath;
  llvm::DenseMap<uint64_t, unsigned> NumReports;
  uint64_t ModelWork = 0;

  /// The comparisons of the clauses, and of functions with wanted markers.
  llvm::BitVector Direct;
  Episode Main;
  std::optional<Episode> Chained;
  Purpose Now;
  /// Of the latest move: each comparison that it made, and a sample of
  /// operands.
  std::vector<std::pair<uint32_t, Run::Nearness>> Compared;
  Operands Sample;
};

} // namespace

bool seeksDifference(const Workbench &Bench, const Corpus &Kept) {
  return Bench.makesSequences() && !Bench.Options.Input.References.empty() &&
         llvm::none_of(Kept.findings(), [&](EntryIndex Index) {
           return Kept[Index].Stop.Kind == FaultKind::Difference;
         });
}

Explorer::Explorer(const Workbench &Bench, Searcher &Runner, const Corpus &Kept,
                   const llvm::BitVector &Wanted, const Expedition &Plan,
                   const Reactor &Of, Random &Dice, Chains &Links,
                   uint64_t WorkBefore)
    : Bench(Bench), Runner(Runner), Kept(Kept), Wanted(Wanted), Plan(Plan),
      Of(Of), Rules(*Bench.Menu.Sequences), Dice(Dice), Links(Links),
      WorkBefore(WorkBefore), HasModel(seeksDifference(Bench, Kept)),
      Steps(Bench.Native, Bench.Menu, Of, Dice),
      States(std::min(Bench.Options.Input.Sequences.StoreLimit,
                      Bench.Options.Memory / 2)) {
  llvm::BitVector Functions(Bench.S.Model.Functions.size());
  for (unsigned Marker : Wanted.set_bits())
    if (!Kept.reached()[Marker] && Marker < Bench.S.Model.NumProbes)
      Functions.set(Bench.Map.ownerOf(Marker));
  for (const Route &R : Bench.S.Routes)
    if (R.Kind.empty() && Wanted[R.First + R.NumStops - 1])
      Functions.set(R.Function);
  for (auto [Function, I] :
       llvm::zip_equal(Bench.Native.comparisons(), Bench.Native.comparers()))
    Direct.push_back(
        Function != NoIndex
            ? HasModel || Functions[Function]
            : I && I->getFunction()->getName().contains("__gbt_clause"));
  Main.Focus = Direct;
}

void Explorer::addRoot(Test T) {
  if (T.FailingAllocation || (!T.Steps.empty() && !Rules.holderIn(T, Of)))
    return;
  Steps.begin(T, HasModel);
  if (Steps.state().empty() || States.find(Steps.state()) != NoIndex)
    return;
  const auto Depth = uint32_t(T.Steps.size() - !Of.Starts.empty());
  const uint32_t Way = States.addWay(std::move(T));
  Roots.push_back(States.add({Steps.state(), NoIndex, Way, Depth}));
}

/// The start, and where the tests so far have got to.
void Explorer::seed() {
  for (unsigned Tries = 0; Tries < 24 && Roots.size() < 4; ++Tries) {
    std::optional<Test> Start = Steps.inventStart();
    if (!Start)
      continue;
    const bool IsFirst = Roots.empty();
    addRoot(*Start);
    if (IsFirst && !Roots.empty())
      Steps.follow(*Start);
  }
  std::vector<EntryIndex> Seeds;
  for (uint32_t Index = 0; Index < Main.Focus.size(); ++Index)
    if (Kept.nearest(Index) != NoIndex &&
        (Main.Focus[Index] || Dice.percent(20)))
      Seeds.push_back(Kept.nearest(Index));
  for (unsigned Marker : Kept.reached().set_bits())
    Seeds.push_back(Kept.passing(Marker));
  llvm::DenseSet<EntryIndex> Taken;
  const size_t NumStarts = Roots.size();
  for (EntryIndex Index : Seeds) {
    if (!NumStarts || !Taken.insert(Index).second)
      continue;
    const Test &T = Kept[Index].Calls;
    if (std::optional<Test> Move = Steps.extract(T, T.Steps.size() - 1))
      Learned.push_back(States.addWay(std::move(*Move)));
    // A model would have to be led there as well.
    if (!HasModel && Dice.below(Taken.size()) < MostSeeds)
      addRoot(T);
  }
}

Test Explorer::testTo(NodeIndex Last) const {
  std::vector<uint32_t> Ways;
  for (; Last != NoIndex; Last = States[Last].Parent)
    Ways.push_back(States[Last].Way);
  Test T = States.way(Ways.back());
  for (uint32_t Way : llvm::drop_begin(llvm::reverse(Ways)))
    Steps.append(T, States.way(Way));
  return T;
}

bool Explorer::isNews(const Run &Seen) {
  auto IsDue = [&](uint64_t Key) { return NumReports[Key]++ < MostReports; };
  bool IsNew = Seen.Status == RunStatus::Faulted &&
               Kept.finding(Seen.Stop) == NoIndex &&
               IsDue(uint64_t(Seen.Stop.Site) << 32);
  for (uint32_t Marker : Seen.Markers)
    if (!Kept.reached()[Marker])
      IsNew |= Seen.Status == RunStatus::Passed
                   ? IsDue(Marker)
                   : Kept.failing(Marker) == NoIndex &&
                         IsDue(uint64_t(1) << 62 | Marker);
  return IsNew;
}

void Explorer::report(NodeIndex From, const Test *Move) {
  Test T = testTo(From);
  if (Move)
    Steps.append(T, *Move);
  Steps.Work += 1000 * T.Steps.size();
  const size_t NumReached = Kept.reached().count();
  if (!T.Steps.empty())
    Runner.attempt(std::move(T));
  if (Kept.reached().count() > NumReached)
    Plan.Flush();
  IsDone = HasModel ? !seeksDifference(Bench, Kept)
                    : Wanted.any() && !Wanted.test(Kept.reached());
}

/// Has the model make \p Move too. Returns whether its outputs differ.
bool Explorer::stepModel(Test Move, const Outcome &Own, std::string &State) {
  const Step Call = Move.Steps.front();
  const CallableIndex Model = Bench.S.Api.Callables[Call.Callee].Reference;
  if (Model == NoIndex ||
      (State.empty() && Own.Ended != Outcome::Ending::Threw))
    return false;
  if (State.empty())
    return Dice.percent(1);
  Move.Steps.front().Callee = Model;
  Outcome Theirs;
  const Run &Seen = Steps.take(Move, State, {.Observed = &Theirs});
  for (uint32_t Index : Seen.Compared)
    Compared.emplace_back(Index, Seen.Comparisons[Index]);
  State = Steps.state();
  return Seen.Status == RunStatus::Passed &&
         Rules.differsInStep(Call, Own, Theirs);
}

void Explorer::learn(uint64_t Path, uint32_t Way) {
  SmallVector<uint32_t, MovesPerPath> &Places = ByPath[Path];
  if (Places.size() == MovesPerPath) {
    Learned[Dice.pick(ArrayRef(Places).drop_front())] = Way;
    return;
  }
  Places.push_back(Learned.size());
  Learned.push_back(Way);
}

void Explorer::enqueue(Aim &To, Prospect New) {
  const bool IsNearer = New.Distance < To.Best.Distance;
  if (!To.Queued.insert(New.Node).second && !IsNearer)
    return;
  States.charge(2 * sizeof(New));
  New.Lot = Dice.bits();
  if (IsNearer) {
    New.Staleness = To.Misses = 0;
    To.Best = New;
  }
  To.Queue.push(New);
}

/// Tells the aims of \p In what the latest move has compared.
void Explorer::offer(Episode &In, NodeIndex Node) {
  for (const auto &[Index, Near] : Compared) {
    if (&In == &Main ? !Kept.isOpen(Index) : !In.Focus[Index])
      continue;
    const auto [Known, IsNew] = In.Aims.try_emplace(Index);
    Aim &A = Known->second;
    // What leads to a comparison that matters, matters too.
    if (IsNew && &In == &Main && Direct[Index])
      In.Focus |= Links.linksOf(Index);
    if ((Near.Outcomes & ~A.Outcomes) &&
        (In.Fresh.empty() || In.Fresh.back() != Node))
      In.Fresh.push_back(Node);
    A.Outcomes |= Near.Outcomes;
    if (A.Outcomes != 3 && Near.Distance < A.Best.Distance)
      enqueue(A, {Near.Distance, 0, 0, Node});
  }
}

/// \p Way is that of \p Move, or NoIndex. Returns the state that it leads to if
/// that is new, and otherwise NoIndex.
NodeIndex Explorer::tryMove(NodeIndex From, Test &Move, uint32_t Way,
                            bool IsEcho) {
  Outcome Own;
  const bool IsSampled = Way == NoIndex || Dice.percent(10);
  const Run &Seen = Steps.take(Move, States[From].State,
                               {.KeepsOperands = IsSampled,
                                .Salt = uint32_t(Dice.bits()),
                                .WorkLimit = RunOptions::MostWork / 20,
                                .Observed = HasModel ? &Own : nullptr});
  Compared.clear();
  for (uint32_t Index : Seen.Compared)
    Compared.emplace_back(Index, Seen.Comparisons[Index]);
  if (IsSampled)
    Sample = {Seen.Numbers, 0, Seen.Strings};
  const uint64_t Path =
      (llvm::xxh3_64bits(
           ArrayRef(reinterpret_cast<const uint8_t *>(Seen.Markers.data()),
                    sizeof(uint32_t) * Seen.Markers.size())) +
       Move.Steps.front().Callee) >>
      1;
  const bool IsDue = isNews(Seen);
  std::string State = Steps.state();
  if (HasModel && stepModel(Move, Own, State) && ModelWork <= work() / 4) {
    const uint64_t Before = Runner.work();
    report(From, &Move);
    ModelWork += Runner.work() - Before;
  } else if (IsDue) {
    report(From, &Move);
  }
  if (State.empty())
    return NoIndex;

  const uint32_t Depth = States[From].Depth + 1;
  NodeIndex To = States.find(State);
  const bool IsNew = To == NoIndex,
             IsShorter = IsNew || Depth < States[To].Depth;
  if (Way == NoIndex && (IsShorter || !ByPath.contains(Path)))
    learn(Path, Way = States.addWay(Move));
  else if (Way != NoIndex && IsShorter && Move != States.way(Way))
    Way = States.addWay(Move);
  if (IsShorter)
    To = States.add({State, From, Way, Depth});

  if (Now.For) {
    Prospect Next = Now.From;
    Next.Node = To;
    Next.Staleness += IsEcho ? 1 : 3;
    for (const auto &[Index, Near] : Compared)
      if (Index == Now.Comparison)
        Next.Distance = Near.Distance;
    enqueue(*Now.For, Next);
  }
  if (Plan.How == Strategy::BestFirst)
    offer(Main, To);
  if (Chained)
    offer(*Chained, To);
  return IsNew ? To : NoIndex;
}

/// Returns the successors of \p From that are new.
std::vector<NodeIndex> Explorer::expand(NodeIndex From) {
  std::vector<NodeIndex> Found;
  if (States[From].Depth >= Rules.protocol().Depth)
    return Found;
  SmallVector<uint32_t, NumEchoes + NumLearned> Ways;
  NodeIndex Back = From;
  for (unsigned Left = NumEchoes; Left-- > 0 && States[Back].Parent != NoIndex;
       Back = States[Back].Parent)
    if (!llvm::is_contained(Ways, States[Back].Way))
      Ways.push_back(States[Back].Way);
  const size_t EndOfEchoes = Ways.size();
  for (size_t Count = 0; Count < std::min<size_t>(Learned.size(), NumLearned);
       ++Count)
    if (const uint32_t Way =
            Learned.size() <= NumLearned ? Learned[Count] : Dice.pick(Learned);
        !llvm::is_contained(Ways, Way))
      Ways.push_back(Way);

  Test Move, Model;
  auto Try = [&](uint32_t Way, bool IsEcho) {
    if (const NodeIndex To = tryMove(From, Move, Way, IsEcho); To != NoIndex)
      Found.push_back(To);
  };
  // One that gets to the aim's comparison is the best to vary.
  unsigned NumModels = 0;
  for (auto [Position, Way] : llvm::enumerate(Ways)) {
    Move = States.way(Way);
    Try(Way, Position < EndOfEchoes);
    const bool IsNear =
        llvm::is_contained(llvm::make_first_range(Compared), Now.Comparison);
    if (IsNear ? Dice.below(++NumModels) == 0
               : !NumModels && Dice.below(Position + 1) == 0)
      Model = Move;
  }
  if (!Model.Steps.empty()) {
    Move = Model;
    Try(NoIndex, false);
    Sample.NumOpen = llvm::partition(Sample.Numbers,
                                     [&](const ComparedPair &C) {
                                       return Now.For
                                                  ? C.Index == Now.Comparison
                                                  : Kept.isOpen(C.Index);
                                     }) -
                     Sample.Numbers.begin();
  }
  const Operands OfModel = Sample;
  for (unsigned Left = NumNew; Left-- > 0;) {
    std::optional<Test> New = Model.Steps.empty() || Dice.percent(30)
                                  ? Steps.invent()
                                  : Steps.vary(Model, OfModel);
    if (!New)
      continue;
    Move = std::move(*New);
    Try(NoIndex, false);
  }
  return Found;
}

/// Of a few open aims, the one that has lately done best.
Aim *Explorer::choose(Episode &In, uint32_t &Comparison) {
  SmallVector<std::pair<uint32_t, Aim *>> Open;
  for (auto &[Index, A] : In.Aims)
    if (A.Outcomes != 3 && !A.Queue.empty() &&
        (&In != &Main || Kept.isOpen(Index)))
      Open.emplace_back(Index, &A);
  Steps.Work += 30 * In.Aims.size();
  Aim *Best = nullptr;
  uint64_t Least = UINT64_MAX;
  for (unsigned Left = 3; Left-- > 0 && !Open.empty();) {
    const auto [Index, A] = Dice.pick(Open);
    if (const uint64_t Cost = (A->Misses + 8) * (In.Focus[Index] ? 1 : 8);
        Cost < Least) {
      Least = Cost;
      Best = A;
      Comparison = Index;
    }
  }
  return Best;
}

/// Works on one aim for as long as that pays. Returns false if there is none.
bool Explorer::pursue(Episode &In) {
  constexpr unsigned Patience = 24, LongestTurn = 4000;
  Now = {};
  for (unsigned Left = 8; Left-- > 0 && !In.Fresh.empty() && !isOver();) {
    const NodeIndex Node = In.Fresh.back();
    In.Fresh.pop_back();
    expand(Node);
  }
  uint32_t Comparison = NoIndex;
  Aim *A = choose(In, Comparison);
  if (!A)
    return !In.Fresh.empty();
  const unsigned Turn = In.Focus[Comparison] ? LongestTurn : Patience;
  for (unsigned Count = 0; Count < Turn && A->Outcomes != 3 && !isOver();
       ++Count) {
    Now = {A, Comparison, A->Queue.top()};
    A->Queue.pop();
    // Other inputs may yet lead further from there.
    Prospect Again = Now.From;
    Again.Staleness += 8 + Again.Staleness / 2;
    if (Again.Staleness < 200 || A->Queue.empty())
      A->Queue.push(Again);
    ++A->Misses;
    expand(Now.From.Node);
    if (A->Misses && A->Misses % Patience == 0)
      break;
  }
  Now = {};
  return true;
}

void Explorer::followChain() {
  uint32_t Target = NoIndex;
  const Aim *Stalled = choose(Main, Target);
  if (!Stalled || !Stalled->Misses)
    return;
  const Prospect Before = Stalled->Best;
  Chained = {Links.linksOf(Target), {}, {Before.Node}};
  for (size_t Turns = 0; Turns < 4 + 2 * Chained->Aims.size() && !isOver() &&
                         Stalled->Outcomes != 3 && Stalled->Best == Before &&
                         pursue(*Chained);)
    ++Turns;
  Chained.reset();
}

void Explorer::searchBestFirst() {
  Main.Fresh.assign(Roots.rbegin(), Roots.rend());
  while (!isOver()) {
    if (const unsigned Way = Dice.below(100); Way < 8)
      followChain();
    else if (Way < 15 || !pursue(Main))
      walk();
  }
  // The next job goes on from there.
  for (const auto &[Index, A] : Main.Aims)
    if (!IsDone && A.Outcomes != 3 && A.Best.Distance != UINT64_MAX &&
        Kept.isOpen(Index) && A.Best.Distance < Kept.leastDistance(Index) &&
        (Main.Focus[Index] || Dice.percent(30)))
      report(A.Best.Node, nullptr);
}

/// From any stored state, on to new ones at random.
void Explorer::walk() {
  NodeIndex At = States.size() - 1 - Dice.low(States.size());
  for (size_t Left = 1 + Dice.low(64); Left-- > 0 && !isOver();) {
    const std::vector<NodeIndex> Next = expand(At);
    if (Next.empty())
      return;
    At = Dice.pick(Next);
  }
}

/// With inputs that are sampled, a second pass may find more.
void Explorer::searchBlindly() {
  const bool IsDeep = Plan.How == Strategy::DepthFirst;
  std::deque<NodeIndex> Open(Roots.begin(), Roots.end());
  while (!isOver()) {
    if (Open.empty())
      Open.push_back(Dice.below(States.size()));
    const NodeIndex At = IsDeep ? Open.back() : Open.front();
    IsDeep ? Open.pop_back() : Open.pop_front();
    std::vector<NodeIndex> Next = expand(At);
    for (size_t Left = Next.size(); Left > 1; --Left)
      std::swap(Next[Left - 1], Next[Dice.below(Left)]);
    llvm::append_range(Open, Next);
  }
}

void Explorer::run() {
  seed();
  if (Roots.empty())
    return;
  if (Plan.How == Strategy::BestFirst)
    searchBestFirst();
  else
    searchBlindly();
}

/// Adds random calls to a test for as long as it passes, with no store and no
/// guidance (as in Pacheco et al., "Feedback-Directed Random Test Generation",
/// 2007). Returns its work.
static uint64_t wander(const Workbench &Bench, Searcher &Runner,
                       const Corpus &Kept, const Expedition &Plan) {
  constexpr unsigned MostFailures = 12;
  const Catalog &Menu = Bench.Menu;
  const size_t Longest = Bench.S.Sequences->IsOfClasses ? MaxSteps : 1000;
  Random Dice(Plan.Seed);
  uint64_t Work = 0;
  Test T;
  for (unsigned Failures = 0; !Plan.IsOver(Work + Runner.work());) {
    if (Failures > MostFailures || T.Steps.size() >= Longest) {
      T = {};
      Failures = 0;
    }
    Test Longer = T;
    for (size_t Left = 1 + Dice.low(T.Steps.size() / 4 + 1); Left-- > 0;) {
      const CallableIndex Callee = Dice.pick(Menu.Entries);
      Maker(Menu, Dice, Longer, Longer.Steps.size(), Callee).addStep(Callee);
    }
    Work += 3000 + 1000 * Longer.Steps.size();
    ++Failures;
    if (!Menu.conform(Longer))
      continue;
    const Run &Seen = Bench.Native.run(Longer);
    Work += Seen.Work;
    const bool GoesOn = Seen.Status == RunStatus::Passed &&
                        Seen.Ended == Outcome::Ending::Returned;
    if (Kept.appraise(Seen, false, UINT32_MAX / 2) >= Corpus::Gain::Doubtful) {
      Runner.attempt(Longer);
      Plan.Flush();
    }
    if (GoesOn) {
      T = std::move(Longer);
      --Failures;
    }
  }
  return Work;
}

ExpeditionReport explore(const Workbench &Bench, Searcher &Runner,
                         const Corpus &Kept, const llvm::BitVector &Wanted,
                         const Expedition &Plan) {
  if (Plan.How == Strategy::Random && !Bench.Menu.Entries.empty())
    return {wander(Bench, Runner, Kept, Plan)};
  const Grammar &Rules = *Bench.Menu.Sequences;
  std::vector<const Reactor *> Choices;
  for (const Reactor &R : Rules.reactors())
    if (!R.Steps.empty() &&
        (!R.Starts.empty() || !Rules.protocol().IsOfClasses))
      Choices.push_back(&R);
  ExpeditionReport Report;
  if (Choices.empty())
    return Report;
  Random Dice(Plan.Seed);
  Chains Links(Bench.Native, Bench.Map);
  const Reactor &Of = *Dice.pick(Choices);
  // A full store is emptied, and the search goes on from the best tests.
  for (bool IsFull = true;
       IsFull && !Plan.IsOver(Report.Work + Runner.work());) {
    Explorer Search(Bench, Runner, Kept, Wanted, Plan, Of, Dice, Links,
                    Report.Work);
    Search.run();
    Report.Work = Search.work();
    IsFull = Search.isFull();
    Report.WasLossy |= IsFull;
  }
  return Report;
}

} // namespace gbt
