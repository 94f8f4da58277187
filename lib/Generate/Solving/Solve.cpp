// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Inputs.h"
#include "Solving.h"
#include "gbt/Symbolic/Search.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/IR/Module.h"
#include <cmath>

namespace gbt {

using sym::Millisecond;

namespace {
class TestQuest final : public sym::Quest {
public:
  TestQuest(Inputs &Given, CallableIndex Last, Prospector &For)
      : Given(Given), Last(Last), For(For) {}

  void perform(sym::Machine &On) override { Given.perform(On, Last); }
  sym::Term isProper() const override { return Given.haveProperLengths(); }
  bool wantsMarker(uint32_t Marker) const override {
    return For.wantsMarker(Marker);
  }
  bool wantsFault(FaultKind Kind, const llvm::Instruction &At) const override {
    return For.wantsFault(Kind, placeOf(At));
  }
  void propose(sym::Assignment &Candidate) override {
    For.attempt(Given.instantiate(Candidate));
  }

private:
  Inputs &Given;
  const CallableIndex Last;
  Prospector &For;
};
} // namespace

/// Looks for inputs on which \p Callee and its reference version both return,
/// with different numbers.
static void seekDifference(const Subject &S, Inputs &Given,
                           CallableIndex Callee, sym::Solver &Solve,
                           const sym::Settings &How, Prospector &For) {
  const Callable &Own = S.Api.Callables[Callee];
  const llvm::Function *Code = S.Code->getFunction(Own.Symbol);
  if (Own.Reference == NoIndex || S.Sequences || !Code ||
      Code->isDeclaration() ||
      !For.wantsFault(FaultKind::Difference, placeOf(Code->front().front())))
    return;
  sym::Meter &Effort = Solve.pool().meter();
  const sym::Meter::Ration Half(Effort, Effort.left() / 2);
  sym::Term BothPass = Given.haveProperLengths();
  std::vector<std::vector<sym::Term>> Results;
  for (CallableIndex Version : {Callee, Own.Reference}) {
    const sym::Meter::Ration Share(Effort, Effort.left() / 4);
    sym::Machine Runner(*S.Code, Solve, How);
    Results.push_back(Given.perform(Runner, Version, /*Observes=*/true));
    BothPass &= Runner.isRunning();
    BothPass &= Runner.trace().IsSafe;
  }
  sym::Term Differ = sym::Term::truth(false);
  for (auto [Mine, Theirs] : llvm::zip(Results[0], Results[1]))
    if (Mine.width() == Theirs.width())
      Differ |= ~eq(Mine, Theirs);
  if (sym::Solution Found = Solve.solveNeatly(BothPass & Differ, Effort.left());
      Found.Exists == sym::Answer::Yes)
    For.attempt(Given.instantiate(Found.Values));
}

sym::Settings settingsFor(const Subject &S, const Catalog &Menu, Reach How) {
  return {
      .Is = How == Reach::Nearby ? sym::Mode::Follow : sym::Mode::Merge,
      .Runtime = S.Runtime.get(),
      .Unrolling = 40,
      .Switch = [&Menu](uint32_t N) { return sym::Term(32, Menu.Switches[N]); },
      .IsUsers =
          [&S, AreUsers = llvm::DenseMap<const llvm::Function *, bool>()](
              const llvm::Function &F) mutable {
            auto [Known, IsNew] = AreUsers.try_emplace(&F);
            if (IsNew)
              Known->second =
                  !F.getName().contains("__gbt_") &&
                  llvm::is_contained(S.Paths, placeOf(F.front().back()).File);
            return Known->second;
          }};
}

Effort solve(const Subject &S, const Catalog &Menu, Test Seed, Reach How,
             Effort Budget, Prospector &For) {
  if (Seed.Steps.empty())
    return 0;
  const CallableIndex Last = Seed.Steps.back().Callee;
  sym::Meter Work(Budget * Millisecond);
  sym::TermPool Pool(Work);
  sym::Solver Solve(Pool);
  // Longer blocks open more paths, but hide accesses past their ends.
  const bool Grows =
      How == Reach::Everywhere &&
      llvm::any_of(llvm::seq(S.NumMarkers),
                   [&](uint32_t Marker) { return For.wantsMarker(Marker); });
  Inputs Given(S, Menu, std::move(Seed), Grows ? size_t(std::sqrt(Budget)) : 0,
               Pool);
  sym::Settings Chosen = settingsFor(S, Menu, How);
  Chosen.FailingAllocation = Given.failingAllocation();
  seekDifference(S, Given, Last, Solve, Chosen, For);
  TestQuest Quest(Given, Last, For);
  search(*S.Code, S.NumMarkers, Solve, Chosen, Quest);
  return llvm::divideCeil(Work.spent(), Millisecond);
}

} // namespace gbt
