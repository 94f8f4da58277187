// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/LifeCycles.h"
#include "Causes.h"
#include "Witness.h"
#include "gbt/Support/Progress.h"

namespace gbt::staged {

StringRef name(Property P) {
  constexpr StringRef Names[] = {"initialisation", "reachability", "progress",
                                 "weak-liveness", "liveness"};
  return Names[size_t(P)];
}

namespace {

class Checker {
public:
  Checker(Machine &M, ArrayRef<Step> Steps);
  LifeCycleCheck run();

private:
  Failure &fail(Property P, StateID State);
  void checkReached(StateID State);
  void checkProgress(StateID State);
  void checkLiveness(StateID Target, const Region &Leading);
  void checkSteps(StateID Target, const Diagram &Leading);

  Machine &M;
  const size_t NumStates = M.A.States.size();
  const Region Reached = M.reachableFrom(M.initial());
  Region Stuck = Region(NumStates), NotLive = Stuck;
  /// What the staged process has demanded after each of its steps.
  std::vector<Diagram> Decided;
  LifeCycleCheck Result;
};

} // namespace

Checker::Checker(Machine &M, ArrayRef<Step> Steps) : M(M) {
  Diagram SoFar = Diagram::constant(true);
  for (const Step &S : Steps)
    Decided.push_back(SoFar &= M.Sets.obeying(S.Demands));
}

Failure &Checker::fail(Property P, StateID State) {
  Result.of(P).Holds = false;
  return Result.of(P).Failures.emplace_back(Failure{State});
}

void Checker::checkReached(StateID State) {
  if (M.Matching[State].isFalse())
    Result.Unmatched.push_back(
        {State, explainConflict(M.Model, M.A.States[State].Demands)});
  if (!Reached[State].isFalse())
    return;
  if (State == M.A.Initial)
    fail(Property::Initialisation, State);
  Failure &F = fail(Property::Reachability, State);
  F.IsConsequence = Reached[M.A.Initial].isFalse();
  if (!F.IsConsequence)
    showUnreached(M, Reached, F);
  // No life cycle goes from this state to another.
  if (NumStates > 1)
    Result.of(Property::WeakLiveness).Holds = false;
}

void Checker::checkProgress(StateID State) {
  Diagram &Left = Stuck[State] = Reached[State];
  for (StateID To : M.Successors[State])
    if (!Left.isFalse())
      Left -= M.Sets.before(Reached[To]);
  if (!Left.isFalse())
    showStuck(M, M.at(State, Left), fail(Property::Progress, State));
}

void Checker::checkLiveness(StateID Target, const Region &Leading) {
  std::vector<StateID> FromSome, FromAll;
  Region Cut(NumStates), Moving(NumStates);
  for (StateID State = 0; State < NumStates; ++State) {
    if (Leading[State] == Reached[State])
      continue;
    NotLive[State] |= Cut[State] = Reached[State] - Leading[State];
    Moving[State] = Cut[State] - Stuck[State];
    FromSome.push_back(State);
    if (Leading[State].isFalse())
      FromAll.push_back(State);
  }
  auto Show = [&](Property P, ArrayRef<StateID> From) {
    Failure &F = fail(P, Target);
    F.From = From;
    // A configuration that is not stuck tells the user more.
    const StateID *Best = llvm::find_if(
        From, [&](StateID State) { return !Moving[State].isFalse(); });
    const bool AreStuck = Best == From.end();
    F.IsConsequence = AreStuck || Reached[Target].isFalse() ||
                      (P == Property::Liveness && FromSome == FromAll);
    showCutOff(M,
               AreStuck ? M.at(From.front(), Cut[From.front()])
                        : M.at(*Best, Moving[*Best]),
               F);
  };
  if (!FromAll.empty())
    Show(Property::WeakLiveness, FromAll);
  if (!FromSome.empty())
    Show(Property::Liveness, FromSome);
}

/// \p Leading are the initial configurations from which \p Target is reached.
void Checker::checkSteps(StateID Target, const Diagram &Leading) {
  const auto First = llvm::partition_point(
      Decided, [&](const Diagram &SoFar) { return SoFar.meets(Leading); });
  if (First != Decided.end() && !Leading.isFalse())
    Result.Blocked.push_back({Target, size_t(First - Decided.begin())});
}

LifeCycleCheck Checker::run() {
  for (StateID State = 0; State < NumStates; ++State) {
    checkReached(State);
    checkProgress(State);
  }
  Progress Shown("following the automaton", NumStates);
  for (StateID Target = 0; Target < NumStates; ++Target, Shown.advance()) {
    const Region Leading = M.leadingTo(M.at(Target, Reached[Target]), Reached);
    checkLiveness(Target, Leading);
    checkSteps(Target, Leading[M.A.Initial]);
  }

  const Space &Sets = M.Sets;
  Result.NumProducts = Sets.countProducts(Sets.valid());
  Result.NumConfigurations = Sets.count(Sets.valid());
  for (StateID State = 0; State < NumStates; ++State)
    Result.Figures.push_back(
        {Sets.count(M.Matching[State]), Sets.count(Reached[State]),
         Sets.count(Stuck[State]), Sets.count(NotLive[State])});
  return std::move(Result);
}

LifeCycleCheck checkLifeCycles(const FeatureModel &Model, const Automaton &A,
                               ArrayRef<Step> Steps) {
  Machine M(Model, A);
  return Checker(M, Steps).run();
}

} // namespace gbt::staged
