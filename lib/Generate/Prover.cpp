// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Prover.h"
#include "Messages.h"
#include "gbt/Coverage/Proofs.h"
#include "gbt/Support/Sorting.h"
#include "llvm/IR/Function.h"

namespace gbt {

constexpr Effort FirstBudget = 60;
constexpr unsigned Growth = 6;

static auto fieldsOf(Prover::Answer &A) {
  return std::tie(A.Task, A.Impossible, A.ReliesOn, A.Assumes,
                  A.WasShortOfEffort, A.Obstacle, A.Spent);
}

Prover::Prover(const Workbench &Bench)
    : Bench(Bench), Plan(Bench), Possible(Bench.S.NumMarkers, true) {
  for (const ProofPlan::Task &T : Plan.Tasks)
    Tasks.push_back({.Budget = T.Obstacle.empty() ? FirstBudget : 0,
                     .Impossible = llvm::BitVector(Possible.size()),
                     .Obstacle = T.Obstacle});
}

ArrayRef<uint32_t> Prover::refuters(uint32_t Marker) const {
  if (Bench.Map.ownerOf(Marker) == NoIndex)
    return {};
  for (ArrayRef<uint32_t> Set :
       {Plan.ownTasksOf(Marker), Plan.entryTasksOf(Marker)})
    if (!Set.empty() && llvm::all_of(Set, [&](uint32_t Index) {
          return Tasks[Index].Impossible[Marker];
        }))
      return Set;
  return {};
}

/// Returns whether more is refuted than was.
bool Prover::update() {
  const size_t Before = Possible.count();
  for (uint32_t Marker = 0; Marker < Possible.size(); ++Marker)
    Possible[Marker] = refuters(Marker).empty();
  return Possible.count() < Before;
}

void Prover::withdraw(uint32_t Marker) {
  for (uint32_t Index : refuters(Marker)) {
    Tasks[Index].Impossible.reset();
    Tasks[Index].Budget = 0;
    Tasks[Index].Obstacle = "a run contradicts the engine";
  }
  update();
}

Prover::Answer Prover::attempt(uint32_t Index,
                               const llvm::BitVector &Asked) const {
  const Refutation R = Plan.attempt(Index, Asked, Tasks[Index].Budget);
  Answer Result{Index,      {},     {}, R.Assumes, R.WasShortOfEffort,
                R.Obstacle, R.Spent};
  for (const llvm::Function *F : R.Followed)
    if (const uint32_t InModel = Bench.Map.modelFunction(F->getName());
        InModel != NoIndex)
      Result.ReliesOn.push_back(InModel);
  llvm::append_range(Result.Impossible, R.Impossible.set_bits());
  return Result;
}

bool Prover::startJob(const llvm::BitVector &Wanted,
                      const llvm::BitVector &Reached, Effort Budget,
                      std::function<void(Effort, bool)> Done) {
  // By task, the markers to ask it about. Reports show all metrics, so these
  // are not only the wanted ones.
  llvm::BitVector HasWanted(Plan.Functions.size());
  for (unsigned Marker : Wanted.set_bits())
    HasWanted.set(Bench.Map.ownerOf(Marker));
  std::map<uint32_t, llvm::BitVector> Questions;
  for (unsigned Marker : Possible.set_bits()) {
    const uint32_t Owner = Bench.Map.ownerOf(Marker);
    if (Reached[Marker] || Owner == NoIndex || !HasWanted[Owner])
      continue;
    for (ArrayRef<uint32_t> Set :
         {Plan.ownTasksOf(Marker), Plan.entryTasksOf(Marker)}) {
      auto HasGivenUp = [&](uint32_t Index) {
        return !Tasks[Index].Budget && !Tasks[Index].Impossible[Marker];
      };
      if (llvm::none_of(Set, HasGivenUp))
        for (uint32_t Index : Set)
          if (!Tasks[Index].Impossible[Marker])
            Questions.try_emplace(Index, Possible.size())
                .first->second.set(Marker);
    }
  }
  std::vector<uint32_t> Chosen;
  for (const auto &[Index, Asked] : Questions)
    if (!Tasks[Index].IsRunning && Tasks[Index].Budget <= Budget &&
        Asked.anyCommon(Wanted))
      Chosen.push_back(Index);
  if (Chosen.empty())
    return false;
  sortBy(Chosen, [&](uint32_t Index) {
    return std::pair(Tasks[Index].Budget,
                     Plan.Tasks[Index].Function == NoIndex);
  });
  Chosen.resize(std::min<size_t>(Chosen.size(),
                                 4 * Budget / Tasks[Chosen.front()].Budget));
  for (uint32_t Index : Chosen)
    Tasks[Index].IsRunning = true;

  auto Work = [&](const Worker &Self) {
    Self.confine(Bench.Options.Memory, /*MayTouchSystem=*/true);
    Effort Spent = 0;
    for (uint32_t Index : Chosen) {
      if (Spent >= Budget || Self.isCalledOff())
        break;
      const Answer A = attempt(Index, Questions[Index]);
      Spent += A.Spent;
      Self.send(pack(A));
    }
  };
  auto Finish = [this, Chosen, Budget, Done](ArrayRef<StringRef> Messages,
                                             bool IsComplete) {
    Effort Spent = IsComplete ? 5 : Budget;
    for (StringRef Message : Messages) {
      const auto A = unpack<Answer>(Message);
      Task &T = Tasks[A.Task];
      for (uint32_t Marker : A.Impossible)
        T.Impossible.set(Marker);
      if (!A.Impossible.empty()) {
        T.ReliesOn.insert(A.ReliesOn.begin(), A.ReliesOn.end());
        T.Assumes |= A.Assumes;
      }
      T.Obstacle = A.Obstacle;
      T.Budget = A.WasShortOfEffort ? T.Budget * Growth : 0;
      Spent += A.Spent;
    }
    if (!IsComplete && Messages.size() < Chosen.size() &&
        !Bench.Pool.isCalledOff()) {
      Task &Fatal = Tasks[Chosen[Messages.size()]];
      Fatal.Budget = 0;
      Fatal.Obstacle = "the engine crashed or ran out of memory";
    }
    for (uint32_t Index : Chosen)
      Tasks[Index].IsRunning = false;
    Done(Spent, update());
  };
  Bench.Pool.start(Work, Finish);
  return true;
}

bool Prover::assumes(const std::set<uint32_t> &Used) const {
  return llvm::any_of(Used,
                      [&](uint32_t Index) { return Tasks[Index].Assumes; });
}

std::string Prover::premisesOf(const Goal &G) const {
  std::set<uint32_t> Used;
  for (ProbeIndex Marker : G.Evidence)
    llvm::copy(refuters(Marker), std::inserter(Used, Used.end()));
  const bool IsFromEntries = llvm::any_of(
      Used, [&](uint32_t Index) { return Plan.Tasks[Index].Entry != NoIndex; });
  return Plan.premises(assumes(Used),
                       IsFromEntries &&
                           (G.Follows || !Plan.Functions[G.Function].IsClosed));
}

std::string Prover::obstacleIn(uint32_t Function) const {
  if (std::string Why = Plan.whyNoProof(Function); !Why.empty())
    return Why;
  const ProofPlan::Ways &W = Plan.Functions[Function];
  for (uint32_t Index : llvm::concat<const uint32_t>(W.Own, W.FromEntries))
    if (!Tasks[Index].Obstacle.empty())
      return Tasks[Index].Obstacle;
  return "";
}

llvm::json::Value Prover::describe() const {
  const Subject &S = Bench.S;
  llvm::BitVector Lasting = Possible, Proved(Plan.Functions.size());
  for (uint32_t Marker = 0; Marker < S.Model.NumProbes; ++Marker) {
    if (Possible[Marker])
      continue;
    const uint32_t Owner = Bench.Map.ownerOf(Marker);
    Proved.set(Owner);
    Lasting[Marker] = Plan.Tasks[refuters(Marker).front()].Entry != NoIndex &&
                      !Plan.Functions[Owner].IsClosed;
  }
  std::vector<Metric> Metrics;
  for (const MetricInfo &M : allMetrics())
    if (M.Id != Metric::Line && M.Id != Metric::StrictBlock)
      Metrics.push_back(M.Id);

  const Goals Everything(S, Proved, Metrics, {});
  std::vector<ProvedObligation> Proofs;
  for (const Goal &G : Everything.all()) {
    if (G.Follows || !Everything.isRefuted(G, Lasting))
      continue;
    std::set<uint32_t> Used, ReliesOn;
    for (ProbeIndex Marker : G.Evidence)
      llvm::copy(refuters(Marker), std::inserter(Used, Used.end()));
    for (uint32_t Index : Used)
      ReliesOn.insert(Tasks[Index].ReliesOn.begin(),
                      Tasks[Index].ReliesOn.end());
    ReliesOn.erase(G.Function);
    Proofs.push_back(
        {G.Function,
         G.Wants,
         assumes(Used) ? Plan.assumptions() : std::vector<std::string>(),
         {ReliesOn.begin(), ReliesOn.end()}});
  }
  return Proofs.empty() ? nullptr : describeProofs(S.Model, S.Paths, Proofs);
}

} // namespace gbt
