// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FamilyProver.h"
#include "../Messages.h"
#include "ProductTerms.h"

namespace gbt::family {

using sym::Term;

constexpr unsigned MostWitnesses = 96;
constexpr size_t TasksPerJob = 6;

static auto fieldsOf(FamilyProver::Findings &F) {
  return std::tie(F.Impossible, F.Assumes, F.IsFinal, F.Obstacle);
}

namespace {

class AllProducts final : public sym::Variability {
public:
  AllProducts(const Standing &Stands, const MarkerSets &InQuestion)
      : Stands(Stands), InQuestion(InQuestion) {}

  void begin(sym::Solver &With) override {
    Solve = &With;
    Terms.emplace(Stands.Space, Stands.Asked,
                  Stands.Space.pick(Stands.Space.valid()), With);
  }
  Term switchValue(uint32_t Switch) override {
    return Terms->switchValue(Switch);
  }
  Term scopeOf(uint32_t Marker) override {
    return Terms->termOf(InQuestion.at(Marker));
  }
  uint32_t narrow(uint32_t Marker, Term Reached, sym::Work Most,
                  bool &IsAll) override;

  /// The first is empty.
  std::vector<ProductSet> Sets = {{}};

private:
  const Standing &Stands;
  const MarkerSets &InQuestion;
  sym::Solver *Solve = nullptr;
  std::optional<ProductTerms> Terms;
};

class OneProduct final : public sym::Variability {
public:
  explicit OneProduct(std::vector<int32_t> Values)
      : Values(std::move(Values)) {}

  void begin(sym::Solver &) override {}
  Term switchValue(uint32_t Switch) override {
    Read.insert(Switch);
    return Term(32, Values[Switch]);
  }
  Term scopeOf(uint32_t) override { return Term::truth(true); }
  uint32_t narrow(uint32_t, Term, sym::Work, bool &) override { return 0; }

  std::set<uint32_t> Read;

private:
  const std::vector<int32_t> Values;
};

} // namespace

uint32_t AllProducts::narrow(uint32_t Marker, Term Reached, sym::Work Most,
                             bool &IsAll) {
  sym::Meter &Work = Solve->pool().meter();
  const sym::Meter::Ration Share(Work, Most);
  ProductSet Left = InQuestion.at(Marker);
  for (unsigned Round = 0; Round < MostWitnesses && !Work.isExhausted();
       ++Round) {
    sym::Solution Found =
        Solve->solve(Reached & Terms->termOf(Left), Work.left());
    if (Found.Exists == sym::Answer::Unknown)
      break;
    if (Found.Exists == sym::Answer::No) {
      Sets.push_back(Left);
      return Sets.size() - 1;
    }
    Left -= Stands.Space.only(Terms->productIn(Found.Values));
    Terms->fixInputs(std::move(Found.Values));
    for (const auto &[Holds, On] : Terms->tableOf(Reached))
      if (Holds.isTrue())
        Left -= On;
  }
  IsAll = false;
  return 0;
}

FamilyProver::FamilyProver(const Workbench &Bench, const Standing &Stands)
    : Bench(Bench), Stands(Stands), Plan(Bench) {
  for (const ProofPlan::Task &T : Plan.Tasks)
    Tasks.push_back({.IsFinal = !T.Obstacle.empty(), .Obstacle = T.Obstacle});
}

FamilyProver::Findings FamilyProver::attempt(uint32_t Task, const Point *P,
                                             const MarkerSets &InQuestion,
                                             Effort Budget) const {
  llvm::BitVector Asked(Bench.S.NumMarkers);
  for (uint32_t Marker : llvm::make_first_range(InQuestion))
    Asked.set(Marker);
  AllProducts All(Stands, InQuestion);
  OneProduct One(P ? Stands.Asked.valuesIn(*P) : std::vector<int32_t>());
  const Refutation R = Plan.attempt(
      Task, Asked, Budget, P ? static_cast<sym::Variability *>(&One) : &All);
  Findings Result{{},
                  R.Assumes,
                  !P && !R.WasShortOfEffort && R.Obstacle.empty(),
                  R.Obstacle};
  const ProductSet Agreeing =
      P ? Stands.Asked.agreeing(llvm::to_vector(One.Read), *P) : ProductSet();
  for (unsigned Marker : R.Impossible.set_bits())
    Result.Impossible[Marker] = P ? Agreeing : InQuestion.at(Marker);
  for (auto [Marker, Set] : R.PartlyImpossible)
    Result.Impossible[Marker] |= All.Sets[Set];
  return Result;
}

void FamilyProver::prove(const Point *P, const MarkerSets &InQuestion,
                         Effort Budget) {
  std::map<uint32_t, MarkerSets> ByTask;
  for (const auto &[Marker, On] : InQuestion)
    for (uint32_t Task : llvm::concat<const uint32_t>(
             Plan.ownTasksOf(Marker), Plan.entryTasksOf(Marker)))
      if (const ProductSet Left = On - Tasks[Task].Impossible[Marker];
          !Tasks[Task].IsFinal &&
          (P ? Stands.Space.contains(Left, *P) : !Left.isFalse()))
        ByTask[Task][Marker] = Left;

  const auto Chosen = llvm::to_vector(llvm::make_first_range(ByTask));
  for (size_t First = 0; First < Chosen.size(); First += TasksPerJob) {
    const auto Some =
        ArrayRef(Chosen).drop_front(First).take_front(TasksPerJob);
    auto Work = [&](const Worker &Self) {
      Self.confine(Bench.Options.Memory, /*MayTouchSystem=*/true);
      for (uint32_t Task : Some)
        if (!Self.isCalledOff())
          Self.send(pack(attempt(Task, P, ByTask[Task], Budget)));
    };
    Bench.Pool.start(Work, [this, Some](ArrayRef<StringRef> Messages, bool) {
      for (auto [Task, Message] : llvm::zip(Some, Messages)) {
        auto News = unpack<Findings>(Message);
        Findings &Known = Tasks[Task];
        for (const auto &[Marker, On] : Known.Impossible)
          News.Impossible[Marker] |= On;
        News.Assumes |= Known.Assumes;
        Known = std::move(News);
      }
    });
  }
  Bench.Pool.finishAll();
}

void FamilyProver::proveForAll(const MarkerSets &InQuestion, Effort Budget) {
  prove(nullptr, InQuestion, Budget);
}

void FamilyProver::proveFor(const Point &P, const MarkerSets &InQuestion,
                            Effort Budget) {
  prove(&P, InQuestion, Budget);
}

ProductSet FamilyProver::agreed(ArrayRef<uint32_t> Some,
                                uint32_t Marker) const {
  ProductSet On = Diagram::constant(!Some.empty());
  for (uint32_t Task : Some) {
    const auto Known = Tasks[Task].Impossible.find(Marker);
    if (Known == Tasks[Task].Impossible.end())
      return {};
    On &= Known->second;
  }
  return On;
}

/// What the entry points cannot reach, other functions of another variant
/// might.
ProductSet FamilyProver::impossible(uint32_t Marker) const {
  const uint32_t Owner = Bench.Map.ownerOf(Marker);
  if (Owner == NoIndex)
    return {};
  return (agreed(Plan.ownTasksOf(Marker), Marker) & Stands.ofFunction(Owner)) |
         (agreed(Plan.entryTasksOf(Marker), Marker) & Stands.Whole);
}

std::string FamilyProver::premisesOf(const Goal &G) const {
  bool Assumes = false, IsFromEntries = false;
  for (uint32_t Marker : G.Evidence) {
    const ArrayRef<uint32_t> Own = Plan.ownTasksOf(Marker);
    const bool IsOwn = impossible(Marker).implies(agreed(Own, Marker));
    IsFromEntries |= !IsOwn;
    for (uint32_t Task : IsOwn ? Own : Plan.entryTasksOf(Marker))
      Assumes |= Tasks[Task].Assumes;
  }
  return Plan.premises(Assumes,
                       IsFromEntries && (G.Follows || Bench.areEntriesNamed() ||
                                         !Plan.Functions[G.Function].IsClosed));
}

std::string FamilyProver::obstacleIn(uint32_t Function) const {
  std::string Why = Plan.whyNoProof(Function);
  const ProofPlan::Ways &W = Plan.Functions[Function];
  for (uint32_t Task : llvm::concat<const uint32_t>(W.Own, W.FromEntries))
    if (Why.empty())
      Why = Tasks[Task].Obstacle;
  return Why;
}

} // namespace gbt::family
