// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Requests.h"
#include "../Messages.h"
#include "../Solving/Inputs.h"
#include "../Solving/Solving.h"
#include "Moves.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using Kind = Value::Kind;

constexpr size_t MostRuns = 1000;
constexpr unsigned UsualLength = 20, MostTries = 2000;
/// For the paths of one list of calls.
constexpr Effort PathEffort = 20'000;

namespace {

/// A test, or else a warning.
struct Delivery {
  Examined Made;
  std::string Warning;
};

auto fieldsOf(Delivery &D) { return std::tie(D.Made, D.Warning); }

class Supplier {
public:
  Supplier(const Workbench &Bench, const Worker &Self);

  void addAllRuns();
  void addRandomRuns();
  void addBoundaries(const Examined &Model);
  /// So that it is not delivered again.
  bool isNew(const Test &T) {
    return Known.insert(pack(withoutClosingSteps(T))).second;
  }

private:
  void warn(const Twine &Text) const {
    Self.send(pack(Delivery{{}, Text.str()}));
  }
  bool deliver(Test T, const Twine &Purpose);
  std::optional<Test> start();
  std::optional<Test> draw(StringRef State, uint32_t Marker);
  std::string addPaths(const Test &Shape);
  void push(Test &T, size_t Index, bool IsUp, bool StaysInside);

  const Workbench &Bench;
  const Worker &Self;
  const SequenceOptions &Asked;
  const Interface &Api;
  const Reactor &Of;
  Random Dice;
  Moves Steps;
  Examiner Examine;
  llvm::StringSet<> Known;
  size_t NumRuns = 0;
};

} // namespace

Supplier::Supplier(const Workbench &Bench, const Worker &Self)
    : Bench(Bench), Self(Self), Asked(Bench.Options.Input.Sequences),
      Api(Bench.S.Api), Of(Bench.Menu.Sequences->reactors().front()),
      Dice(Bench.Options.Seed), Steps(Bench.Native, Bench.Menu, Of, Dice),
      Examine(Bench.Native, Bench.Menu) {}

bool Supplier::deliver(Test T, const Twine &Purpose) {
  if (!Bench.Menu.conform(T))
    return false;
  T.Steps.resize(std::max(Examine.run(T).NumSteps, 1U));
  Examined Made = Examine.examine(std::move(T));
  if (Made.Status != RunStatus::Passed)
    return false;
  Examine.addObservers(Made);
  Made.Purpose = Purpose.str();
  Bench.Menu.Sequences->keepOutputs(Made.Calls, Made.Observed);
  if (isNew(Made.Calls))
    Self.send(pack(Delivery{std::move(Made)}));
  return true;
}

/// Leaves its state with the moves.
std::optional<Test> Supplier::start() {
  for (unsigned Tries = 0; Tries < MostTries; ++Tries) {
    std::optional<Test> T = Steps.inventStart();
    if (!T)
      continue;
    if (Steps.begin(*T); !Steps.state().empty()) {
      Steps.follow(*T);
      return T;
    }
  }
  warn("no call was found that starts the system");
  return std::nullopt;
}

/// A move from \p State that returns, and passes \p Marker.
std::optional<Test> Supplier::draw(StringRef State, uint32_t Marker) {
  std::optional<Test> Last;
  Operands Compared;
  for (unsigned Tries = 0; Tries < MostTries; ++Tries) {
    // What chance does not hit, the comparisons may tell.
    Last = Last && Tries > MostTries / 4 && Dice.percent(70)
               ? Steps.vary(*Last, Compared)
               : Steps.invent();
    if (!Last)
      continue;
    const Run &Seen = Steps.take(*Last, State, {.KeepsOperands = true});
    if (!Steps.state().empty() && Seen.Counts[Marker])
      return Last;
    Compared = {Seen.Numbers, 0, Seen.Strings};
  }
  return std::nullopt;
}

void Supplier::addRandomRuns() {
  const Protocol &Made = *Bench.S.Sequences;
  unsigned NumShort = 0;
  for (unsigned Number = 1; Number <= Asked.NumRandomRuns; ++Number) {
    std::optional<Test> T = start();
    if (!T)
      return;
    unsigned Left = Asked.Depth ? Asked.Depth : UsualLength;
    for (; Left > 0; --Left) {
      const std::string State = Steps.state();
      std::optional<Test> Move;
      auto Kinds = Made.Profile;
      if (Kinds.empty())
        Kinds.emplace_back(Made.StepMarker, 1);
      // A kind of step that this state does not allow leaves its turn to
      // others.
      while (!Move && !Kinds.empty()) {
        uint64_t Total = 0;
        auto Chosen = Kinds.begin();
        for (auto Each = Kinds.begin(); Each != Kinds.end(); ++Each)
          if (Dice.below(Total += Each->second) < Each->second)
            Chosen = Each;
        Move = draw(State, Chosen->first);
        Kinds.erase(Chosen);
      }
      if (!Move)
        break;
      Steps.append(*T, *Move);
    }
    NumShort += !deliver(std::move(*T), "random_run_" + Twine(Number)) || Left;
  }
  if (NumShort)
    warn(llvm::formatv("{0} of the random runs fail or end early, since no "
                       "step was found that passes and fits the profile",
                       NumShort));
}

/// Delivers a test for each path that the numbers of \p Shape allow. Returns
/// why some may be missing, or nothing.
std::string Supplier::addPaths(const Test &Shape) {
  sym::Meter Work(PathEffort * sym::Millisecond);
  sym::TermPool Pool(Work);
  sym::Solver Solve(Pool);
  Inputs Given(Bench.S, Bench.Menu, Shape, 0, Pool);
  sym::Settings How = settingsFor(Bench.S, Bench.Menu, Reach::Everywhere);
  How.WantsMarker = [&](uint32_t M) { return M < Bench.S.Model.NumProbes; };
  sym::Machine Runner(*Bench.S.Code, Solve, How);
  Given.perform(Runner, Shape.Steps.back().Callee);
  const sym::Trace &Log = Runner.trace();
  sym::Term Left = (Runner.isRunning() | Log.HasEnded) & Log.IsSafe &
                   Given.haveProperLengths();
  std::string Gap = Log.Cuts.empty() ? "" : describe(Log.Cuts.front());
  while (true) {
    sym::Solution Found = Solve.solveNeatly(Left, Work.left());
    if (Found.Exists != sym::Answer::Yes)
      return Found.Exists == sym::Answer::No ? Gap : "the end of the budget";
    if (NumRuns == MostRuns || Self.isCalledOff())
      return NumRuns == MostRuns
                 ? llvm::formatv("there are more than {0}", MostRuns).str()
                 : "the end of the time";
    if (deliver(Given.instantiate(Found.Values), "run_" + Twine(NumRuns + 1)))
      ++NumRuns;
    else
      Gap = "a path that gives no passing test";
    sym::Term IsSame = sym::Term::truth(true);
    for (const sym::MarkerHit &Hit : Log.Markers)
      IsSame &=
          Found.Values.satisfies(Hit.When)
              ? Hit.When & eq(Hit.Number, Found.Values.evaluate(Hit.Number))
              : ~Hit.When;
    Left &= ~IsSame;
  }
}

void Supplier::addAllRuns() {
  const std::optional<Test> Start =
      Asked.AllRuns ? start() : std::optional<Test>();
  if (!Start)
    return;
  // For each function, a call with pointers that it can use.
  const std::string State = Steps.state();
  std::map<CallableIndex, std::pair<size_t, Test>> Best;
  for (size_t Tries = 0; Tries < 60 * Of.Steps.size(); ++Tries) {
    std::optional<Test> Move = Steps.invent();
    if (!Move)
      continue;
    const Run &Seen = Steps.take(*Move, State);
    const size_t Merit =
        Seen.Status == RunStatus::Faulted ? 1 : 2 + Seen.Markers.size();
    if (auto &Own = Best[Move->Steps.front().Callee]; Merit > Own.first)
      Own = {Merit, std::move(*Move)};
  }
  std::string Gap =
      Best.size() < Of.Steps.size() ? "a step needs another object" : "";
  std::vector<size_t> Choices(Asked.AllRuns);
  for (bool IsDone = Best.empty(); !IsDone;) {
    Test Shape = *Start;
    for (size_t Choice : Choices)
      Steps.append(Shape, std::next(Best.begin(), Choice)->second.second);
    // Other paths may take more from the stubs.
    for (CallableIndex Callee : Of.Steps)
      for (GlobalIndex G : Bench.Map.around(Callee).Globals)
        if (Api.Globals[G].Is == Global::Kind::Queue)
          resize(Shape.Globals[G] = {Kind::Block}, Api[Api.Globals[G].Type],
                 8 * Shape.Steps.size());
    if (Bench.Menu.conform(Shape))
      if (std::string Why = addPaths(Shape); !Why.empty())
        Gap = std::move(Why);
    IsDone = Self.isCalledOff() ||
             (NumRuns == MostRuns && StringRef(Gap).starts_with("there")) ||
             llvm::all_of(llvm::reverse(Choices), [&](size_t &Choice) {
               Choice = (Choice + 1) % Best.size();
               return Choice == 0;
             });
  }
  if (!Gap.empty())
    warn(llvm::formatv("these may not be all the runs of {0} steps: {1}",
                       Asked.AllRuns, Gap));
}

/// Moves the integer in the slot \p Index as far as the test's path allows, or
/// to one short of that.
void Supplier::push(Test &T, size_t Index, bool IsUp, bool StaysInside) {
  const Slot S = slotsOf(Api, T)[Index];
  // In this order, the values of a signed type go from its least to its most.
  const uint64_t Mask = maskOf(S.width()),
                 Flip = (S.Of->IsSigned ? Mask / 2 + 1 : 0) ^ (IsUp ? 0 : Mask);
  auto PathOf = [&](uint64_t Rank) {
    *S.V = {Kind::Scalar, 0, Rank ^ Flip};
    const Run &Seen = Examine.run(T);
    std::vector<std::pair<uint32_t, uint32_t>> Path;
    for (uint32_t Marker : Seen.Markers)
      Path.emplace_back(Marker, Seen.Counts[Marker]);
    return std::tuple(Seen.Status, Seen.Ended, Path);
  };
  uint64_t Good = S.V->Bits ^ Flip, Bad = Mask;
  const auto Path = PathOf(Good);
  if (PathOf(Bad) == Path)
    Good = Bad;
  while (Bad - Good > 1) {
    const uint64_t Middle = Good + (Bad - Good) / 2;
    (PathOf(Middle) == Path ? Good : Bad) = Middle;
  }
  if (!StaysInside || !Good || PathOf(Good - 1) != Path)
    PathOf(Good);
}

void Supplier::addBoundaries(const Examined &Model) {
  static constexpr StringRef Names[] = {"lowest", "highest", "next_to_lowest",
                                        "next_to_highest"};
  for (auto [Way, Name] : llvm::enumerate(Names)) {
    Test T = withoutClosingSteps(Model.Calls);
    const std::vector<Slot> Slots = slotsOf(Api, T);
    for (auto [Index, S] : llvm::enumerate(Slots)) {
      const Value *Own = S.V;
      if (S.Of->Is == Type::Kind::Integer && S.V->Is != Kind::Result &&
          !Self.isCalledOff() && llvm::none_of(Slots, [&](const Slot &Other) {
            return Other.Length == Own;
          }))
        push(T, Index, Way % 2, Way >= 2);
    }
    deliver(std::move(T), "at_" + Name + "_inputs");
  }
}

std::vector<Examined> requestedTests(const Workbench &Bench,
                                     ArrayRef<Examined> Chosen) {
  const SequenceOptions &Asked = Bench.Options.Input.Sequences;
  std::vector<Examined> Tests;
  if (!Bench.makesSequences() ||
      !(Asked.AllRuns || Asked.NumRandomRuns || Asked.AddsBoundaries))
    return Tests;
  auto Work = [&](const Worker &Self) {
    if (llvm::errorToBool(Bench.enter(Self)))
      return;
    Supplier Maker(Bench, Self);
    Maker.addRandomRuns();
    Maker.addAllRuns();
    for (const Examined &T : Chosen)
      Maker.isNew(T.Calls);
    for (const Examined &T : Chosen)
      if (Asked.AddsBoundaries && T.Calls.Steps.size() <= MaxSteps)
        Maker.addBoundaries(T);
  };
  Bench.Pool.start(Work, [&](ArrayRef<StringRef> Messages, bool IsComplete) {
    for (StringRef Message : Messages) {
      auto Next = unpack<Delivery>(Message);
      if (Next.Warning.empty())
        Tests.push_back(std::move(Next.Made));
      else
        Bench.Options.Warn(Next.Warning);
    }
    if (!IsComplete)
      Bench.Options.Warn("some of the runs that were asked for are missing; "
                         "see --time");
  });
  Bench.Pool.finishAll();
  return Tests;
}

std::optional<Examined> reproduce(const Workbench &Bench,
                                  const Protocol::Invariant &Broken,
                                  const Examined &Breaking) {
  const Grammar &Rules = *Bench.Menu.Sequences;
  Examined Found{withoutClosingSteps(Breaking.Calls), RunStatus::Faulted};
  const Callable &Last = Bench.S.Api.Callables[Found.Calls.Steps.back().Callee];
  if (!Rules.close(Found.Calls, Broken.Check))
    return std::nullopt;
  Bench.Native.run(Found.Calls, {.Observed = &Found.Observed});
  std::vector<StepOutcome> &Steps = Found.Observed.Steps;
  if (Steps.size() != Found.Calls.Steps.size() ||
      Steps.back().Result != Value{Kind::Scalar})
    return std::nullopt;
  // It is to fail for this reason alone.
  std::ranges::fill(Steps, StepOutcome{{Kind::Unknown}});
  Steps.back().Result = {Kind::Scalar, 0, 1};
  Found.Stop = {FaultKind::Invariant, Bench.Native.siteOf(Last.Symbol)};
  Found.IsFinding = true;
  Found.Purpose = Broken.Text;
  return Found;
}

} // namespace gbt
