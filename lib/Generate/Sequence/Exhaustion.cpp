// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Exhaustion.h"
#include "../Slots.h"
#include "../Workbench.h"
#include "gbt/Symbolic/States.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include <cstring>

namespace gbt {

using Kind = Value::Kind;
using sym::Supply;

/// So many bytes a buffer has. Reading further gives anything, and writing
/// further stands in the way of a proof.
constexpr uint64_t BufferSize = 512;
constexpr Effort UnitEffort = 200, ContradictionEffort = 500;

/// Why one object and the calls of its class do not stand for all; or empty.
static std::string whyNoSystem(const Workbench &Bench) {
  const Interface &Api = Bench.S.Api;
  const Protocol &Made = Bench.Menu.Sequences->protocol();
  if (!Bench.S.Unfaithful.empty() || !Made.IsOfClasses)
    return Bench.S.Unfaithful;
  const Reactor &Of = Made.Reactors.front();
  if (Made.Reactors.size() > 1 || Of.Starts.empty())
    return "objects that other classes make or change";
  if (!Made.Bypass.empty())
    return "'" + Made.Bypass +
           "' lets a program change an object as no test does";
  for (const Callable &C : Api.Callables) {
    if (C.Thunk == NoIndex || C.IsReference)
      continue;
    if (Api.offsetOf(Of.State, objectOf(Api, C.Result)) &&
        (C.Is != Callable::Kind::Constructor ||
         !Api.isSame(C.Result, Of.State)))
      return "'" + C.Name + "' gives an object of the class";
    for (auto [Position, P] : llvm::enumerate(C.Parameters))
      if (C.IsEntry && Position != C.State && Api[P.Type].isIndirect() &&
          !Api[P.Type].IsElementConst &&
          Api.offsetOf(Api[P.Type].Element, Of.State))
        return "'" + C.Name + "' may change another object of the class";
  }
  return "";
}

namespace {

/// Puts the system of a workbench to the engine, and its answers to a
/// prospector.
class Translator final : public sym::Inquiry {
public:
  Translator(const Workbench &Bench, Prospector &For,
             llvm::function_ref<void(const Refuted &)> Tell);

  sym::Exploration explore(sym::Meter &Work) {
    return exploreStates(*S.Code, S.NumMarkers, Whole, Around, *this, Work);
  }

  bool wantsMarker(uint32_t Marker) const override {
    return For.wantsMarker(Marker);
  }
  void propose(uint32_t, ArrayRef<sym::Performed> Calls) override;
  void refute(ArrayRef<uint32_t> Markers, const sym::Scope &Within) override;

  sym::Surroundings Around;
  /// On other questions than the engine's own.
  Effort Spent = 0;

private:
  Supply supplyOf(const Callable &C, size_t Position);
  sym::Action actionOf(CallableIndex Index);
  void findSurroundings();
  Value valueOf(TypeIndex Index, StringRef Bytes) const;
  Value elementsOf(Kind Is, TypeIndex Element, StringRef Bytes) const;
  std::set<std::string> premisesOf(const sym::Scope &Within) const;

  const Workbench &Bench;
  const Subject &S;
  const Interface &Api;
  const Reactor &Of;
  const bool IsOfClass;
  Prospector &For;
  llvm::function_ref<void(const Refuted &)> Tell;
  sym::System Whole;
  /// Parallel to its starts and then its steps; NoIndex for those that end a
  /// test.
  std::vector<CallableIndex> Callees;
  llvm::DenseMap<const llvm::Function *, const Stub *> Stubs;
  std::set<uint32_t> Switches;
  bool KeepsApart = false;
};

} // namespace

Supply Translator::supplyOf(const Callable &C, size_t Position) {
  const Type &T = Api[C.Parameters[Position].Type];
  if (Position == C.State)
    return Api[T.Element].isIndirect()
               ? Supply{Supply::Kind::Home}
               : Supply{Supply::Kind::State,
                        *Api.offsetOf(T.Element, Of.State)};
  if (!T.isIndirect())
    return {Supply::Kind::Bytes, T.Size};
  // Two pointers of one type may well be meant to point into one object.
  const Type &Element = Api[T.Element];
  const bool IsAlone =
      llvm::count_if(C.Parameters,
                     [&](const Member &P) {
                       return Api[P.Type].isIndirect() &&
                              Api.isSame(Api[P.Type].Element, T.Element);
                     }) == 1 &&
      (Of.State == NoIndex || !Api.offsetOf(T.Element, Of.State));
  if (!IsAlone || !(Element.isScalar() || Element.Is == Type::Kind::Struct ||
                    Element.Is == Type::Kind::Union))
    return {Supply::Kind::Bytes, T.Size};
  KeepsApart = true;
  if (T.Is == Type::Kind::Reference)
    return {Supply::Kind::Object, Element.Size};
  return {Supply::Kind::OptionalObject,
          Element.isScalar() ? BufferSize : Element.Size};
}

sym::Action Translator::actionOf(CallableIndex Index) {
  const Callable &C = Api.Callables[Callees.emplace_back(Index)];
  sym::Action Made{S.Code->getFunction(Api.Thunks[C.Thunk])};
  for (size_t Position = 0; Position < C.Parameters.size(); ++Position)
    Made.Arguments.push_back(supplyOf(C, Position));
  Made.ResultSize = Api[C.Result].Size;
  return Made;
}

void Translator::findSurroundings() {
  for (const llvm::GlobalVariable &V : S.Code->globals())
    // Other objects of a class share its variables.
    if (!V.isConstant() && !V.getName().starts_with(GhostPrefix) &&
        (IsOfClass || (!V.hasLocalLinkage() && isOnlyRead(V))))
      Whole.Unsteady.insert(&V);
  for (const Stub &Each : Api.Stubs) {
    const llvm::Function *F = S.Code->getFunction(Each.Symbol);
    if (!F || Each.Queues.size() != !F->getReturnType()->isVoidTy() ||
        (!Each.Queues.empty() &&
         !isPacked(Api[Api.Globals[Each.Queues.front()].Type])))
      continue;
    Stubs[F] = &Each;
    if (Each.Is == Stub::Kind::Undefined || Each.Is == Stub::Kind::System)
      Whole.Harmless.insert(F);
  }
  for (StringRef Name :
       {"printf", "fprintf", "puts", "fputs", "putchar", "fputc", "fflush"})
    if (const llvm::Function *F = S.Code->getFunction(Name);
        F && F->isDeclaration())
      Around.Inputs.insert(F);
  Whole.HasExceptions = S.Includes.HasExceptions;
  Whole.Switch = [this](uint32_t Number) {
    Switches.insert(Number);
    return Bench.Menu.Switches[Number];
  };
}

Translator::Translator(const Workbench &Bench, Prospector &For,
                       llvm::function_ref<void(const Refuted &)> Tell)
    : Around(surroundingsOf(Bench.S)), Bench(Bench), S(Bench.S), Api(S.Api),
      Of(Bench.Menu.Sequences->reactors().front()),
      IsOfClass(S.Sequences->IsOfClasses), For(For), Tell(Tell) {
  findSurroundings();
  for (CallableIndex Index : Of.Starts) {
    const Callable &C = Api.Callables[Index];
    sym::Action &Start = Whole.Starts.emplace_back(actionOf(Index));
    Start.ReturnsHome = Of.State != NoIndex && C.State == NoIndex;
    Whole.IsIndirect =
        Start.ReturnsHome ? Api[C.Result].isIndirect()
                          : C.State != NoIndex && Start.Arguments[C.State].Is ==
                                                      Supply::Kind::Home;
  }
  for (CallableIndex Index : Of.Steps)
    Whole.Steps.push_back(actionOf(Index));
  // Tests end with these calls, though no search makes them.
  const ArrayRef<CallableIndex> Closing =
      Bench.Menu.Sequences->protocol().Postamble;
  for (const CallableIndex &Index : Closing) {
    if (llvm::is_contained(Of.Steps, Index))
      continue;
    Whole.Steps.emplace_back(actionOf(Index)).IsLast =
        &Index == &Closing.back() && !IsOfClass;
    Callees.back() = NoIndex;
  }
  if (Of.State == NoIndex)
    return;
  Whole.Home = Whole.IsIndirect ? sizeof(void *) : Api[Of.State].Size;
  if (const ThunkIndex Destroy = Api[Of.State].Destroy;
      IsOfClass && Destroy != NoIndex) {
    Callees.push_back(NoIndex);
    Whole.Steps.push_back({.Thunk = S.Code->getFunction(Api.Thunks[Destroy]),
                           .Arguments = {{Supply::Kind::Itself}},
                           .IsLast = true});
  }
}

Value Translator::elementsOf(Kind Is, TypeIndex Index, StringRef Bytes) const {
  const Type &Element = Api[Index];
  const uint64_t Stride = strideOf(Element);
  Value V{Is};
  if (isPacked(Element))
    V.Bytes = Bytes.take_front(
        llvm::alignTo(std::max<size_t>(Bytes.rtrim('\0').size(), 1), Stride));
  for (; !isPacked(Element) && Bytes.size() >= Stride;
       Bytes = Bytes.drop_front(Stride))
    V.Parts.push_back(valueOf(Index, Bytes.take_front(Stride)));
  return V;
}

/// What is neither a number nor made of those is left zero.
Value Translator::valueOf(TypeIndex Index, StringRef Bytes) const {
  const Type &T = Api[Index];
  auto BitsAt = [&](uint64_t Offset, unsigned Width) {
    __uint128_t Bits = 0;
    const StringRef Rest = Bytes.substr(Offset / 8, sizeof(Bits));
    std::memcpy(&Bits, Rest.data(), Rest.size());
    return Value{Kind::Scalar, 0, uint64_t(Bits >> Offset % 8) & maskOf(Width)};
  };
  if (T.isScalar())
    return BitsAt(0, 8 * T.Size);
  if (T.Is == Type::Kind::Array)
    return elementsOf(Kind::Aggregate, T.Element, Bytes.take_front(T.Size));
  Value V{Kind::Aggregate};
  ArrayRef<Member> Fields = T.Fields;
  if (T.Is == Type::Kind::Union && !Fields.empty()) {
    V.Id = llvm::max_element(Fields,
                             [&](const Member &A, const Member &B) {
                               return Api[A.Type].Size < Api[B.Type].Size;
                             }) -
           Fields.begin();
    Fields = Fields.slice(V.Id, 1);
  }
  for (const Member &Field : Fields)
    V.Parts.push_back(
        Field.BitWidth
            ? BitsAt(Field.BitOffset, Field.BitWidth)
            : valueOf(Field.Type, Bytes.substr(Field.BitOffset / 8)));
  return Fields.empty() ? Value() : V;
}

void Translator::propose(uint32_t, ArrayRef<sym::Performed> Calls) {
  Test T;
  BlockId LastId = 0;
  for (const sym::Performed &Each : Calls) {
    if (Callees[Each.Action] == NoIndex)
      break;
    const Callable &C = Api.Callables[Callees[Each.Action]];
    Step &Call = T.Steps.emplace_back(Step{Callees[Each.Action]});
    for (auto [Position, Bytes] : llvm::enumerate(Each.Arguments)) {
      const TypeIndex Index = C.Parameters[Position].Type;
      Value &V = Call.Arguments.emplace_back();
      if (Position == C.State) {
        V = {Kind::Result, 0};
      } else if (!Api[Index].isIndirect()) {
        V = valueOf(Index, Bytes);
      } else if (Bytes.find_first_not_of('\0') != std::string::npos ||
                 (!Bytes.empty() &&
                  supplyOf(C, Position).Is != Supply::Kind::Bytes)) {
        // Of a pointer that may point anywhere, the bytes tell nothing.
        V = elementsOf(Kind::Block, Api[Index].Element,
                       supplyOf(C, Position).Is == Supply::Kind::Bytes
                           ? StringRef()
                           : StringRef(Bytes));
        V.Id = ++LastId;
      }
    }
    for (auto [Callee, Bits] : Each.Results) {
      const Stub *From = Stubs.lookup(Callee);
      if (!From || From->Queues.empty())
        continue;
      const Type &Element = Api[Api.Globals[From->Queues.front()].Type];
      Value &Values =
          T.Globals
              .try_emplace(From->Queues.front(), Value{Kind::Block, ++LastId})
              .first->second;
      const size_t Count = countOf(Values, Element);
      resize(Values, Element, Count + 1);
      setElement(Values, Element, Count, Bits);
    }
  }
  if (!T.Steps.empty() && Bench.Menu.conform(T))
    For.attempt(std::move(T));
}

std::set<std::string> Translator::premisesOf(const sym::Scope &Within) const {
  std::set<std::string> Premises;
  const std::vector<std::string> &Flags = Bench.Options.Input.Assumptions;
  Premises.insert(Flags.begin(), Flags.end());
  if (llvm::any_of(Api.Stubs, [](const Stub &Each) {
        return Each.Is == Stub::Kind::Assume;
      }))
    Premises.insert("what the harness assumes");
  for (const llvm::Function *F : Within.HarmlessCalled)
    Premises.insert("that '" + Stubs.lookup(F)->Name + "' changes no variable");
  if (KeepsApart)
    Premises.insert("that no argument overlaps another, or the state");
  Premises.insert(IsOfClass ? "that only its public members change an object"
                  : Of.State == NoIndex || Whole.IsIndirect ||
                          (!Whole.Starts.empty() && Whole.Starts[0].ReturnsHome)
                      ? "that only these calls change the state"
                      : "that the state starts as zero, and only these calls "
                        "change it");
  return Premises;
}

void Translator::refute(ArrayRef<uint32_t> Markers, const sym::Scope &Within) {
  const CodeMap &Map = Bench.Map;
  llvm::BitVector Unexplored(S.Model.Functions.size());
  bool AreClausesExplored = true;
  for (const llvm::Function *F : Within.Unexplored) {
    const uint32_t InModel = Map.modelFunction(F->getName());
    if (InModel != NoIndex)
      Unexplored.set(InModel);
    AreClausesExplored &= !F->getName().contains("__gbt_thunk");
  }
  Refuted Found{.Switches = Switches, .Premises = premisesOf(Within)};
  std::map<uint32_t, llvm::BitVector> ByFunction;
  for (uint32_t Marker : Markers) {
    if (Marker >= S.Model.NumProbes) {
      // These lie in the user's own code.
      const bool IsInCode = llvm::any_of(S.Routes, [&](const Route &R) {
        return Marker - R.First < R.NumStops &&
               (R.Kind.empty() || R.Kind == "def-use");
      });
      if (AreClausesExplored && (!IsInCode || Unexplored.none()))
        Found.Impossible.push_back(Marker);
    } else if (const uint32_t Owner = Map.ownerOf(Marker);
               !Unexplored[Owner] &&
               S.Model.Functions[Owner].Instances.empty()) {
      Found.Impossible.push_back(Marker);
      ByFunction.try_emplace(Owner, S.NumMarkers).first->second.set(Marker);
    }
  }
  for (auto &[Function, Asked] : ByFunction) {
    if (Map.codeOf(Function).size() != 1)
      continue;
    const Refutation Alone =
        gbt::refute(S, *Map.codeOf(Function).front(),
                    /*IsProgram=*/false, Asked, UnitEffort);
    Spent += Alone.Spent;
    if (!Alone.WasShortOfEffort)
      llvm::append_range(Found.UnitAllows,
                         Asked.reset(Alone.Impossible).set_bits());
  }
  if (!Found.Impossible.empty())
    Tell(Found);
}

ExhaustionReport exhaust(const Workbench &Bench, Effort Budget, Prospector &For,
                         llvm::function_ref<void(const Refuted &)> Tell) {
  if (std::string Why = whyNoSystem(Bench); !Why.empty())
    return {0, false, std::move(Why)};
  Translator Question(Bench, For, Tell);
  sym::Meter Work(Budget * sym::Millisecond);
  sym::Exploration Done = Question.explore(Work);
  for (CallableIndex Step : Bench.Menu.Sequences->reactors().front().Steps)
    for (GlobalIndex G : Bench.Map.around(Step).Globals)
      if (const Global &Own = Bench.S.Api.Globals[G];
          Done.Obstacle.empty() && Own.Is == Global::Kind::Variable &&
          Bench.Menu.maySet(G))
        Done.Obstacle = "tests set '" + Own.Name +
                        "' only once; if it changes between steps, see --input";
  return {Question.Spent + Work.spent() / sym::Millisecond,
          Done.WasShortOfEffort, std::move(Done.Obstacle)};
}

std::string findContradiction(const Workbench &Bench) {
  struct AnyStep final : Prospector {
    uint32_t Sought = 0;
    bool wantsMarker(uint32_t Marker) const override {
      return Marker == Sought;
    }
    bool wantsFault(FaultKind, const CodePlace &) const override {
      return false;
    }
    void attempt(Test) override {}
  } For;
  For.Sought = Bench.S.Sequences->StepMarker;
  const SubjectOptions &Input = Bench.Options.Input;
  std::vector<std::string> Flags;
  for (const std::string &Flag : llvm::concat<const std::string>(
           Input.Assumptions, Input.Sequences.Restrictions))
    Flags.push_back("'" + Flag + "'");
  if (Flags.empty() || !whyNoSystem(Bench).empty())
    return "";

  bool IsImpossible = false;
  auto Note = [&](const Refuted &) { IsImpossible = true; };
  Translator Question(Bench, For, Note);
  Question.Around.Inputs.erase(Bench.S.Code->getFunction(RestrictFunction));
  sym::Meter Work(ContradictionEffort * sym::Millisecond);
  Question.explore(Work);
  return IsImpossible ? "the constraints are contradictory: from the start, no "
                        "step satisfies " +
                            llvm::join(Flags, " and ")
                      : "";
}

} // namespace gbt
