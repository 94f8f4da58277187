// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Shorten.h"
#include "../Slots.h"
#include <deque>

namespace gbt {

using Kind = Value::Kind;

/// How many stretches of one input it tries to level.
constexpr unsigned MostStretches = 24;
/// A test with more steps is worth a loop.
constexpr size_t LongTest = 12;

namespace {

class Shortener {
public:
  Shortener(Machine &Native, Examiner &Examine, const Examined &Start,
            ArrayRef<uint32_t> Needed, llvm::function_ref<bool()> MayGoOn)
      : Native(Native), Examine(Examine), Menu(Examine.catalog()),
        Api(Menu.Api), Start(Start), Needed(Needed), MayGoOn(MayGoOn),
        Current(withoutClosingSteps(Start.Calls)) {}

  Test run() &&;

private:
  bool serves(Test &T);
  bool tryTest(Test T);
  Passage upTo(size_t End);
  bool cut(size_t First, size_t Count);
  void cutAll();
  /// One input in all steps, given where it is in a test.
  void level(llvm::function_ref<std::vector<uint64_t>(const Test &)> Get,
             llvm::function_ref<void(Test &, ArrayRef<uint64_t>)> Set);
  void levelAll();
  void repeatArguments();
  void shareBlocks();

  Machine &Native;
  Examiner &Examine;
  const Catalog &Menu;
  const Interface &Api;
  const Examined &Start;
  ArrayRef<uint32_t> Needed;
  llvm::function_ref<bool()> MayGoOn;
  Test Current, LastFailure;
};

} // namespace

bool Shortener::serves(Test &T) {
  Examine.Work += 400 * T.Steps.size();
  if (T.Steps.empty() || !Menu.conform(T) || T == Current)
    return false;
  if (Start.IsFinding && Start.Stop.Kind == FaultKind::Difference)
    return Examine.mayDiffer(T);
  const Run &Seen = Examine.run(T);
  if (Start.IsFinding)
    return Seen.Status == RunStatus::Faulted && Seen.Stop == Start.Stop;
  return Seen.Status == RunStatus::Passed &&
         llvm::all_of(Needed, [&](uint32_t M) { return Seen.Counts[M] > 0; });
}

bool Shortener::tryTest(Test T) {
  Examine.Work += 100 * T.Steps.size();
  if (!MayGoOn() || T == LastFailure)
    return false;
  LastFailure = T;
  if (!serves(T))
    return false;
  Current = std::move(T);
  return true;
}

/// What the steps ahead of \p End take from the queues.
Passage Shortener::upTo(size_t End) {
  Passage Way;
  Test Ahead = Current;
  Ahead.Steps.resize(End);
  Examine.Work += Native.advance(Ahead, Way).Work;
  return Way;
}

bool Shortener::cut(size_t First, size_t Count) {
  Test T = Current;
  if (!T.Globals.empty()) {
    const Passage Before = upTo(First), After = upTo(First + Count);
    for (auto [From, To] : llvm::zip(Before.Taken, After.Taken)) {
      Value &Values = T.Globals[From.first];
      const Type &Element = Api[Api.Globals[From.first].Type];
      if (isPacked(Element))
        Values.Bytes.erase(From.second * strideOf(Element),
                           (To.second - From.second) * strideOf(Element));
      else
        Values.Parts.erase(Values.Parts.begin() + From.second,
                           Values.Parts.begin() + To.second);
    }
  }
  T.Steps.erase(T.Steps.begin() + First, T.Steps.begin() + First + Count);
  for (const Slot &S : slotsOf(Api, T))
    if (S.V->Is == Kind::Result && S.V->Id >= First)
      S.V->Id = S.V->Id < First + Count ? T.Steps.size() : S.V->Id - Count;
  return tryTest(std::move(T));
}

void Shortener::cutAll() {
  const size_t Kept = !Menu.Sequences->reactors().front().Starts.empty();
  // The phases of a protocol may start at any step.
  constexpr size_t LongestPhase = 6;
  bool HasFailed = false;
  for (size_t Span = Current.Steps.size() / 2; Span > 0 && MayGoOn();
       Span = Span > 2 * LongestPhase ? Span / 2
                                      : std::min(Span - 1, LongestPhase))
    for (size_t End = Current.Steps.size(); End >= Kept + Span && MayGoOn();) {
      const std::vector<Step> &Steps = Current.Steps;
      // Among steps that are alike, one cut is as good as the next.
      const bool IsAsBefore = Span <= LongestPhase && End < Steps.size() &&
                              Steps[End] == Steps[End - Span] &&
                              Current.Globals.empty() && HasFailed;
      HasFailed = IsAsBefore || !cut(End - Span, Span);
      End = std::min(End - (!HasFailed || Span > LongestPhase ? Span : 1),
                     Current.Steps.size());
    }
}

void Shortener::level(
    llvm::function_ref<std::vector<uint64_t>(const Test &)> Get,
    llvm::function_ref<void(Test &, ArrayRef<uint64_t>)> Set) {
  std::deque<std::pair<size_t, size_t>> Stretches = {{0, Get(Current).size()}};
  for (unsigned Left = MostStretches; Left-- > 0 && !Stretches.empty();
       Stretches.pop_front()) {
    const auto [First, Count] = Stretches.front();
    std::vector<uint64_t> All = Get(Current);
    if (Count < 2 || First + Count > All.size())
      continue;
    const std::vector<uint64_t> Own = ArrayRef(All).slice(First, Count);
    auto Becomes = [&](uint64_t Bits) {
      if (size_t(llvm::count(Own, Bits)) == Count)
        return true;
      std::fill_n(All.begin() + First, Count, Bits);
      Test T = Current;
      Set(T, All);
      return tryTest(std::move(T));
    };
    if (Becomes(0) || Becomes(*llvm::min_element(Own)) || Becomes(Own.back()))
      continue;
    Stretches.emplace_back(First, Count / 2);
    Stretches.emplace_back(First + Count / 2, Count - Count / 2);
  }
}

void Shortener::levelAll() {
  std::set<CallableIndex> Callees;
  for (const Step &Call : Current.Steps)
    Callees.insert(Call.Callee);
  for (CallableIndex Callee : Callees) {
    for (auto [Number, P] : llvm::enumerate(Api.Callables[Callee].Parameters)) {
      if (!Api[P.Type].isScalar())
        continue;
      const size_t Position = Number;
      level(
          [&](const Test &T) {
            std::vector<uint64_t> All;
            for (const Step &Call : T.Steps)
              if (Call.Callee == Callee)
                All.push_back(Call.Arguments[Position].Bits);
            return All;
          },
          [&](Test &T, ArrayRef<uint64_t> All) {
            const uint64_t *Next = All.begin();
            for (Step &Call : T.Steps)
              if (Call.Callee == Callee)
                Call.Arguments[Position] = {Kind::Scalar, 0, *Next++};
          });
    }
  }
  for (GlobalIndex G :
       llvm::to_vector(llvm::make_first_range(Current.Globals))) {
    const Type &Element = Api[Api.Globals[G].Type];
    if (Api.Globals[G].Is != Global::Kind::Queue || !isPacked(Element))
      continue;
    level(
        [&](const Test &T) {
          std::vector<uint64_t> All(countOf(T.Globals.at(G), Element));
          for (auto [Index, Bits] : llvm::enumerate(All))
            Bits = elementOf(T.Globals.at(G), Element, Index);
          return All;
        },
        [&](Test &T, ArrayRef<uint64_t> All) {
          for (auto [Index, Bits] : llvm::enumerate(All))
            setElement(T.Globals[G], Element, Index, Bits);
        });
  }
}

/// Has the calls of a function take one block where each had an equal one.
void Shortener::shareBlocks() {
  std::set<std::pair<CallableIndex, size_t>> Parameters;
  for (const Step &Call : Current.Steps)
    for (auto [Position, V] : llvm::enumerate(Call.Arguments))
      if (V.Is == Kind::Block)
        Parameters.emplace(Call.Callee, Position);
  for (auto [Callee, Position] : Parameters) {
    Test T = Current;
    std::vector<Value> Known;
    for (Step &Call : T.Steps) {
      if (Call.Callee != Callee || Call.Arguments[Position].Is != Kind::Block)
        continue;
      Value &V = Call.Arguments[Position];
      const auto Same = llvm::find_if(Known, [&](const Value &Other) {
        return Other.Bytes == V.Bytes && Other.Parts == V.Parts;
      });
      if (Same == Known.end())
        Known.push_back(V);
      else
        V = {Kind::Alias, Same->Id};
    }
    tryTest(std::move(T));
  }
}

/// Has whole stretches of the calls of a function take what their first does.
void Shortener::repeatArguments() {
  std::deque<std::pair<size_t, size_t>> Stretches = {{0, Current.Steps.size()}};
  for (unsigned Left = MostStretches; Left-- > 0 && !Stretches.empty();
       Stretches.pop_front()) {
    const auto [First, Count] = Stretches.front();
    if (First + Count > Current.Steps.size())
      return;
    Test T = Current;
    std::map<CallableIndex, const Step *> Models;
    for (Step &Call : llvm::MutableArrayRef(T.Steps).slice(First, Count)) {
      const Callable &C = Api.Callables[Call.Callee];
      const Step &Model = *Models.try_emplace(Call.Callee, &Call).first->second;
      for (size_t Position = 0; Position < C.Parameters.size(); ++Position)
        if (Position != C.State && !Api[C.Parameters[Position].Type].isScalar())
          Call.Arguments[Position] = Value(Model.Arguments[Position]);
    }
    if (Count < 4 || T == Current || tryTest(std::move(T)))
      continue;
    Stretches.emplace_back(First, Count / 2);
    Stretches.emplace_back(First + Count / 2, Count - Count / 2);
  }
}

Test Shortener::run() && {
  for (size_t Before = SIZE_MAX; Current.Steps.size() < Before && MayGoOn();) {
    Before = Current.Steps.size();
    if (Before > LongTest) {
      levelAll();
      repeatArguments();
    }
    cutAll();
  }
  if (Current.Steps.size() > LongTest)
    shareBlocks();
  return std::move(Current);
}

Examined shorten(Machine &Native, Examiner &Examine, Examined Start,
                 ArrayRef<uint32_t> Needed,
                 llvm::function_ref<bool()> MayGoOn) {
  Examined Short =
      Examine.examine(Shortener(Native, Examine, Start, Needed, MayGoOn).run());
  const bool Serves =
      Start.IsFinding ? Short.IsFinding && Short.Stop.Kind == Start.Stop.Kind
                      : Short.Status == RunStatus::Passed &&
                            std::ranges::includes(Short.Markers, Needed);
  return Serves ? std::move(Short) : std::move(Start);
}

} // namespace gbt
