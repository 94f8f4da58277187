// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Sweep.h"
#include "../Messages.h"
#include "../Search/Simplify.h"
#include "../Solving/Inputs.h"
#include "../Solving/Solving.h"
#include "ProductTerms.h"
#include "gbt/Symbolic/Search.h"

namespace gbt::family {

constexpr Effort EffortPerHunt = 150;
constexpr uint64_t SimplifyingWork = 20'000'000;
constexpr size_t HuntsPerJob = 6;

namespace {

class FaultQuest final : public sym::Quest {
public:
  FaultQuest(const Workbench &Bench, const Standing &Stands, const Hunt &For,
             const Worker &Self)
      : Bench(Bench), Stands(Stands), For(For), Self(Self) {}

  void run() {
    sym::Settings How = settingsFor(Bench.S, Bench.Menu, Reach::Everywhere);
    How.Switch = std::bind_front(&ProductTerms::switchValue, &Products);
    How.FailingAllocation = Given.failingAllocation();
    search(*Bench.S.Code, Bench.S.NumMarkers, Solve, How, *this);
  }

private:
  void perform(sym::Machine &On) override {
    On.assume(Products.termOf(For.Among));
    Given.perform(On, For.Seed.Steps.back().Callee);
  }
  sym::Term isProper() const override { return Given.haveProperLengths(); }
  bool wantsMarker(uint32_t) const override { return false; }
  bool wantsFault(FaultKind Kind, const llvm::Instruction &At) const override {
    const CodePlace Place = placeOf(At);
    const std::tuple Key(Place.File, Place.Line, Kind);
    return For.Wants(Key) && !Found.contains(Key);
  }
  void propose(sym::Assignment &Candidate) override;

  const Workbench &Bench;
  const Standing &Stands;
  const Hunt &For;
  const Worker &Self;
  sym::Meter Work{EffortPerHunt * sym::Millisecond};
  sym::TermPool Pool{Work};
  sym::Solver Solve{Pool};
  ProductTerms Products{Stands.Space, Stands.Asked,
                        Stands.Space.pick(For.Among), Solve};
  Inputs Given{Bench.S, Bench.Menu, For.Seed, /*Growth=*/0, Pool};
  std::set<std::tuple<std::string, uint32_t, FaultKind>> Found;
};

} // namespace

void FaultQuest::propose(sym::Assignment &Candidate) {
  const Point P = Products.productIn(Candidate);
  Test T = Given.instantiate(Candidate);
  if (!Stands.Space.contains(For.Among, P) || !repair(Bench.S.Api, T))
    return;
  Bench.Native.setSwitches(Stands.Asked.valuesIn(P));
  Examiner Examine(Bench.Native, Bench.Menu);
  const Examined Seen = Examine.examine(std::move(T));
  if (!Seen.IsFinding)
    return;
  const CodePlace &At = Bench.Native.site(Seen.Stop.Site).At;
  if (!Found.emplace(At.File, At.Line, Seen.Stop.Kind).second)
    return;
  const Examined Simple = simplify(Examine, Bench.S.Api, Seen, {}, [&] {
    return Examine.Work < SimplifyingWork;
  });
  Self.send(pack(std::pair(withoutClosingSteps(Simple.Calls), P)));
}

std::vector<std::pair<Test, Point>>
sweep(const Workbench &Bench, const Standing &Stands, ArrayRef<Hunt> Hunts) {
  std::vector<std::pair<Test, Point>> Found;
  for (size_t First = 0; First < Hunts.size(); First += HuntsPerJob) {
    auto Work = [&](const Worker &Self) {
      if (llvm::errorToBool(Bench.enter(Self)))
        return;
      for (const Hunt &Each : Hunts.drop_front(First).take_front(HuntsPerJob))
        if (!Self.isCalledOff())
          FaultQuest(Bench, Stands, Each, Self).run();
    };
    Bench.Pool.start(Work, [&](ArrayRef<StringRef> Messages, bool) {
      llvm::transform(Messages, std::back_inserter(Found),
                      unpack<std::pair<Test, Point>>);
    });
  }
  Bench.Pool.finishAll();
  return Found;
}

} // namespace gbt::family
