// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Generalize.h"
#include "../Assembly.h"
#include "../Messages.h"
#include "../Slots.h"

namespace gbt::family {

/// With so many runs or cases, the engine gets its turn; and if that fails,
/// native runs go on up to the second figure.
constexpr size_t FewRuns = 128, MostRuns = 4096, FewCases = 8, MostCases = 64;
constexpr uint64_t MostWork = 400'000'000;
constexpr unsigned MostShapes = 32;
constexpr size_t BatchSize = 16;

namespace {

class Generalizer {
public:
  Generalizer(const Workbench &Bench, const Standing &Stands, const Point &Home)
      : Bench(Bench), Stands(Stands), Space(Stands.Space), Home(Home) {}

  Generalized run(const Test &T);

private:
  /// What native runs have shown of one shape of the test.
  struct Survey {
    ProductSet Left;
    Generalized Found;
    std::vector<std::pair<Point, Examined>> Samples;
  };

  Point choose(const ProductSet &From);
  void sample(const Test &T, Survey &S);
  bool isBorneOut(const Generalized &Claim, const Survey &S) const;
  Generalized generalizeShape(const Test &T, const ProductSet &Scope);

  const Workbench &Bench;
  const Standing &Stands;
  const ProductSpace &Space;
  const Point &Home;
  std::mt19937_64 Dice{Bench.Options.Seed};
  std::vector<std::pair<llvm::BitVector, std::unique_ptr<Catalog>>> Menus;
  uint64_t Work = 0;
};

} // namespace

Point Generalizer::choose(const ProductSet &From) {
  return Space.contains(From, Home) ? Home : Space.pickAtRandom(From, Dice);
}

void Generalizer::sample(const Test &T, Survey &S) {
  const Point P = S.Samples.size() == 1 ? Space.pick(S.Left) : choose(S.Left);
  const llvm::BitVector Absent = Stands.absentIn(P);
  auto Menu = llvm::find_if(Menus, [&](auto &M) { return M.first == Absent; });
  if (Menu == Menus.end())
    Menu = Menus.emplace(Menu, Absent,
                         std::make_unique<Catalog>(Bench.S, Bench.Map,
                                                   Bench.areEntriesNamed(),
                                                   &Absent));
  Bench.Native.setSwitches(Stands.Asked.valuesIn(P));
  Examiner Examine(Bench.Native, *Menu->second);
  Examined Seen = Examine.examine(T);
  if (Seen.Status == RunStatus::Passed)
    Examine.addObservers(Seen);
  forgetPreparations(*Menu->second, Seen);
  ProductSet On = S.Left & Stands.ofCalls(Seen.Calls) &
                  Stands.Asked.agreeing(Examine.run(Seen.Calls).Switches, P);
  if (Seen.Stop.Kind == FaultKind::Difference)
    On &= Space.only(P);
  Work += Examine.Work;
  S.Left -= On | Space.only(P);
  for (GlobalIndex Changed : Seen.Observed.Disturbed)
    On &= Stands.Globals[Changed];
  S.Samples.emplace_back(P, Seen);
  if (On.isFalse() || (Seen.Status != RunStatus::Passed && !Seen.IsFinding))
    return;

  for (uint32_t Marker : std::exchange(Seen.Markers, {}))
    if (!Seen.IsFinding)
      S.Found.Markers[Marker] |= On;
  auto Same = llvm::find_if(S.Found.Cases, [&](const Behaviour &B) {
    return B.Seen.Status == Seen.Status && B.Seen.Calls == Seen.Calls &&
           (Seen.IsFinding ? B.Seen.Stop == Seen.Stop
                           : B.Seen.Observed == Seen.Observed);
  });
  if (Same == S.Found.Cases.end())
    S.Found.Cases.push_back({std::move(Seen), On});
  else
    Same->On |= On;
}

/// The engine runs models of the library, so it has to agree with each sample.
bool Generalizer::isBorneOut(const Generalized &Claim, const Survey &S) const {
  const Behaviour &Case = Claim.Cases.front();
  return llvm::all_of(S.Samples, [&](const auto &Sample) {
    const Point &P = Sample.first;
    const Examined &Seen = Sample.second;
    if (!Space.contains(Case.On, P))
      return true;
    std::vector<uint32_t> Markers;
    for (const auto &[Marker, On] : Claim.Markers)
      if (Space.contains(On, P))
        Markers.push_back(Marker);
    auto Agree = [&](auto &Self, const Value &Mine, const Value &Real) -> bool {
      if (Mine.Is == Value::Kind::Scalar && Real.Is == Mine.Is)
        return Real.Bits ==
               (Mine.Id
                    ? follow(Case.Recipes[Mine.Id - 1], Space, P) & Mine.Bits
                    : Mine.Bits);
      return llvm::all_of(llvm::zip(Mine.Parts, Real.Parts), [&](auto Pair) {
        return Self(Self, std::get<0>(Pair), std::get<1>(Pair));
      });
    };
    const Outcome &Real = Seen.Observed;
    return Seen.Status == RunStatus::Passed && Markers == Seen.Markers &&
           Real.Ended == Outcome::Ending::Returned && Real.Released.empty() &&
           Seen.Calls == Case.Seen.Calls &&
           Agree(Agree, Case.Seen.Observed.Steps.back().Result,
                 Real.Steps.back().Result) &&
           llvm::all_of(Case.Seen.Observed.Steps.back().Globals, [&](auto &G) {
             const auto Too = Real.Steps.back().Globals.find(G.first);
             return Too == Real.Steps.back().Globals.end() ||
                    Agree(Agree, G.second, Too->second);
           });
  });
}

Generalized Generalizer::generalizeShape(const Test &T,
                                         const ProductSet &Scope) {
  Survey S{Scope};
  auto SampleUpTo = [&](size_t NumRuns) {
    while (!S.Left.isFalse() && S.Samples.size() < NumRuns &&
           S.Found.Cases.size() < MostCases &&
           (Work < MostWork || S.Samples.empty()))
      sample(T, S);
  };
  SampleUpTo(FewRuns);
  const auto Passing = llvm::find_if(
      S.Found.Cases, [](const Behaviour &B) { return !B.Seen.IsFinding; });
  if (Passing != S.Found.Cases.end() &&
      (!S.Left.isFalse() || S.Found.Cases.size() > FewCases)) {
    std::optional<Generalized> Claim =
        generalizeAtOnce(Bench, Stands, Passing->Seen, Scope);
    if (Claim && isBorneOut(*Claim, S)) {
      Outcome &Expected = Claim->Cases.front().Seen.Observed;
      for (const Examined &Seen : llvm::make_second_range(S.Samples)) {
        Expected.IsSticky |= Seen.Observed.IsSticky;
        Expected.LeavesMemory |= Seen.Observed.LeavesMemory;
      }
      // Where no recipe gives the result, some runs at least assert theirs.
      ProductSet &General = Claim->Cases.front().On;
      if (Expected.Steps.back().Result.Is == Value::Kind::Unknown)
        for (const Behaviour &B : ArrayRef(S.Found.Cases).take_front(FewCases))
          if (!B.Seen.IsFinding &&
              B.Seen.Observed.Steps.back().Result.Is == Value::Kind::Scalar &&
              !General.implies(B.On))
            General -= B.On;
      const ProductSet Done = General;
      for (Behaviour &B : S.Found.Cases)
        if (!(B.On -= Done).isFalse())
          Claim->Cases.push_back(std::move(B));
      for (const auto &[Marker, On] : S.Found.Markers)
        Claim->Markers[Marker] |= On;
      return std::move(*Claim);
    }
  }
  SampleUpTo(MostRuns);
  return std::move(S.Found);
}

/// A test has one *shape* for each choice of the globals that it sets and that
/// only some products have. Where one is missing, no code that it calls has a
/// use for it.
Generalized Generalizer::run(const Test &T) {
  Work = 0;
  Generalized All;
  ProductSet Left = Stands.ofCalls(T) &
                    Stands.Asked.agreeing(Bench.Native.switchesOfStart(), Home);
  for (unsigned Shape = 0; Shape < MostShapes && !Left.isFalse(); ++Shape) {
    const Point P = choose(Left);
    ProductSet Scope = Left;
    Test Own = T;
    for (GlobalIndex Index : llvm::make_first_range(T.Globals)) {
      const bool IsThere = Space.contains(Stands.Globals[Index], P);
      Scope &= IsThere ? Stands.Globals[Index] : ~Stands.Globals[Index];
      if (!IsThere)
        Own.Globals.erase(Index);
    }
    Left -= Scope;
    if (!repair(Bench.S.Api, Own))
      continue;
    Generalized Part = generalizeShape(Own, Scope);
    llvm::move(Part.Cases, std::back_inserter(All.Cases));
    for (const auto &[Marker, On] : Part.Markers)
      All.Markers[Marker] |= On;
  }
  return All;
}

std::vector<Generalized> generalize(const Workbench &Bench,
                                    const Standing &Stands, const Point &Home,
                                    ArrayRef<Test> Tests) {
  std::vector<Generalized> Results(Tests.size());
  std::deque<std::pair<size_t, size_t>> Batches;
  for (size_t First = 0; First < Tests.size(); First += BatchSize)
    Batches.emplace_back(First, std::min(First + BatchSize, Tests.size()));
  while (!Batches.empty()) {
    const size_t First = Batches.front().first, End = Batches.front().second;
    Batches.pop_front();
    auto Work = [&](const Worker &Self) {
      if (llvm::errorToBool(Bench.enter(Self)))
        return;
      Generalizer Each(Bench, Stands, Home);
      for (const Test &T : Tests.slice(First, End - First))
        Self.send(pack(Each.run(T)));
    };
    Bench.Pool.start(Work, [&, First, End](ArrayRef<StringRef> Messages, bool) {
      llvm::transform(Messages, Results.begin() + First, unpack<Generalized>);
      // A test that takes its worker down is left out.
      if (const size_t Next = First + Messages.size() + 1;
          Next < End && !Bench.Pool.isCalledOff())
        Batches.emplace_back(Next, End);
    });
    if (Batches.empty())
      Bench.Pool.finishAll();
  }
  return Results;
}

} // namespace gbt::family
