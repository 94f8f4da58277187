// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Witness.h"
#include "Causes.h"
#include "Logic.h"
#include "llvm/ADT/SetVector.h"

namespace gbt::staged {

/// What an item that is bound as \p Now allows the next configuration to be.
static Constraint holdOf(const FeatureModel &Model, const Item &I,
                         std::optional<Setting> Now) {
  const Feature &F = Model.Features[I.ID];
  const Formula IsDynamic = I.Binding.reaches(Model.Staged->NumStatic);
  auto Rule = [&](const Formula &Holds, const std::string &Text) {
    return Constraint{anyOf({negated(I.exists()), Holds}), F.At, F.Name + Text};
  };
  if (!Now)
    return Rule(IsDynamic, " can only come back in a dynamic stage");

  const std::string In = " in " + I.Binding.spell(Now->Stage);
  const std::string Was = I.isAttribute()
                              ? " was set to " + I.Value->spell(Now->Value)
                          : Now->Value ? " was selected"
                                       : " was deselected";
  const Formula Stays = allOf({I.has(Now->Value), I.Binding.is(Now->Stage)});
  if (I.IsResettable)
    return Rule(anyOf({Stays, IsDynamic}),
                Was + In + ", and can only be reset in a dynamic stage");
  if (Model.Staged->isDynamic(Now->Stage))
    return Rule(I.Binding.is(Now->Stage),
                " was bound" + In + ", and is persistent");
  return Rule(Stays, Was + In + ", which is static");
}

static Refusal refusal(const Machine &M, const Visit &From, StateID To) {
  const State &Target = M.A.States[To];
  std::vector<Constraint> Demands = Target.Demands;
  std::vector<Formula> Unchanged;
  for (auto [I, Now] : llvm::zip_equal(M.Model.Staged->Items, From.Bound)) {
    Demands.push_back(holdOf(M.Model, I, Now));
    if (Now)
      Unchanged.push_back(I.has(Now->Value));
  }
  // A state that nothing matches is refused for that alone.
  if (M.Matching[To].isFalse())
    Demands = Target.Demands;
  else
    Demands.push_back({negated(allOf(std::move(Unchanged))), Target.At,
                       "a reconfiguration has to change some value"});
  return {To, explainConflict(M.Model, std::move(Demands))};
}

void showStuck(Machine &M, const Region &Stuck, Failure &F) {
  F.LifeCycle = M.path(M.initial(), Stuck);
  for (StateID To : M.Successors[F.State])
    F.Refusals.push_back(refusal(M, F.LifeCycle.back(), To));
}

/// Of the transitions that lead out of the states of \p Reached and on to
/// \p Goal, the one that is nearest to that.
static std::optional<std::pair<StateID, StateID>>
barrierBefore(const Machine &M, StateID Goal, const Region &Reached) {
  llvm::SetVector<StateID> Beyond;
  Beyond.insert(Goal);
  for (size_t Index = 0; Index < Beyond.size(); ++Index)
    for (StateID From : M.Predecessors[Beyond[Index]]) {
      if (!Reached[From].isFalse())
        return std::pair(From, Beyond[Index]);
      Beyond.insert(From);
    }
  return std::nullopt;
}

/// Adds a path from \p Start, as far towards the state of \p F as one goes.
static void approach(Machine &M, const Region &Start, const Region &Reached,
                     Failure &F) {
  const auto Barrier = barrierBefore(M, F.State, Reached);
  llvm::append_range(
      F.LifeCycle,
      M.path(Start,
             Barrier ? M.at(Barrier->first, Reached[Barrier->first]) : Start));
  if (Barrier)
    F.Refusals.push_back(refusal(M, F.LifeCycle.back(), Barrier->second));
}

void showUnreached(Machine &M, const Region &Reached, Failure &F) {
  approach(M, M.initial(), Reached, F);
}

void showCutOff(Machine &M, const Region &Cut, Failure &F) {
  F.LifeCycle = M.path(M.initial(), Cut);
  const Region Start =
      M.at(F.LifeCycle.back().State, M.Sets.only(F.LifeCycle.back().Bound));
  F.LifeCycle.pop_back();
  approach(M, Start, M.reachableFrom(Start), F);
}

} // namespace gbt::staged
