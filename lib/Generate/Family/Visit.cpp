// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Visit.h"
#include "../StoredTest.h"
#include "../Verdicts.h"
#include "Sweep.h"
#include "Tally.h"
#include "gbt/Support/Sorting.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

namespace gbt::family {

using namespace std::chrono_literals;

/// In the first pass: how many rounds there may be, and how many of them may be
/// in vain for a goal.
constexpr unsigned MostRounds = 32, MostStrikes = 2;
/// How often it looks for more products that have a known fault.
constexpr unsigned MostSweeps = 4;

Effort patienceIn(unsigned Pass) { return Effort(100) << 3 * Pass; }

ProductSet Expedition::open(const GoalRecord &G,
                            const ProductSet &Among) const {
  if (G.IsDoubted || G.Described.IsElsewhere ||
      (Mode == FamilyMode::Once && !G.Covered.implies(All.broken())))
    return {};
  return Among - G.Covered - G.Refuted - All.broken();
}

namespace {

/// The bench, with the switches and the callables of one product.
struct Setting {
  Setting(const Workbench &Base, const Standing &Stands, Point Product)
      : P(std::move(Product)), Absent(Stands.absentIn(P)),
        Menu(Base.S, Base.Map, Base.areEntriesNamed(), &Absent),
        Bench{Base.Options, Base.S,      Base.Map, Menu,
              Base.Aims,    Base.Native, Base.Pool} {
    Menu.Switches = Stands.Asked.valuesIn(P);
  }

  const Point P;
  const llvm::BitVector Absent;
  Catalog Menu;
  const Workbench Bench;
};

class Visitor {
public:
  Visitor(const Expedition &Trip, const Workbench &Bench, Goals &Aims,
          const Standing &Stands, std::optional<Metric> Silent, unsigned Pass)
      : Trip(Trip), Bench(Bench), Aims(Aims), Stands(Stands),
        Space(Stands.Space), Pass(Pass), Book(Trip, Bench, Stands, Silent),
        Proofs(Bench, Stands), Strikes(Aims.all().size()),
        Tried(Aims.all().size()) {}

  Agenda run(bool Searches);

private:
  void searching() const { Bench.Pool.setAlarm(Trip.IsDue, 100ms); }
  void finishing() const { Bench.Pool.setAlarm(Trip.IsDue, 10s); }
  ProductSet wanted(size_t Goal) const;
  std::optional<Point> nextProduct();
  std::vector<Test> knownTests() const;
  void prove(const Point *P);
  void round(const Setting &At, bool SeeksFaults);
  void seekFaults();

  const Expedition &Trip;
  const Workbench &Bench;
  Goals &Aims;
  const Standing &Stands;
  const ProductSpace &Space;
  const unsigned Pass;
  Tally Book;
  FamilyProver Proofs;
  bool HasProvedForAll = false;
  /// By goal, the rounds that were in vain, and their products.
  std::vector<unsigned> Strikes;
  std::vector<ProductSet> Tried;
  std::mt19937_64 Dice{Bench.Options.Seed + Pass};
};

} // namespace

ProductSet Visitor::wanted(size_t Goal) const {
  const GoalRecord &G = *Book.goals()[Goal].first;
  if (G.IsExtra ? Pass > 0 || Strikes[Goal] > 0
                : Strikes[Goal] >= MostStrikes + Pass)
    return {};
  const ProductSet Open = Book.open(Goal) - Tried[Goal];
  // Most likely no test can pass there, so it is not worth the long searches.
  return Pass > 1 && Open.meets(G.Failing) ? ProductSet() : Open;
}

std::optional<Point> Visitor::nextProduct() {
  std::vector<std::pair<unsigned, ProductSet>> ByStrikes;
  for (size_t Goal = 0; Goal < Strikes.size(); ++Goal)
    if (ProductSet Open = wanted(Goal); !Open.isFalse())
      ByStrikes.emplace_back(Strikes[Goal], std::move(Open));
  if (ByStrikes.empty())
    return std::nullopt;
  sortBy(ByStrikes, [](const auto &Each) { return Each.first; });
  const ProductSet Best = Space.narrow(
      Space.valid(), llvm::to_vector(llvm::make_second_range(ByStrikes)));
  return Pass + ByStrikes.front().first ? Space.pickAtRandom(Best, Dice)
                                        : Space.pick(Best);
}

/// Those of other variants and of earlier suites that may help here.
std::vector<Test> Visitor::knownTests() const {
  const Subject &S = Bench.S;
  std::vector<ProductSet> Open(S.Model.Functions.size());
  for (auto [Index, G] : llvm::enumerate(Aims.all()))
    Open[G.Function] |= Book.open(Index);
  std::vector<Test> Tests;
  // \p Own is null for a test of an earlier suite.
  auto Add = [&](const SuiteTest &Stored, const FamilyTest *Own) {
    if (llvm::sys::path::filename(Stored.Source) !=
        llvm::sys::path::filename(S.Includes.Sources.front().Path))
      return;
    std::optional<Test> T = restoreTest(S.Api, Stored.Calls);
    if (!T || !Bench.Menu.conform(*T))
      return;
    ProductSet On = Stands.ofCalls(*T);
    if (Own && Trip.Mode >= FamilyMode::Products)
      On &= Own->On;
    if ((Own && Trip.Mode == FamilyMode::Complete && !On.implies(Own->Tried)) ||
        llvm::any_of(
            Bench.Map.around(entryOf(*T)).Functions.set_bits(),
            [&](unsigned Function) { return On.meets(Open[Function]); }))
      Tests.push_back(std::move(*T));
  };
  for (const FamilyTest &T : Trip.Book.Tests)
    Add(T.Record, &T);
  for (const Suite &Earlier : Trip.Options.Earlier) {
    for (const SuiteTest &T : Earlier.Tests)
      Add(T, nullptr);
    for (const FoundFault &F : Earlier.Findings)
      Add(F.Reproducer, nullptr);
  }
  return Tests;
}

void Visitor::prove(const Point *P) {
  const Effort Budget = 4 * patienceIn(Pass);
  searching();
  if (P)
    Proofs.proveFor(*P, Book.inQuestion(Proofs), Budget);
  else
    Proofs.proveForAll(Book.inQuestion(Proofs), Budget);
  Book.refute([&](uint32_t Marker) { return Proofs.impossible(Marker); },
              [&](const Goal &G) { return Proofs.premisesOf(G); });
}

void Visitor::round(const Setting &At, bool SeeksFaults) {
  const Goal *Only = nullptr;
  for (auto [Index, G] : llvm::enumerate(Aims.all())) {
    G.IsElsewhere = Only || !Space.contains(wanted(Index), At.P);
    if (!G.IsElsewhere && Trip.Mode == FamilyMode::ProductsWithoutReuse)
      Only = &G;
  }
  llvm::BitVector Possible;
  for (uint32_t Marker = 0; Marker < Bench.S.NumMarkers; ++Marker)
    Possible.push_back(!Space.contains(Proofs.impossible(Marker), At.P));
  std::vector<Test> Tests;
  for (const auto &[T, On] : Book.adopted())
    if (!Only && Space.contains(Stands.ofCalls(T), At.P))
      Tests.push_back(T);

  Campaign Work(At.Bench, &Possible);
  searching();
  Work.start(Tests);
  if (Work.failure().empty() && !At.Menu.Entries.empty())
    Work.run(patienceIn(Pass), SeeksFaults);
  finishing();
  Assembly Made(At.Bench, Work.corpus());
  Made.complete();
  Tests.clear();
  for (const Examined &T : Made.tests())
    Tests.push_back(withoutClosingSteps(T.Calls));
  for (const Examined &T : assembleFindings(At.Bench, Work.corpus()))
    Tests.push_back(withoutClosingSteps(T.Calls));
  Book.adopt(At.Bench, At.P, Tests, Only);
  if (const std::optional<Exhaustion> &Proof = Work.exhaustion()) {
    ProductSet On = Stands.Whole & Stands.Asked.agreeing(
                                       llvm::to_vector(Proof->Switches), At.P);
    // Another product may have other calls to make.
    for (auto [C, Has] : llvm::zip(Bench.S.Api.Callables, Stands.Callables))
      if (C.IsEntry)
        On = Space.contains(Has, At.P) ? On & Has : On - Has;
    Book.refute(
        [&](uint32_t Marker) {
          return (Proof->Impossible[Marker] ? On : ProductSet()) |
                 Proofs.impossible(Marker);
        },
        [&](const Goal &) { return Proof->Premise; });
  }

  if (!std::exchange(HasProvedForAll, !Only) && !Only)
    prove(nullptr);
  if (!Only || Space.contains(Book.open(Only - Aims.all().data()), At.P))
    prove(&At.P);
  for (auto [Index, G] : llvm::enumerate(Aims.all())) {
    if (G.IsElsewhere || !Space.contains(Book.open(Index), At.P))
      continue;
    ++Strikes[Index];
    Tried[Index] |= Space.only(At.P);
    GoalRecord &Record = *Book.goals()[Index].first;
    Record.Reason =
        whyUnknown(At.Bench, Work, Made, G, Proofs.obstacleIn(G.Function));
    if (llvm::any_of(G.Evidence, [&](ProbeIndex Marker) {
          return !Work.corpus().reached()[Marker] &&
                 Work.corpus().failing(Marker) != NoIndex;
        }))
      Record.Failing |= Space.only(At.P);
  }
}

/// First for new faults, from the longest test of each entry point; and then
/// for more products that have the known ones.
void Visitor::seekFaults() {
  const auto &Known = Trip.Book.Findings;
  std::map<CallableIndex, Test> Seeds;
  for (const Test &T : llvm::make_first_range(Book.adopted()))
    if (Test &Seed = Seeds[entryOf(T)];
        std::pair(T.Steps.size(), T.Globals.size()) >=
        std::pair(Seed.Steps.size(), Seed.Globals.size()))
      Seed = T;
  std::vector<Hunt> Hunts;
  auto Add = [&](Test Seed, const ProductSet &Except, auto Wants) {
    const ProductSet Among = Stands.ofCalls(Seed) - Except - Trip.All.broken();
    if (!Among.isFalse())
      Hunts.push_back({std::move(Seed), Among, Wants});
  };
  for (const Test &Seed : llvm::make_second_range(Seeds))
    Add(Seed, {}, [&](const auto &Key) { return !Known.contains(Key); });

  std::map<const FamilyFinding *, ProductSet> Before;
  for (unsigned Number = 0; Number < MostSweeps && !Trip.IsDue(); ++Number) {
    for (const auto &Each : Known) {
      const FamilyTest &Shown = Each.second.Reproducer;
      if (std::exchange(Before[&Each.second], Shown.On) == Shown.On)
        continue;
      if (std::optional<Test> Seed =
              restoreTest(Bench.S.Api, Shown.Record.Calls))
        Add(*Seed, Shown.On, [&Each](auto &Key) { return Key == Each.first; });
    }
    searching();
    const auto Found =
        sweep(Setting(Bench, Stands, Space.pick(Stands.Whole)).Bench, Stands,
              std::exchange(Hunts, {}));
    finishing();
    for (const auto &[T, P] : Found)
      Book.adopt(Setting(Bench, Stands, P).Bench, P, T);
  }
}

Agenda Visitor::run(bool Searches) {
  const bool IsByProduct = Trip.Mode >= FamilyMode::Products;
  std::optional<Point> P = nextProduct().value_or(Space.pick(Stands.Whole));
  finishing();
  Book.adopt(Setting(Bench, Stands, *P).Bench, *P, knownTests());
  if (!Searches)
    return Book.goals();
  if (Trip.Options.OnlyMerges) {
    prove(nullptr);
    return Book.goals();
  }
  const bool IsNew = Pass == 0 && (Book.hasNews() || IsByProduct);
  for (unsigned Number = 0; !Trip.IsDue() && (P = nextProduct()) &&
                            (IsByProduct || Number < MostRounds << Pass);
       ++Number)
    round(Setting(Bench, Stands, *P), IsNew && Number == 0);
  if (Pass == 0 && !IsByProduct)
    seekFaults();
  return Book.goals();
}

Expected<Agenda> visit(const Expedition &Trip, const Standing &Stands,
                       const Subject &S, ArrayRef<Subject> Siblings,
                       std::optional<unsigned> Pass) {
  const GenerateOptions &Options = Trip.Options;
  const bool AreEntriesNamed = !Options.Input.Functions.empty();
  const CodeMap Map(S);
  const Catalog Menu(S, Map, AreEntriesNamed);
  // A function may have goals in some products, and none in others.
  std::vector<Metric> Metrics = Options.Metrics;
  std::optional<Metric> Silent;
  if (Options.CallsEveryFunction)
    Metrics.push_back(Silent.emplace(Metric::Function));
  Goals Aims(S, functionsToCover(S, Map, Siblings, AreEntriesNamed), Metrics,
             {});
  Aims.dropIf([&](const Goal &G) { return Stands.ofGoal(G).isFalse(); });
  std::unique_ptr<Machine> Native;
  if (Error E = Machine::create(S, Map, AreEntriesNamed).moveInto(Native))
    return E;
  const Workbench Bench{Options, S, Map, Menu, Aims, *Native, Trip.Pool};
  return Visitor(Trip, Bench, Aims, Stands, Silent, Pass.value_or(0))
      .run(Pass.has_value());
}

} // namespace gbt::family
