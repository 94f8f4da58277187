// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Mutator.h"

namespace gbt {

using Kind = Value::Kind;

Maker Mutator::makerFor(Test &T, size_t Position) {
  return {Menu, Dice, T, Position,
          T.Steps[Dice.percent(70) ? std::min(Position, T.Steps.size() - 1)
                                   : T.Steps.size() - 1]
              .Callee};
}

Test Mutator::invent(CallableIndex Entry) {
  Test T;
  Maker(Menu, Dice, T, 0, Entry).addStep(Entry);
  for (size_t Left = Dice.below(Menu.Map.around(Entry).Globals.size() + 2);
       Left-- > 0;)
    setGlobal(T);
  return T;
}

void Mutator::setGlobal(Test &T) {
  const CallableIndex Reader =
      (Dice.percent(70) ? T.Steps.back() : Dice.pick(T.Steps)).Callee;
  ArrayRef<GlobalIndex> Read = Menu.Map.around(Reader).Globals;
  if (Read.empty())
    return;
  const GlobalIndex G = Dice.pickEarly(Read);
  if (!Menu.maySet(G))
    return;
  if (T.Globals.contains(G) && Dice.percent(50)) {
    T.Globals.erase(G);
    return;
  }
  // Globals are set ahead of all calls, so the maker gets no test to add any
  // to.
  Test None;
  None.Steps.resize(MaxSteps, {Reader});
  Value Made;
  Made = Maker(Menu, Dice, None, 0, Reader).make(slotOfGlobal(Api, G, Made));
  if (Api[Api.Globals[G].Type].Is != Type::Kind::Class)
    T.Globals[G] = std::move(Made);
}

void Mutator::failAllocation(Test &T) {
  if (Menu.CanFailAllocations && Seen->NumAllocations)
    T.FailingAllocation =
        T.FailingAllocation && Dice.percent(30)
            ? 0
            : Seen->NumAllocations - Dice.low(Seen->NumAllocations);
}

/// Hands an object of the test's to one more call.
void Mutator::useObject(Test &T) {
  struct Object {
    Value Name;
    TypeIndex Of = 0;
    size_t Step = 0;
  };
  SmallVector<Object, 8> Objects;
  for (auto [Index, Call] : llvm::enumerate(T.Steps)) {
    const TypeIndex Result = Api.Callables[Call.Callee].Result;
    Objects.push_back({{Kind::Result, uint32_t(Index)},
                       Api[Result].isIndirect() ? Api[Result].Element : Result,
                       Index});
  }
  for (const Slot &S : slotsOf(Api, T)) {
    if (S.V->Is != Kind::Block || S.Depth || S.IsQueue)
      continue;
    if (const Type &Held = Api[S.Element]; Held.Is == Type::Kind::Pointer)
      Objects.push_back({{Kind::Output, S.V->Id}, Held.Element, S.Step});
    else
      Objects.push_back({{Kind::Alias, S.V->Id}, S.Element, S.Step});
  }
  // A buffer that one call fills can be another's input.
  const bool TakesAny = Dice.percent(15);
  llvm::erase_if(Objects, [&](const Object &O) {
    return Menu.usesOf(O.Of).Consumers.empty() ||
           (!isObject(Api[O.Of]) && !TakesAny);
  });
  if (Objects.empty())
    return changeValue(T);
  const Object &O = Dice.pick(Objects);
  const auto [Callee, Parameter] = Dice.pick(Menu.usesOf(O.Of).Consumers);
  const size_t Room = T.Steps.size() - O.Step;
  const size_t Position =
      T.Steps.size() - (Api.Callables[Callee].IsEntry && Dice.percent(50)
                            ? 0
                            : std::min<size_t>(Room - 1, 1 + Dice.low(Room)));
  Maker(Menu, Dice, T, Position, Callee).addStep(Callee, Parameter, O.Name);
}

void Mutator::addEntry(Test &T) {
  const CallableIndex Entry = Dice.pick(Menu.Entries);
  Maker(Menu, Dice, T, T.Steps.size() - Dice.low(T.Steps.size() + 1), Entry)
      .addStep(Entry);
}

/// The same call once more, on the same objects.
static Step copyOf(const Interface &Api, Step Call) {
  for (auto [P, V] :
       llvm::zip_equal(Api.Callables[Call.Callee].Parameters, Call.Arguments))
    if (V.Is == Kind::Block && isObject(Api[Api[P.Type].Element]))
      V = {Kind::Alias, V.Id};
  return Call;
}

/// Best is one that takes a pointer of the same type.
CallableIndex Mutator::pickSibling(const Callable &Old) {
  if (!Old.Parameters.empty())
    if (const Type &Taken = Api[Dice.pickEarly(Old.Parameters).Type];
        Taken.isIndirect() && !Menu.usesOf(Taken.Element).Consumers.empty())
      return Dice.pick(Menu.usesOf(Taken.Element).Consumers).Callee;
  return Dice.pick(Menu.Entries);
}

void Mutator::changeCallee(Test &T) {
  const size_t Position = T.Steps.size() - 1 - Dice.low(T.Steps.size());
  const Callable &Old = Api.Callables[T.Steps[Position].Callee];
  CallableIndex Callee = pickSibling(Old);
  if (const Type &Result = Api[Old.Result];
      Position + 1 < T.Steps.size() && Result.Is != Type::Kind::Void) {
    if (const auto &Producers =
            Menu.usesOf(Result.isIndirect() ? Result.Element : Old.Result)
                .Producers;
        !Producers.empty())
      Callee = Dice.pick(Producers).Callee;
  }

  recast(T, Position, Callee);
}

/// Repeats the calls of a function at the end, and perhaps with another, as one
/// looks up or takes out what one has put in.
void Mutator::mirrorSteps(Test &T) {
  const size_t Count = T.Steps.size();
  const CallableIndex Old = Dice.pick(T.Steps).Callee;
  const CallableIndex New = pickSibling(Api.Callables[Old]);
  const unsigned Share = Dice.percent(60) ? 100 : 50;
  for (size_t Index = 0; Index < Count && T.Steps.size() < MaxSteps; ++Index) {
    if (T.Steps[Index].Callee != Old || !Dice.percent(Share))
      continue;
    T.Steps.push_back(copyOf(Api, T.Steps[Index]));
    recast(T, T.Steps.size() - 1, New);
  }
}

/// Gives the arguments of a step to \p Callee, as far as it takes their types.
void Mutator::recast(Test &T, size_t Position, CallableIndex Callee) {
  const Callable &Old = Api.Callables[T.Steps[Position].Callee];
  Maker Make(Menu, Dice, T, Position, Callee);
  std::vector<Value> Arguments;
  SmallVector<bool, 8> IsTaken(Old.Parameters.size());
  for (const Member &P : Api.Callables[Callee].Parameters) {
    const Type &Of = Api[P.Type];
    size_t From = 0;
    for (; From < IsTaken.size(); ++From) {
      const Type &Had = Api[Old.Parameters[From].Type];
      if (!IsTaken[From] &&
          (Of.isIndirect() && Had.isIndirect()
               ? Api.offsetOf(Of.Element, Had.Element) ||
                     Api.offsetOf(Had.Element, Of.Element) ||
                     (Api[Of.Element].Size == 1 && Api[Had.Element].Size == 1)
               : Of.Canonical == Had.Canonical))
        break;
    }
    if (From < IsTaken.size()) {
      IsTaken[From] = true;
      Arguments.push_back(T.Steps[Make.position()].Arguments[From]);
    } else {
      Arguments.push_back(
          Make.make({.Of = &Of, .Element = Of.Element, .Declared = &P}));
    }
  }
  T.Steps[Make.position()] = {Callee, std::move(Arguments)};
}

void Mutator::dropStep(Test &T) {
  if (T.Steps.size() > 1)
    eraseStep(Api, T, Dice.below(T.Steps.size()));
}

void Mutator::repeatStep(Test &T) {
  const size_t From = Dice.below(T.Steps.size());
  const Callable &Callee = Api.Callables[T.Steps[From].Callee];
  Step Again = copyOf(Api, T.Steps[From]);
  size_t To = From + 1 + Dice.low(T.Steps.size() - From);
  // It takes different keys to fill a container.
  const uint64_t Stride = Dice.percent(50) ? 0 : Dice.percent(75) ? 1 : -1;
  for (size_t Times = Dice.percent(60) ? 1 : 2 + Dice.low(20);
       Times-- > 0 && T.Steps.size() < MaxSteps;) {
    for (auto [P, V] : llvm::zip_equal(Callee.Parameters, Again.Arguments))
      if (!V.Bytes.empty())
        V.Bytes.front() = char(V.Bytes.front() + Stride);
      else if (Api[P.Type].Is == Type::Kind::Integer && V.Is != Kind::Result &&
               !llvm::is_contained(
                   llvm::map_range(Callee.Parameters,
                                   std::mem_fn(&Member::Length)),
                   &P - Callee.Parameters.data()))
        V = {Kind::Scalar, 0, V.Bits + Stride};
    insertStep(Api, T, To++, Again);
  }
}

void Mutator::moveStep(Test &T) {
  if (T.Steps.size() < 2)
    return;
  const auto First = uint32_t(Dice.below(T.Steps.size() - 1));
  std::swap(T.Steps[First], T.Steps[First + 1]);
  for (const Slot &S : slotsOf(Api, T))
    if (S.V->Is == Kind::Result && S.V->Id - First < 2)
      S.V->Id = 2 * First + 1 - S.V->Id;
}

/// Puts the steps of the other test first, and takes up an object of theirs.
void Mutator::borrowSteps(Test &T) {
  Test Joined = *Other;
  Joined.Steps.resize(Joined.Steps.size() - Dice.low(Joined.Steps.size()));
  const auto Shift = uint32_t(Joined.Steps.size());
  for (const Slot &S : slotsOf(Api, T)) {
    Value &V = *S.V;
    if (V.Is == Kind::Result)
      V.Id += Shift;
    else if (V.Is == Kind::Block || V.Is == Kind::Alias || V.Is == Kind::Output)
      V.Id += MaxCount;
  }
  llvm::append_range(Joined.Steps, std::move(T.Steps));
  Joined.Globals = std::move(T.Globals);
  Joined.FailingAllocation = 0;
  T = std::move(Joined);

  SmallVector<std::pair<Value *, uint32_t>> Links;
  for (const Slot &S : slotsOf(Api, T))
    if (S.Step >= Shift && S.Of->isIndirect() && !S.IsQueue && S.Depth < 2)
      for (uint32_t From = 0; From < Shift; ++From)
        if (yields(Api, Api.Callables[T.Steps[From].Callee], *S.Of))
          Links.emplace_back(S.V, From);
  if (Links.empty())
    return;
  const auto [V, From] = Dice.pick(Links);
  if (V->Is != Kind::Result) {
    *V = {Kind::Result, From};
    return;
  }
  const uint32_t Replaced = V->Id;
  for (const Slot &S : slotsOf(Api, T))
    if (S.V->Is == Kind::Result && S.V->Id == Replaced)
      S.V->Id = From;
  eraseStep(Api, T, Replaced);
}

bool Mutator::mutate(Test &T, const Operands &Compared, Test &Another) {
  return mutate(T, Compared, Another,
                Menu.IsProgram       ? 0
                : T.Steps.size() > 1 ? 35
                                     : 12) &&
         (!Menu.Sequences || Menu.conform(T));
}

bool Mutator::mutate(Test &T, const Operands &Compared, Test &Another,
                     unsigned StepShare) {
  struct Change {
    void (Mutator::*Apply)(Test &);
    unsigned Weight;
  };
  static constexpr Change OfValues[] = {
      {&Mutator::changeValue, 60},  {&Mutator::replaceNumber, 16},
      {&Mutator::replaceString, 5}, {&Mutator::replaceWord, 3},
      {&Mutator::borrowValue, 6},   {&Mutator::adjustNumber, 6},
      {&Mutator::setGlobal, 4},     {&Mutator::failAllocation, 3}};
  static constexpr Change OfSteps[] = {
      {&Mutator::useObject, 10}, {&Mutator::changeCallee, 6},
      {&Mutator::dropStep, 4},   {&Mutator::repeatStep, 5},
      {&Mutator::addEntry, 2},   {&Mutator::borrowSteps, 3},
      {&Mutator::moveStep, 1},   {&Mutator::mirrorSteps, 3}};
  Seen = &Compared;
  Other = &Another;

  for (unsigned Left = 1 + Dice.low(Dice.percent(85) ? 3 : 8); Left-- > 0;) {
    const ArrayRef<Change> Changes =
        Dice.percent(StepShare) ? ArrayRef(OfSteps) : ArrayRef(OfValues);
    unsigned Total = 0;
    for (const Change &C : Changes)
      Total += C.Weight;
    const Change *Chosen = Changes.begin();
    for (unsigned Lot = Dice.below(Total); Lot >= Chosen->Weight; ++Chosen)
      Lot -= Chosen->Weight;
    (this->*Chosen->Apply)(T);
    if (!repair(Api, T))
      return false;
  }
  return Api.Callables[T.Steps.back().Callee].IsEntry;
}

} // namespace gbt
