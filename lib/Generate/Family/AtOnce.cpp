// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs a test on all products at once, and reads its numbers back as recipes.

#include "../Solving/Inputs.h"
#include "../Solving/Solving.h"
#include "Generalize.h"
#include "gbt/Symbolic/Parts.h"
#include "llvm/IR/Module.h"

namespace gbt::family {

using sym::Term;
using Kind = Value::Kind;

constexpr Effort Budget = 2000;
/// Of a larger array, only whether it has changed is looked at.
constexpr uint64_t MostElements = 8, MostBytes = 1 << 14;

namespace {

/// Memory of some type. It has the terms of its numbers, in the order of
/// reading.
struct Snapshot {
  Type Of;
  std::vector<Term> Numbers, Words;
};

class Reader {
public:
  Reader(const Interface &Api, sym::Machine &On) : Api(Api), On(On) {}

  Snapshot take(uint64_t At, Type Of, uint64_t Size) const;
  /// Unknown where \p Before has the same, or no recipe can be found.
  Value valueOf(const Snapshot &After, const Snapshot *Before,
                ProductTerms &Products, Behaviour &Case) const;

private:
  /// Makes a value of the shape of \p Of from what \p Number gives.
  Value walk(const Type &Of, uint64_t Offset,
             llvm::function_ref<Value(uint64_t, const Type &)> Number) const;

  const Interface &Api;
  sym::Machine &On;
};

} // namespace

Value Reader::walk(
    const Type &Of, uint64_t Offset,
    llvm::function_ref<Value(uint64_t, const Type &)> Number) const {
  if (Of.isScalar() && Of.Size <= 8)
    return Number(Offset, Of);
  Value Whole{Kind::Aggregate};
  if (Of.Is == Type::Kind::Array && Of.Count <= MostElements)
    for (uint64_t Index = 0; Index < Of.Count; ++Index)
      Whole.Parts.push_back(walk(
          Api[Of.Element], Offset + Index * strideOf(Api[Of.Element]), Number));
  if (Of.Is == Type::Kind::Struct)
    for (const Member &Field : Of.Fields)
      Whole.Parts.push_back(
          Field.BitWidth
              ? Value{Kind::Unknown}
              : walk(Api[Field.Type], Offset + Field.BitOffset / 8, Number));
  while (!Whole.Parts.empty() && Whole.Parts.back().Is == Kind::Unknown)
    Whole.Parts.pop_back();
  return Whole.Parts.empty() ? Value{Kind::Unknown} : Whole;
}

Snapshot Reader::take(uint64_t At, Type Of, uint64_t Size) const {
  Snapshot Taken{std::move(Of)};
  walk(Taken.Of, At, [&](uint64_t Address, const Type &Scalar) {
    Taken.Numbers.push_back(On.load(Term::word(Address), Scalar.Size));
    return Value();
  });
  for (uint64_t Done = 0; Done < std::min(Size, MostBytes); Done += 8)
    Taken.Words.push_back(
        On.load(Term::word(At + Done), std::min<uint64_t>(8, Size - Done)));
  return Taken;
}

Value Reader::valueOf(const Snapshot &After, const Snapshot *Before,
                      ProductTerms &Products, Behaviour &Case) const {
  size_t Next = 0;
  return walk(After.Of, 0, [&](uint64_t, const Type &Scalar) -> Value {
    const Term Number = After.Numbers[Next++];
    if (Before && Before->Numbers[Next - 1] == Number)
      return {Kind::Unknown};
    for (const auto &[Constant, On] : Products.tableOf(Number))
      if (Case.On.implies(On))
        return {Kind::Scalar, 0, Constant.value()};
    std::optional<Recipe> Made = recipeFor(Number, Products, Case.On);
    if (!Made || Scalar.Is == Type::Kind::Float)
      return {Kind::Unknown};
    Case.Recipes.push_back(std::move(*Made));
    return {Kind::Scalar, uint32_t(Case.Recipes.size()),
            maskOf(Number.width())};
  });
}

std::optional<Generalized> generalizeAtOnce(const Workbench &Bench,
                                            const Standing &Stands,
                                            const Examined &Sample,
                                            const ProductSet &Scope) {
  const Subject &S = Bench.S;
  const Interface &Api = S.Api;
  Test Calls = Sample.Calls;
  if (Calls.NumClosingSteps ||
      Sample.Observed.Ended != Outcome::Ending::Returned)
    return std::nullopt;
  sym::Meter Work(Budget * sym::Millisecond);
  sym::TermPool Pool(Work);
  sym::Solver Solve(Pool);
  ProductTerms Products(Stands.Space, Stands.Asked, Stands.Space.pick(Scope),
                        Solve);
  sym::Settings How = settingsFor(S, Bench.Menu, Reach::Everywhere);
  How.Switch = std::bind_front(&ProductTerms::switchValue, &Products);
  How.FailingAllocation = Term(32, Calls.FailingAllocation);
  sym::Machine Runner(*S.Code, Solve, How);
  Runner.assume(Products.termOf(Scope));

  struct State {
    std::map<BlockId, Snapshot> Blocks;
    std::map<GlobalIndex, Snapshot> Globals;
  } AtStart, Before, After;
  std::vector<Snapshot> Results;
  const Reader Memory(Api, Runner);
  Inputs Given(S, Bench.Menu, Calls, Pool);
  Given.Watch = [&](size_t Step, uint64_t Returned, const auto &Blocks) {
    State Now;
    for (const Slot &Each : slotsOf(Api, Calls)) {
      if (Each.V->Is != Kind::Block || Each.IsQueue ||
          !Blocks.contains(Each.V->Id))
        continue;
      const uint64_t At = Blocks.at(Each.V->Id),
                     Count = countOf(*Each.V, Api[Each.Element]);
      if (Runner.isAlive(Term::word(At)).isTrue())
        Now.Blocks[Each.V->Id] = Memory.take(
            At,
            {.Is = Type::Kind::Array, .Element = Each.Element, .Count = Count},
            Count * strideOf(Api[Each.Element]));
    }
    for (auto [Index, G] : llvm::enumerate(Api.Globals))
      if (const llvm::GlobalValue *Named = S.Code->getNamedValue(G.Symbol);
          Named && G.Is == Global::Kind::Variable)
        Now.Globals[Index] = Memory.take(Runner.addressOf(*Named).value(),
                                         Api[G.Type], Api[G.Type].Size);
    if (!Returned && Step == 0)
      AtStart = Now;
    (Returned ? After : Before) = std::move(Now);
    if (Returned)
      Results.push_back(Memory.take(
          Returned, Api[Api.Callables[Calls.Steps[Step].Callee].Result], 0));
  };
  Given.perform(Runner, Calls.Steps.back().Callee);
  const sym::Trace &Log = Runner.trace();
  std::optional<ProductSet> On = Scope;
  for (Term Needed : {Runner.isRunning(), Log.IsSafe, Log.IsExact})
    On = On ? Products.setOf(Needed, *On) : On;
  if (Results.size() < Calls.Steps.size() || !On ||
      After.Blocks.size() != Before.Blocks.size())
    return std::nullopt;

  Behaviour Case{{Calls}, Stands.Space.describablePart(*On)};
  Outcome &Expected = Case.Seen.Observed;
  Expected.Inputs = Sample.Observed.Inputs;
  for (const Snapshot &Result : Results)
    Expected.Steps.push_back({Memory.valueOf(Result, nullptr, Products, Case)});
  StepOutcome &Changes = Expected.Steps.back();
  for (const auto &[Id, Now] : After.Blocks) {
    if (!AtStart.Blocks.contains(Id) || AtStart.Blocks[Id].Words != Now.Words)
      Expected.Written.insert(Id);
    if (Value V = Memory.valueOf(Now, &Before.Blocks[Id], Products, Case);
        V.Is != Kind::Unknown)
      Changes.Blocks[Id] = std::move(V);
  }
  for (const auto &[Index, Now] : After.Globals) {
    if (AtStart.Globals[Index].Words != Now.Words ||
        Api[Api.Globals[Index].Type].Size > MostBytes)
      Expected.Disturbed.insert(Index);
    if (!Case.On.implies(Stands.Globals[Index]))
      continue;
    if (Value V = Memory.valueOf(Now, &Before.Globals[Index], Products, Case);
        V.Is != Kind::Unknown)
      Changes.Globals[Index] = std::move(V);
  }

  Generalized All;
  for (const auto &[Marker, Hits] :
       hitsByMarker(Log, S.NumMarkers, [](uint32_t) { return true; })) {
    for (const sym::Event &Hit : Hits) {
      const std::optional<ProductSet> Where = Products.setOf(Hit.When, Case.On);
      if (!Where)
        return std::nullopt;
      All.Markers[Marker] |= *Where;
    }
  }
  if (Case.On.isFalse())
    return std::nullopt;
  All.Cases.push_back(std::move(Case));
  return All;
}

} // namespace gbt::family
