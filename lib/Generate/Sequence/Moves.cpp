// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Moves.h"
#include "../Perform.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gbt {

using Kind = Value::Kind;

/// What it takes to make up a move, as in Run::Work.
constexpr uint64_t MakingWork = 4000;
constexpr size_t LongestQueue = 1 << 14;

Moves::Moves(Machine &Native, const Catalog &Menu, const Reactor &Of,
             Random &Dice)
    : Native(Native), Menu(Menu), Api(Menu.Api), Of(Of), Dice(Dice),
      Change(Menu, Dice), Way{Of.State} {
  for (CallableIndex C : llvm::concat<const CallableIndex>(Of.Starts, Of.Steps))
    for (GlobalIndex G : Menu.Map.around(C).Globals)
      if (Api.Globals[G].Is == Global::Kind::Queue &&
          !llvm::is_contained(Queues, G))
        Queues.push_back(G);
}

std::optional<Test> Moves::inventStart() {
  Work += MakingWork;
  if (Of.Starts.empty())
    return Test();
  Test T = Change.invent(Dice.pick(Of.Starts));
  return Menu.conform(T) ? std::optional(std::move(T)) : std::nullopt;
}

void Moves::follow(const Test &Start) { Carrier = {.Steps = Start.Steps}; }

template <typename Visitor> static void forEachValue(Value &V, Visitor Visit) {
  Visit(V);
  for (Value &Part : V.Parts)
    forEachValue(Part, Visit);
}

template <typename Visitor> static void forEachValue(Test &T, Visitor Visit) {
  for (Value &V : llvm::make_second_range(T.Globals))
    forEachValue(V, Visit);
  for (Step &Call : T.Steps)
    for (Value &V : Call.Arguments)
      forEachValue(V, Visit);
}

/// \p T has one step.
std::optional<Test> Moves::lastOf(Test T) const {
  const Callable &C = Api.Callables[T.Steps.back().Callee];
  if (!llvm::is_contained(Of.Steps, T.Steps.back().Callee))
    return std::nullopt;
  std::erase_if(T.Globals, [&](const auto &Set) {
    return Api.Globals[Set.first].Is != Global::Kind::Queue;
  });
  T.FailingAllocation = 0;
  if (C.State != NoIndex)
    T.Steps.back().Arguments[C.State] = {};
  SmallVector<BlockId> Own;
  bool IsWhole = true;
  forEachValue(T, [&](Value &V) {
    if (V.Is == Kind::Block)
      Own.push_back(V.Id);
    IsWhole &= V.Is != Kind::Result && V.Is != Kind::Output &&
               (V.Is != Kind::Alias || llvm::is_contained(Own, V.Id));
    if (V.Is == Kind::Block || V.Is == Kind::Alias)
      V.Id = llvm::find(Own, V.Id) - Own.begin() + 1;
  });
  if (C.State != NoIndex)
    T.Steps.back().Arguments[C.State] = earlierState();
  return IsWhole ? std::optional(std::move(T)) : std::nullopt;
}

std::optional<Test> Moves::extract(const Test &T, size_t Index) const {
  return lastOf({.Globals = Index + 1 == T.Steps.size()
                                ? T.Globals
                                : std::map<GlobalIndex, Value>(),
                 .Steps = {T.Steps[Index]}});
}

std::optional<Test> Moves::invent() {
  Work += MakingWork;
  if (Of.Steps.empty())
    return std::nullopt;
  const CallableIndex Callee = Dice.pick(Of.Steps);
  Test T = Carrier;
  Maker Make(Menu, Dice, T, T.Steps.size(), Callee);
  Make.addStep(Callee, Api.Callables[Callee].State,
               Menu.Sequences->holderIn(T, Of).value_or(Value()));
  for (GlobalIndex G : Queues)
    if (Value Made; Dice.percent(80))
      T.Globals[G] = Make.make(slotOfGlobal(Api, G, Made));
  if (!repair(Api, T))
    return std::nullopt;
  return extract(T, T.Steps.size() - 1);
}

std::optional<Test> Moves::vary(const Test &Move, const Operands &Seen) {
  Work += MakingWork;
  Test T = Carrier;
  append(T, Move);
  if (!repair(Api, T))
    return std::nullopt;
  Test Other = T;
  if (!Change.mutateValues(T, Seen, Other))
    return std::nullopt;
  return extract(T, T.Steps.size() - 1);
}

/// An empty queue gives zeros and does not count them, so each gets more until
/// some are left.
const Run &Moves::advance(Test &T, const RunOptions &Options) {
  for (size_t Spare = 4;; Spare *= 8) {
    for (GlobalIndex G : Queues) {
      Value &Values = T.Globals[G];
      const Type &Element = Api[Api.Globals[G].Type];
      Values.Is = Kind::Block;
      resize(Values, Element, countOf(Values, Element) + Spare);
    }
    const Run &Seen = Native.advance(T, Way, Options);
    Work += Seen.Work * (Options.Observed ? 3 : 1);
    bool IsEnough = true;
    for (auto [G, Count] : Way.Taken) {
      const Type &Element = Api[Api.Globals[G].Type];
      IsEnough &= Count < countOf(T.Globals[G], Element) ||
                  !llvm::is_contained(Queues, G);
    }
    if (!IsEnough && Spare < LongestQueue)
      continue;
    for (auto [G, Count] : Way.Taken)
      if (Count)
        resize(T.Globals[G], Api[Api.Globals[G].Type], Count);
      else
        T.Globals.erase(G);
    return Seen;
  }
}

const Run &Moves::begin(Test &T, bool WithModel) {
  Way.From = {};
  Way.Holder = Menu.Sequences->holderIn(T, Of).value_or(earlierState());
  if (!WithModel || T.Steps.empty())
    return advance(T, {});
  CallableIndex &Start = T.Steps.back().Callee;
  const llvm::SaveAndRestore Both(Start, Api.Callables[Start].Reference);
  return advance(T, {});
}

const Run &Moves::take(Test &Move, StringRef From, const RunOptions &Options) {
  Way.From = From;
  Way.Holder = Of.State == NoIndex ? Value() : earlierState();
  return advance(Move, Options);
}

void Moves::append(Test &T, const Test &Move) const {
  // The blocks of each step get numbers that no other has.
  constexpr BlockId FirstId = 1 << 20, IdsPerStep = 1 << 10;
  const Value Holder = Menu.Sequences->holderIn(T, Of).value_or(Value());
  Test Own = Move;
  forEachValue(Own, [&](Value &V) {
    if (V.Is == Kind::Block || V.Is == Kind::Alias)
      V.Id += FirstId + IdsPerStep * T.Steps.size();
    else if (V.Is == Kind::Result)
      V = Holder;
  });
  T.Steps.push_back(std::move(Own.Steps.front()));
  for (auto &[G, Values] : Own.Globals) {
    Value &All =
        T.Globals.try_emplace(G, Value{Kind::Block, Values.Id}).first->second;
    All.Is = Kind::Block;
    All.Bytes += Values.Bytes;
    llvm::append_range(All.Parts, Values.Parts);
  }
}

} // namespace gbt
