// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Campaign.h"
#include "Messages.h"
#include "Sequence/Explorer.h"
#include "gbt/Support/Sorting.h"
#include "gbt/Symbolic/Solver.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

constexpr uint64_t WorkPerEffort = 1'000'000;
/// The effort of one job grows with the campaign, within these.
constexpr Effort SmallestJob = 60, LargestJob = 3000;
/// What the solver gets for a seed at first, and how that grows each time.
constexpr Effort FirstSolving = 60;
constexpr unsigned SolvingGrowth = 3;
/// A search of states loses its store with its job, which so is this much
/// larger.
constexpr unsigned ExploringFactor = 4;

static auto fieldsOf(Refuted &R) {
  return std::tie(R.Impossible, R.UnitAllows, R.Switches, R.Premises);
}

namespace {

struct Finds {
  std::vector<Entry> Entries;
  std::vector<EntryIndex> Picks;
  Effort Spent = 0;
  /// Why the user's code cannot be run.
  std::string Failure;

  // Of the searches of states.
  Refuted Proved;
  bool WasLossy = false, NeedsEffort = false;
  std::string Obstacle;
};

auto fieldsOf(Finds &F) {
  return std::tie(F.Entries, F.Picks, F.Spent, F.Failure, F.Proved, F.WasLossy,
                  F.NeedsEffort, F.Obstacle);
}

/// Lets the solver see what the search has found, and try its ideas.
class NativeProspector final : public Prospector {
public:
  NativeProspector(const Workbench &Bench, const Corpus &Kept,
                   const llvm::BitVector &Wanted, Searcher &Runner,
                   llvm::function_ref<void()> Flush)
      : Bench(Bench), Kept(Kept), Wanted(Wanted), Runner(Runner), Flush(Flush) {
    for (auto [Index, Site] : llvm::enumerate(Bench.Native.sites()))
      Sites[{Site.At.File, Site.At.Line, Site.At.Column}] = Index;
  }

  bool wantsMarker(uint32_t Marker) const override {
    return Marker < Wanted.size() && Wanted[Marker] && !Kept.reached()[Marker];
  }
  bool wantsFault(FaultKind Kind, const CodePlace &At) const override {
    auto Site = Sites.find({At.File, At.Line, At.Column});
    return Site != Sites.end() && Kept.finding({Kind, Site->second}) == NoIndex;
  }
  void attempt(Test Candidate) override {
    if (!IsMute && repair(Bench.S.Api, Candidate))
      Runner.attempt(std::move(Candidate));
    Flush();
  }

  /// It drops the candidates.
  bool IsMute = false;

private:
  const Workbench &Bench;
  const Corpus &Kept;
  const llvm::BitVector &Wanted;
  Searcher &Runner;
  llvm::function_ref<void()> Flush;
  std::map<std::tuple<StringRef, uint32_t, uint32_t>, SiteIndex> Sites;
};

} // namespace

Campaign::Campaign(const Workbench &Bench, const llvm::BitVector *Possible)
    : Bench(Bench), Kept(Bench.Native), Proofs(Bench), Given(Possible),
      Possible(Given ? *Given : Proofs.possible()),
      Wanted(Bench.Aims.wanted(Kept.reached(), this->Possible)) {
  // Workers may not open files.
  sym::startSolvers();
}

size_t Campaign::numTests() const {
  return llvm::count_if(Kept.reached().set_bits(),
                        [&](unsigned Marker) {
                          return !Bench.Aims.servedBy(Marker).empty();
                        }) /
         3;
}

/// A marker that is both reached and refuted shows a fault in gbt.
void Campaign::checkProofs() {
  for (unsigned Marker : Kept.reached().set_bits()) {
    if (Proofs.possible()[Marker])
      continue;
    Bench.Options.Warn(llvm::formatv(
        "a test reaches code in '{0}' that gbt took for infeasible; its proofs "
        "there are withdrawn; please report this",
        Bench.S.Model.Functions[Bench.Map.ownerOf(Marker)].Name));
    Proofs.withdraw(Marker);
  }
  if (Exhausted && Exhausted->Impossible.anyCommon(Kept.reached())) {
    Bench.Options.Warn("a test gets into a state that gbt took for impossible; "
                       "its proofs about sequences are withdrawn; please "
                       "report this");
    Exhausted.reset();
    ExhaustingBudget = 0;
    Obstacle = "a run contradicts the engine";
  }
  Possible = Given ? *Given : Proofs.possible();
  if (Exhausted)
    Possible.reset(Exhausted->Impossible);
}

void Campaign::takeIn(const Refuted &New) {
  if (New.Impossible.empty() || !ExhaustingBudget)
    return;
  if (!Exhausted)
    Exhausted = {llvm::BitVector(Possible.size()),
                 llvm::BitVector(Possible.size())};
  for (uint32_t Marker : New.Impossible)
    Exhausted->Impossible.set(Marker);
  for (uint32_t Marker : New.UnitAllows)
    Exhausted->UnitAllows.set(Marker);
  Exhausted->Switches.insert(New.Switches.begin(), New.Switches.end());
  Premises.insert(New.Premises.begin(), New.Premises.end());
  Exhausted->Premise = "assuming " + llvm::join(Premises, "; and ");
}

std::string Campaign::reasonOf(const Goal &G) const {
  if (!Exhausted || Bench.Aims.isRefuted(G, Proofs.possible()))
    return Proofs.premisesOf(G);
  llvm::BitVector OfUnit = Possible;
  OfUnit |= Exhausted->UnitAllows;
  return (Bench.Aims.isMet(G, OfUnit)
              ? "its function allows it, but no sequence of calls does, "
              : "no sequence of calls gets there, ") +
         Exhausted->Premise;
}

std::string Campaign::obstacleIn(uint32_t Function) const {
  return Obstacle.empty() ? Proofs.obstacleIn(Function) : Obstacle;
}

/// A job is charged its budget as it starts, and what it has spent in the end.
void Campaign::settle(Activity Kind, Effort Budget, Effort Spent, bool Gained) {
  Account &Own = Accounts[Kind];
  Own.Spent += Spent - Budget;
  Total += Spent;
  checkProofs();
  const size_t NumWanted = Wanted.count();
  if (Gained || Kind == Exhaust)
    Wanted = Bench.Aims.wanted(Kept.reached(), possible());
  if (Wanted.count() == NumWanted) {
    Own.InVain += Spent;
  } else {
    Own.InVain = 0;
    TotalAtLastGain = Total;
  }
}

void Campaign::startSearchJob(Activity Kind, Effort Budget, SearchWork Work) {
  const uint64_t Seed =
      (Bench.Options.Seed * 1009 + Bench.Options.Shard) << 32 ^ ++NumJobs;
  auto Job = [&](const Worker &Self) {
    if (Error E = Bench.enter(Self))
      return Self.send(pack(Finds{.Failure = toString(std::move(E))}));
    const size_t NumKnown = Kept.size();
    size_t NumSent = NumKnown;
    auto Take = [&] {
      Finds New;
      for (; NumSent < Kept.size(); ++NumSent)
        if (Kept.isAlive(NumSent))
          New.Entries.push_back(Kept[NumSent]);
      return New;
    };
    Searcher Runner(Bench.Native, Bench.Menu, Kept, Wanted, Seed);
    auto Flush = [&] {
      if (NumSent < Kept.size())
        Self.send(pack(Take()));
    };
    const Effort Spent = Work(Runner, Flush, Self);
    Finds Last = Take();
    Last.Spent = 5 + Spent + Runner.work() / WorkPerEffort;
    llvm::copy_if(Runner.picks(), std::back_inserter(Last.Picks),
                  [&](EntryIndex Index) { return Index < NumKnown; });
    Self.send(pack(Last));
  };
  auto Finish = [this, Kind, Budget](ArrayRef<StringRef> Messages, bool) {
    const size_t NumReached = Kept.reached().count();
    Effort Spent = 0;
    bool NeedsEffort = false;
    for (StringRef Message : Messages) {
      auto Found = unpack<Finds>(Message);
      for (EntryIndex Index : Found.Picks)
        ++Kept[Index].NumPicks;
      for (Entry &E : Found.Entries)
        Kept.add(std::move(E));
      Spent += Found.Spent;
      if (!Found.Failure.empty())
        Failure = Found.Failure;
      takeIn(Found.Proved);
      NeedsEffort |= Found.NeedsEffort;
      if (!Found.Obstacle.empty() && ExhaustingBudget)
        Obstacle = Found.Obstacle;
      if (Found.WasLossy && !std::exchange(WasLossy, true))
        Bench.Options.Warn("the store of states was full, so the search has "
                           "forgotten some and may miss tests; no proof rests "
                           "on it; see --store");
    }
    if (Kind == Exhaust) {
      IsExhausting = false;
      ExhaustingBudget *= NeedsEffort ? 4 : 0;
    }
    settle(Kind, Budget, Spent ? Spent : Budget,
           Kept.reached().count() > NumReached);
  };
  Accounts[Kind].Spent += Budget;
  Bench.Pool.start(Job, Finish);
}

void Campaign::start(ArrayRef<Test> Tests) {
  startSearchJob(Search, 0, [&](Searcher &Runner, auto Flush, const Worker &) {
    for (const Test &T : Tests) {
      Runner.attempt(T);
      Flush();
    }
    return 0;
  });
  Bench.Pool.finishAll();
  if (Bench.makesSequences() && Failure.empty())
    checkConstraints();
}

void Campaign::checkConstraints() {
  if (Bench.Options.Input.Assumptions.empty() &&
      Bench.Options.Input.Sequences.Restrictions.empty())
    return;
  Bench.Pool.start(
      [&](const Worker &Self) {
        Self.confine(Bench.Options.Memory, /*MayTouchSystem=*/true);
        if (const std::string Why = findContradiction(Bench); !Why.empty())
          Self.send(Why);
      },
      [&](ArrayRef<StringRef> Messages, bool) {
        if ((IsContradictory = !Messages.empty()))
          Failure = Messages.front();
      });
  Bench.Pool.finishAll();
}

void Campaign::startBoundaries() {
  constexpr size_t EntriesPerJob = 24;
  constexpr Effort EffortPerEntry = 5;
  for (ArrayRef<CallableIndex> Left = Bench.Menu.Entries;
       !Left.empty() && !Bench.Pool.isCalledOff();
       Left = Left.drop_front(std::min(Left.size(), EntriesPerJob))) {
    Bench.Pool.makeRoom();
    startSearchJob(
        Search, 0, [&](Searcher &Runner, auto Flush, const Worker &Self) {
          for (CallableIndex Entry : Left.take_front(EntriesPerJob)) {
            if (!Self.isCalledOff())
              Runner.tryBoundaries(Entry, EffortPerEntry * WorkPerEffort);
            Flush();
          }
          return 0;
        });
  }
  Bench.Pool.finishAll();
}

bool Campaign::startSearch(Effort Budget) {
  startSearchJob(
      Search, Budget, [&](Searcher &Runner, auto Flush, const Worker &Self) {
        size_t NumReached = Kept.reached().count();
        while (Runner.work() < Budget * WorkPerEffort && !Self.isCalledOff()) {
          Runner.step();
          // The user's code may yet take the worker down.
          if (std::exchange(NumReached, Kept.reached().count()) < NumReached)
            Flush();
        }
        return 0;
      });
  return true;
}

/// The tests that are nearest to the wanted markers, and then, for the sake of
/// faults, the one of each entry point that gets furthest.
std::vector<EntryIndex> Campaign::seeds() const {
  llvm::SetVector<EntryIndex> Seeds;
  for (unsigned Skipped : {0, 1, 3})
    for (unsigned Marker : Wanted.set_bits())
      if (EntryIndex Near = Kept.neighbour(Marker, Bench.Map, Skipped, Skipped);
          Near != NoIndex)
        Seeds.insert(Near);
  std::map<CallableIndex, EntryIndex> Furthest;
  auto ReachOf = [&](EntryIndex Index) {
    return std::pair(Kept[Index].Status == RunStatus::Passed,
                     Kept[Index].Aspects.size() * 1000 /
                         (Kept[Index].Cost + 1000));
  };
  for (EntryIndex Index = 0; Index < Kept.size(); ++Index) {
    if (!Kept.isAlive(Index))
      continue;
    EntryIndex &Best =
        Furthest.try_emplace(Kept[Index].Calls.Steps.back().Callee, Index)
            .first->second;
    if (ReachOf(Index) > ReachOf(Best))
      Best = Index;
  }
  for (EntryIndex Index : llvm::make_second_range(Furthest))
    Seeds.insert(Index);
  return {Seeds.begin(), Seeds.end()};
}

bool Campaign::startSolving(Effort Budget) {
  std::vector<EntryIndex> Seeds = seeds();
  std::erase_if(Seeds, [&](EntryIndex Seed) {
    return Kept[Seed].Calls.Steps.size() > MaxSteps;
  });
  sortBy(Seeds, [&](EntryIndex Seed) { return NumSolved.lookup(Seed); });
  // Each seed is taken both ways, and then again with more effort.
  struct Question {
    EntryIndex Seed;
    Reach How;
    Effort Most;
  };
  std::vector<Question> Questions;
  Effort Promised = 0;
  for (EntryIndex Seed : Seeds) {
    const unsigned Round = NumSolved.lookup(Seed);
    Effort Most = FirstSolving;
    for (unsigned Times = Round / 2; Times-- > 0 && Most <= Budget;)
      Most *= SolvingGrowth;
    // Most take far less than they may.
    if (Most > Budget || Promised >= 3 * Budget || (Wanted.none() && Round > 1))
      break;
    Promised += Most;
    Questions.push_back(
        {Seed, Round % 2 ? Reach::Everywhere : Reach::Nearby, Most});
    ++NumSolved[Seed];
  }
  if (Questions.empty())
    return false;
  startSearchJob(
      Solve, Budget, [&](Searcher &Runner, auto Flush, const Worker &Self) {
        NativeProspector For(Bench, Kept, Wanted, Runner, Flush);
        std::vector<Test> Tests;
        for (const Question &Q : Questions)
          Tests.push_back(Kept[Q.Seed].Calls);
        Effort Spent = 0;
        for (auto [Q, Seed] : llvm::zip_equal(Questions, Tests))
          if (!Self.isCalledOff())
            Spent += solve(Bench.S, Bench.Menu, Seed, Q.How, Q.Most, For);
        return Spent;
      });
  return true;
}

bool Campaign::startProving(Effort Budget) {
  const bool HasStarted =
      !Given && Proofs.startJob(Wanted, Kept.reached(), Budget,
                                [this, Budget](Effort Spent, bool Gained) {
                                  settle(Prove, Budget, Spent, Gained);
                                });
  Accounts[Prove].Spent += HasStarted ? Budget : 0;
  return HasStarted;
}

bool Campaign::startExploring(Effort Budget) {
  using enum Strategy;
  static constexpr Strategy Usual[] = {BestFirst, BestFirst, DepthFirst,
                                       BestFirst, BestFirst, BreadthFirst,
                                       BestFirst, Random};
  ArrayRef<Strategy> Turns = Bench.Options.Input.Sequences.Strategies;
  if (Turns.empty())
    Turns = Usual;
  const Strategy How = Turns[NumExpeditions++ % Turns.size()];
  Budget *= ExploringFactor;
  startSearchJob(
      Explore, Budget, [&](Searcher &Runner, auto Flush, const Worker &Self) {
        auto IsOver = [&](uint64_t Work) {
          return Work > Budget * WorkPerEffort || Self.isCalledOff();
        };
        const ExpeditionReport Done =
            explore(Bench, Runner, Kept, Wanted,
                    {How, Bench.Options.Seed << 32 ^ NumJobs, IsOver, Flush});
        Self.send(pack(Finds{.WasLossy = Done.WasLossy}));
        return Done.Work / WorkPerEffort;
      });
  return true;
}

bool Campaign::startExhausting(Effort) {
  if (IsExhausting || !ExhaustingBudget || Wanted.none() ||
      ExhaustingBudget > 400 + 2 * Total)
    return false;
  IsExhausting = true;
  const Effort Budget = ExhaustingBudget;
  startSearchJob(Exhaust, Budget,
                 [&](Searcher &Runner, auto Flush, const Worker &Self) {
                   NativeProspector For(Bench, Kept, Wanted, Runner, Flush);
                   For.IsMute = !isUnderWay(Solve);
                   ExhaustionReport Done =
                       exhaust(Bench, Budget, For, [&](const Refuted &Proved) {
                         Self.send(pack(Finds{.Proved = Proved}));
                       });
                   Self.send(pack(Finds{.NeedsEffort = Done.WasShortOfEffort,
                                        .Obstacle = std::move(Done.Obstacle)}));
                   return Done.Spent;
                 });
  return true;
}

/// Strategies that the user has named are the only ones to find tests.
bool Campaign::isUnderWay(Activity Kind) const {
  if (Kind == Explore || Kind == Exhaust)
    return Bench.makesSequences();
  return Kind == Prove || Bench.Options.Input.Sequences.Strategies.empty();
}

/// Whether each wanted marker has been reached, though by no passing test. Most
/// likely it leads to an error, and no test can pass there.
bool Campaign::areAllFailing() const {
  return llvm::all_of(Wanted.set_bits(), [&](unsigned Marker) {
    return Kept.failing(Marker) != NoIndex;
  });
}

void Campaign::run(Effort Patience, bool SeeksFaults) {
  using Starter = bool (Campaign::*)(Effort);
  static constexpr Starter Starters[] = {
      &Campaign::startSearch, &Campaign::startSolving, &Campaign::startProving,
      &Campaign::startExploring, &Campaign::startExhausting};
  // The share of each while it has had a recent gain, and otherwise.
  static constexpr unsigned Shares[][2] = {
      {18, 12}, {8, 2}, {4, 1}, {24, 8}, {24, 8}};

  if (IsContradictory)
    return;
  if ((SeeksFaults || Wanted.any()) && isUnderWay(Search))
    startBoundaries();
  // Most goals are met at once, and the other jobs then have less to do.
  if (Wanted.any() && isUnderWay(Explore)) {
    startExploring(std::clamp(Patience / 12, SmallestJob, 3 * SmallestJob));
    Bench.Pool.finishAll();
  }
  for (Bench.Pool.makeRoom(); !Bench.Pool.isCalledOff();
       Bench.Pool.makeRoom()) {
    const Effort Budget = std::clamp(Total / 12, SmallestJob, LargestJob);
    const Effort Idle = Total - TotalAtLastGain;
    if (Wanted.none() && !(SeeksFaults && seeksDifference(Bench, Kept))) {
      // The goals are decided. What remains is a short look for faults.
      if (!SeeksFaults || !isUnderWay(Search) ||
          Idle > std::min(Patience, 500 + TotalAtLastGain) ||
          !(startSolving(Budget) ||
            (Accounts[Search].InVain < Budget && startSearch(Budget))))
        break;
      continue;
    }
    if (Idle >
        std::max(Wanted.any() && areAllFailing() ? Patience / 12 : Patience,
                 3 * TotalAtLastGain))
      break;
    auto Debt = [&](Activity Kind) {
      const Account &Own = Accounts[Kind];
      return Own.Spent / Shares[Kind][Own.InVain > 2 * Budget];
    };
    std::vector Order = {Explore, Exhaust, Search, Solve, Prove};
    std::erase_if(Order, [&](Activity Kind) { return !isUnderWay(Kind); });
    sortBy(Order, Debt);
    llvm::any_of(
        Order, [&](Activity Kind) { return (this->*Starters[Kind])(Budget); });
  }
  Bench.Pool.finishAll();
}

void Campaign::prove(const llvm::BitVector &Asked) {
  for (Effort Budget = SmallestJob;
       Budget <= 8 * LargestJob && !Bench.Pool.isCalledOff();) {
    Wanted &= Asked;
    if (!startProving(Budget))
      Budget *= 2;
    Bench.Pool.finishAll();
  }
  while (isUnderWay(Exhaust) && !Bench.Pool.isCalledOff()) {
    Wanted &= Asked;
    Total += ExhaustingBudget;
    if (!startExhausting(0))
      break;
    Bench.Pool.finishAll();
  }
}

} // namespace gbt
