// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transitions.h"
#include "gbt/Symbolic/Parts.h"
#include "llvm/IR/Module.h"
#include <numeric>

namespace gbt::sym {

/// Stands for the stores outside their objects, in the place of a marker.
constexpr uint32_t Stray = ~uint32_t(0);

static Scope scopeOf(Run &R, const System &Of) {
  if (R.Code.getNamedGlobal("llvm.global_dtors"))
    R.Abstract.CallsAddressed = true;
  Scope Within{findUnexplored(R, nullptr), {}, R.Abstract.Assumes};
  for (const Abstraction::Draw &Each : R.Abstract.Draws)
    if (Of.Harmless.contains(Each.Callee) &&
        !llvm::is_contained(Within.HarmlessCalled, Each.Callee))
      Within.HarmlessCalled.push_back(Each.Callee);
  return Within;
}

/// The states that the inputs lead through are not among the variables that the
/// search has set, and the conditions of a call depend on them.
static std::vector<Performed>
callsOf(Transitions &Steps, bool HasStarts,
        llvm::MutableArrayRef<Assignment> Inputs) {
  std::vector<uint64_t> Now;
  for (const Latch &L : Steps.latches())
    Now.push_back(L.Initial);
  std::vector<Performed> Calls;
  for (auto [Index, Values] : llvm::enumerate(Inputs)) {
    for (auto [L, Value] : llvm::zip_equal(Steps.latches(), Now))
      Values.set(L.Now, Value);
    if (Index > 0 || HasStarts)
      Calls.push_back(Steps.callOf(Values, Index == 0));
    for (auto [L, Value] : llvm::zip_equal(Steps.latches(), Now))
      Value = Values.evaluate(L.Next).value();
  }
  return Calls;
}

Exploration exploreStates(const llvm::Module &Code, uint32_t NumMarkers,
                          const System &Of, const Surroundings &Around,
                          Inquiry &For, Meter &Effort) {
  TermPool Pool(Effort);
  Solver Solve(Pool);
  const Precision Level{Effort.left() > 5000 * Millisecond ? 300U : 40U, 5000,
                        40};
  Run R(Code, Solve,
        {.Is = Mode::Abstract,
         .Unrolling = Level.Unrolling,
         .Switch = [&](uint32_t N) { return Term(32, Of.Switch(N)); },
         .WantsMarker =
             [&](uint32_t Marker) {
               return Marker < NumMarkers && For.wantsMarker(Marker);
             }});
  R.Abstract.Around = &Around;
  R.Abstract.Level = Level;
  R.Abstract.DistrustsFloats =
      Around.HasLaxFloats || changesRounding(Code, Around);
  Transitions Steps(R, Of);
  Exploration Result{R.isHurried() || llvm::any_of(R.Log.Cuts,
                                                   [&](const Cut &C) {
                                                     return C.IsForEffort &&
                                                            Level.Unrolling <
                                                                300;
                                                   }),
                     R.Abstract.Obstacle};
  if (Result.Obstacle.empty() && !R.Log.Cuts.empty())
    Result.Obstacle = describe(R.Log.Cuts.front());
  if (!Steps.isComplete())
    return Result;
  const Scope Within = scopeOf(R, Of);

  std::vector<uint32_t> Markers = {Stray}, Refuted;
  std::vector<Term> Targets = {R.Abstract.Strays};
  const auto Hits = hitsByMarker(R.Log, NumMarkers, R.How.WantsMarker);
  for (uint32_t Marker = 0; Marker < NumMarkers; ++Marker) {
    if (!For.wantsMarker(Marker))
      continue;
    Markers.push_back(Marker);
    Term &Reached = Targets.emplace_back(Term::truth(false));
    if (const auto *Ways = Hits.find(Marker); Ways != Hits.end())
      for (const Event &Hit : Ways->second)
        Reached |= Hit.When;
  }
  Reachability Search(Effort, Steps.latches(), Steps.goesOn(), Targets);
  if (!Search.isReady())
    return {Effort.isExhausted(), "a state or a step that is too large"};

  std::vector<size_t> Open(Targets.size());
  std::iota(Open.begin(), Open.end(), 0);
  bool IsSafe = false;
  for (Work Each = 20 * Millisecond; !Effort.isExhausted(); Each += Each / 4) {
    std::erase_if(Open, [&](size_t Index) {
      const uint32_t Marker = Markers[Index];
      if (Marker != Stray && !For.wantsMarker(Marker))
        return true;
      std::vector<Assignment> Inputs;
      std::optional<Meter::Ration> Share(std::in_place, Effort, Each);
      const Answer Is =
          Effort.isExhausted() ? Answer::Unknown : Search.pursue(Index, Inputs);
      Share.reset();
      if (Is == Answer::Yes)
        For.propose(Marker, callsOf(Steps, !Of.Starts.empty(), Inputs));
      if (Is == Answer::Yes && Marker == Stray)
        Result.Obstacle = "a store that may lie outside its object";
      if (Is == Answer::No && Marker == Stray)
        IsSafe = true;
      else if (Is == Answer::No)
        Refuted.push_back(Marker);
      return Is != Answer::Unknown;
    });
    if (IsSafe && !Refuted.empty())
      For.refute(std::exchange(Refuted, {}), Within);
    if (Open.empty() || (Open == std::vector<size_t>{0} && Refuted.empty()))
      return Result;
    Search.deepen();
    Each = std::min(Each, 10'000 * Millisecond);
  }
  Result.WasShortOfEffort = true;
  return Result;
}

} // namespace gbt::sym
