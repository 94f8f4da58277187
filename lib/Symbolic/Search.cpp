// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Symbolic/Search.h"
#include "gbt/Symbolic/Parts.h"
#include "llvm/ADT/DenseSet.h"
#include <numeric>

namespace gbt::sym {

llvm::MapVector<uint32_t, std::vector<Event>>
hitsByMarker(const Trace &Log, uint32_t NumMarkers,
             llvm::function_ref<bool(uint32_t)> IsWanted) {
  llvm::MapVector<uint32_t, std::vector<Event>> Hits;
  SmallVector<uint64_t> Numbers;
  for (const MarkerHit &Hit : Log.Markers) {
    if (!NumMarkers ||
        !listValues(Hit.Number, NumMarkers - 1, NumMarkers, Numbers))
      continue;
    for (uint64_t Number : Numbers) {
      if (!IsWanted(Number))
        continue;
      Event Own = Hit;
      Own.When &= eq(Hit.Number, Number);
      if (!Own.When.isFalse())
        Hits[Number].push_back(Own);
    }
  }
  return Hits;
}

namespace {
class Searcher {
public:
  Searcher(const llvm::Module &Code, uint32_t NumMarkers, Solver &Solve,
           Settings How, Quest &For)
      : Code(Code), NumMarkers(NumMarkers), Solve(Solve),
        Effort(Solve.pool().meter()), How(std::move(How)), For(For) {
    this->How.WantsMarker = [this](uint32_t Marker) { return wants(Marker); };
  }

  void searchNearby();
  void searchEverywhere();

private:
  /// A marker, or a fault with its instruction.
  using Goal = std::pair<const llvm::Instruction *, uint32_t>;

  bool wants(uint32_t Marker) const {
    return Marker < NumMarkers && isOpen({nullptr, Marker});
  }
  bool isOpen(Goal G) const;
  Answer pursue(Goal G, ArrayRef<Event> Ways, Term EndsWell, Work Most);
  void pursueAll(const Trace &Log, Term EndsWell, Work Most);

  const llvm::Module &Code;
  const uint32_t NumMarkers;
  Solver &Solve;
  Meter &Effort;
  Settings How;
  Quest &For;
  /// How many candidates each has had, which have not all delivered.
  llvm::DenseMap<Goal, unsigned> Proposals;
};
} // namespace

bool Searcher::isOpen(Goal G) const {
  constexpr unsigned MostProposals = 3;
  return Proposals.lookup(G) < MostProposals &&
         (G.first ? For.wantsFault(FaultKind(G.second), *G.first)
                  : For.wantsMarker(G.second));
}

Answer Searcher::pursue(Goal G, ArrayRef<Event> Ways, Term EndsWell,
                        Work Most) {
  Term Reached = Term::truth(false), Safely = Reached, Exactly = Reached;
  for (const Event &Way : Ways) {
    const Term IsSafe = Way.When & Way.IsSafe;
    Reached |= Way.When;
    Safely |= IsSafe;
    Exactly |= IsSafe & Way.IsExact;
  }
  const Term IsProper = For.isProper();
  Solution Found = Solve.solveNeatly(Safely & IsProper, Most);
  if (Found.Exists == Answer::No && !IsProper.isTrue() && !G.first) {
    Found = Solve.solveNeatly(Reached, Most);
  } else if (Found.Exists == Answer::Yes) {
    for (Term Better : {G.first ? Exactly : Exactly & EndsWell, Exactly}) {
      if (Found.Values.satisfies(Better))
        break;
      if (Solution Other = Solve.solveNeatly(Better & IsProper, Most);
          Other.Exists == Answer::Yes) {
        Found = std::move(Other);
        break;
      }
    }
  }
  if (Found.Exists == Answer::Yes) {
    ++Proposals[G];
    For.propose(Found.Values);
  }
  return Found.Exists;
}

/// Gives each goal a little time, and then those that are left more and more,
/// up to \p Most.
void Searcher::pursueAll(const Trace &Log, Term EndsWell, Work Most) {
  llvm::MapVector<Goal, std::vector<Event>> All;
  for (auto &[Marker, Ways] : hitsByMarker(
           Log, NumMarkers, [this](uint32_t Marker) { return wants(Marker); }))
    All[{nullptr, Marker}] = std::move(Ways);
  for (const FaultHit &Hit : Log.Faults)
    if (Hit.At)
      All[{Hit.At, unsigned(Hit.Kind)}].push_back(Hit);

  // A goal's ways are asked for in groups: the early ones have small formulas,
  // and those of one path have none in common that slicing could drop.
  std::vector<std::pair<Goal, ArrayRef<Event>>> Open;
  for (size_t First = 0, Count = 1, Before = 1; Before != Open.size();
       First += Count, Count *= First < 4 && How.Is == Mode::Follow ? 1 : 4) {
    Before = Open.size();
    for (const auto &[G, Ways] : All)
      if (First < Ways.size())
        Open.emplace_back(G,
                          ArrayRef(Ways).drop_front(First).take_front(Count));
  }
  for (Work Each = 20 * Millisecond; !Open.empty(); Each *= 6) {
    llvm::erase_if(Open, [&](const auto &Part) {
      const auto &[G, Ways] = Part;
      // A fault is less likely to be there than a marker.
      return Effort.isExhausted() || !isOpen(G) ||
             pursue(G, Ways, EndsWell,
                    std::min(Each, Most) / (G.first ? 2 : 1)) !=
                 Answer::Unknown;
    });
    if (Each >= Most)
      break;
  }
}

static bool wasShortOfEffort(const Trace &Log) {
  return llvm::any_of(Log.Cuts, [](const Cut &C) { return C.IsForEffort; });
}

void Searcher::searchNearby() {
  How.Unrolling = 32;
  Machine Runner(Code, Solve, How);
  {
    Meter::Ration Share(Effort, Effort.left() / 3);
    For.perform(Runner);
  }
  const Term Any = Term::truth(true);
  {
    Meter::Ration Share(Effort, Effort.left() / 2);
    pursueAll(Runner.trace(), Any, Effort.left() / 3);
  }
  ArrayRef<Turn> Turns = Runner.turns();
  std::vector<size_t> Open(Turns.size());
  std::iota(Open.begin(), Open.end(), 0);
  llvm::sort(Open, [&](size_t A, size_t B) {
    return std::pair(Turns[A].Repetition, A) <
           std::pair(Turns[B].Repetition, B);
  });
  for (Work Ahead : {Millisecond / 4, 3 * Millisecond})
    llvm::erase_if(Open, [&](size_t Index) {
      if (Effort.isExhausted() || Solve.pool().isFull())
        return true;
      Trace Log;
      {
        Meter::Ration Share(Effort, Ahead);
        Log = Runner.explore(Index);
      }
      // Other faults are looked for once a test has got there.
      llvm::erase_if(Log.Faults, [](const FaultHit &Hit) {
        return !llvm::is_contained(
            {FaultKind::Assertion, FaultKind::Abort, FaultKind::NullAccess},
            Hit.Kind);
      });
      const bool IsDone = !wasShortOfEffort(Log);
      if (Log.Markers.empty() && Log.Faults.empty())
        return IsDone;
      // One query shows for all goals that the turn cannot be taken.
      if (Solve.solve(Turns[Index].When, Effort.left() / 8).Exists !=
          Answer::Yes)
        return true;
      Meter::Ration Share(Effort, Effort.left() / 3);
      pursueAll(Log, Log.IsSafe, Effort.left() / 2);
      return IsDone;
    });
}

void Searcher::searchEverywhere() {
  for (unsigned Unrolling : {3, 12, 48, 300}) {
    How.Unrolling = Unrolling;
    std::optional<Meter::Ration> Share(std::in_place, Effort,
                                       Effort.left() / 4);
    Machine Runner(Code, Solve, How);
    const Work Before = Effort.left();
    For.perform(Runner);
    const Trace &Log = Runner.trace();
    const bool IsLast = !wasShortOfEffort(Log) || Effort.left() < Before / 2;
    Share.reset();
    Share.emplace(Effort, Effort.left() / (IsLast ? 1 : 2));
    Term EndsWell = Runner.isRunning() | Log.HasEnded;
    EndsWell &= Log.IsSafe;
    pursueAll(Log, EndsWell, Effort.left());
    if (IsLast)
      return;
  }
}

void search(const llvm::Module &Code, uint32_t NumMarkers, Solver &Solve,
            Settings How, Quest &For) {
  const bool Follows = How.Is == Mode::Follow;
  Searcher Own(Code, NumMarkers, Solve, std::move(How), For);
  if (Follows)
    Own.searchNearby();
  else
    Own.searchEverywhere();
}

} // namespace gbt::sym
