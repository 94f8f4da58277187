// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Grammar.h"
#include "../Search/Catalog.h"
#include "../Slots.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

namespace gbt {

using Kind = Value::Kind;

/// No other block has this number until the test is repaired.
constexpr BlockId StateBlock = NoIndex - 1;

bool isOnlyRead(const llvm::Value &Pointer) {
  return llvm::all_of(Pointer.uses(), [](const llvm::Use &U) {
    const llvm::User *By = U.getUser();
    if (llvm::isa<llvm::GEPOperator>(By))
      return isOnlyRead(*By);
    return llvm::isa<llvm::LoadInst>(By) ||
           (llvm::isa<llvm::MemTransferInst>(By) && U.getOperandNo() == 1);
  });
}

Grammar::Grammar(const Subject &S, const llvm::BitVector *Absent)
    : Api(S.Api), Made(*S.Sequences), Settable(Api.Globals.size()),
      Exported(Settable), Inputs(Settable) {
  auto DropAbsent = [&](std::vector<CallableIndex> &Calls) {
    std::erase_if(Calls,
                  [&](CallableIndex C) { return Absent && Absent->test(C); });
  };
  for (Reactor &R : Made.Reactors) {
    DropAbsent(R.Starts);
    DropAbsent(R.Steps);
  }
  DropAbsent(Made.Postamble);
  Remembers = llvm::any_of(S.Code->globals(), [](const auto &V) {
    return V.getName().starts_with(GhostPrefix) && !V.isConstant();
  });
  for (auto [Index, G] : llvm::enumerate(Api.Globals)) {
    const llvm::GlobalVariable *V = S.Code->getNamedGlobal(G.Symbol);
    Inputs[Index] = llvm::is_contained(Made.Inputs, G.Symbol);
    Exported[Index] = !V || !V->hasLocalLinkage();
    Settable[Index] =
        !Inputs[Index] && (G.Is != Global::Kind::Variable || G.IsUndefined ||
                           (V && (Exported[Index] || G.IsVolatile) &&
                            isOnlyRead(*V) && !Api[G.Type].isIndirect()));
  }
}

bool Grammar::isStart(CallableIndex C) const {
  return llvm::any_of(Made.Reactors, [&](const Reactor &R) {
    return llvm::is_contained(R.Starts, C);
  });
}

/// Other calls may only make arguments, or use what is no state.
bool Grammar::admitsHelper(const Test &T, size_t Index) const {
  const Callable &C = Api.Callables[T.Steps[Index].Callee];
  const TypeIndex State = Made.Reactors.front().State;
  auto IsState = [&](TypeIndex Of) {
    return State != NoIndex && (Api.offsetOf(objectOf(Api, Of), State) ||
                                Api.offsetOf(State, objectOf(Api, Of)));
  };
  if (Made.Reactors.size() == 1 &&
      llvm::any_of(C.Parameters, [&](const Member &P) {
        return IsState(P.Type) && !Api[P.Type].IsElementConst;
      }))
    return false;
  const bool MakesObject = isObject(Api[objectOf(Api, C.Result)]);
  return Made.IsOfClasses ? MakesObject || C.Is != Callable::Kind::Function
                          : MakesObject && !IsState(C.Result);
}

/// One start comes first, and each step takes its state.
bool Grammar::bindState(Test &T) const {
  const Reactor &R = Made.Reactors.front();
  auto IsEntry = [&](const Step &S) { return Api.Callables[S.Callee].IsEntry; };
  const size_t First = llvm::find_if(T.Steps, IsEntry) - T.Steps.begin();
  if (First == T.Steps.size())
    return false;
  if (!R.Starts.empty() && !isStart(T.Steps[First].Callee))
    insertStep(Api, T, First, {R.Starts.front()});
  for (size_t Index = T.Steps.size(); --Index > First;)
    if (IsEntry(T.Steps[Index]) &&
        !llvm::is_contained(R.Steps, T.Steps[Index].Callee))
      eraseStep(Api, T, Index);

  std::optional<Value> Holder;
  for (auto [Index, Call] : llvm::enumerate(T.Steps)) {
    const Callable &C = Api.Callables[Call.Callee];
    Call.Arguments.resize(C.Parameters.size());
    if (!C.IsEntry || R.State == NoIndex)
      continue;
    if (C.State == NoIndex) {
      if (Index == First && !R.Starts.empty())
        Holder = {Kind::Result, uint32_t(Index)};
    } else if (Holder) {
      Call.Arguments[C.State] = *Holder;
    } else {
      Call.Arguments[C.State] = {Kind::Block, StateBlock};
      const bool IsCell =
          Api[Api[C.Parameters[C.State].Type].Element].isIndirect();
      Holder = {IsCell ? Kind::Output : Kind::Alias, StateBlock};
    }
  }
  return true;
}

/// With one class, each object that a member is called on is of that class.
bool Grammar::keepsToInterface(Test &T) const {
  return Made.Reactors.size() > 1 || llvm::all_of(T.Steps, [&](const Step &S) {
           const Callable &C = Api.Callables[S.Callee];
           if (!C.IsEntry || C.State == NoIndex)
             return true;
           const Value &Object = S.Arguments[C.State];
           return Object.Is == Kind::Result &&
                  Api.offsetOf(
                      Made.Reactors.front().State,
                      objectOf(
                          Api,
                          Api.Callables[T.Steps[Object.Id].Callee].Result));
         });
}

bool Grammar::conform(Test &T) const {
  std::erase_if(T.Globals,
                [&](const auto &Set) { return !Settable[Set.first]; });
  for (size_t Index = T.Steps.size(); Index-- > 0;)
    if (!Api.Callables[T.Steps[Index].Callee].IsEntry &&
        !admitsHelper(T, Index))
      eraseStep(Api, T, Index);
  if ((!Made.IsOfClasses && !bindState(T)) || !repair(Api, T))
    return false;
  const size_t NumSteps = llvm::count_if(
      T.Steps, [&](const Step &S) { return Api.Callables[S.Callee].IsEntry; });
  return NumSteps <= Made.Depth + !Made.Reactors.front().Starts.empty() &&
         Api.Callables[T.Steps.back().Callee].IsEntry &&
         (!Made.IsOfClasses ||
          (keepsToInterface(T) &&
           (!Remembers || Made.Reactors.size() > 1 || hasOneObject(T))));
}

std::optional<Value> Grammar::holderIn(const Test &T, const Reactor &Of) const {
  if (Of.State == NoIndex)
    return Value();
  for (auto [Index, Call] : llvm::enumerate(T.Steps)) {
    const Callable &C = Api.Callables[Call.Callee];
    if (Made.IsOfClasses ? !llvm::is_contained(Of.Starts, Call.Callee)
                         : !C.IsEntry)
      continue;
    if (C.State == NoIndex && llvm::is_contained(Of.Starts, Call.Callee))
      return Value{Kind::Result, uint32_t(Index)};
    if (C.State != NoIndex)
      return Value{Api[Api[C.Parameters[C.State].Type].Element].isIndirect()
                       ? Kind::Output
                       : Kind::Alias,
                   Call.Arguments[C.State].Id};
  }
  return std::nullopt;
}

const Value *Grammar::stateIn(const Test &T) const {
  for (const Step &Call : T.Steps)
    if (const Callable &C = Api.Callables[Call.Callee];
        C.IsEntry && C.State != NoIndex)
      return Call.Arguments[C.State].Is == Kind::Block
                 ? Call.Arguments[C.State].Parts.data()
                 : nullptr;
  return nullptr;
}

bool Grammar::hasOneObject(const Test &T) const {
  const Reactor &R = Made.Reactors.front();
  return !Made.IsOfClasses ||
         llvm::count_if(T.Steps, [&](const Step &S) {
           const Type &Result = Api[Api.Callables[S.Callee].Result];
           return !Result.isIndirect() && Api.isSame(Result.Canonical, R.State);
         }) == 1;
}

bool Grammar::close(Test &T, ArrayRef<CallableIndex> Calls) const {
  const std::optional<Value> Holder = holderIn(T, Made.Reactors.front());
  if (!Holder || Calls.empty())
    return false;
  for (CallableIndex Index : Calls) {
    const Callable &C = Api.Callables[Index];
    T.Steps.push_back({Index, std::vector<Value>(C.Parameters.size())});
    ++T.NumClosingSteps;
    if (C.State != NoIndex)
      T.Steps.back().Arguments[C.State] = *Holder;
  }
  return repair(Api, T);
}

void Grammar::keepOutputs(const Test &T, Outcome &Seen) const {
  const std::optional<Value> Holder = holderIn(T, Made.Reactors.front());
  for (auto [Index, Step] : llvm::enumerate(Seen.Steps)) {
    const bool IsLast = Index + 1 + T.NumClosingSteps == T.Steps.size();
    std::erase_if(Step.Globals, [&](const auto &Changed) {
      return Inputs[Changed.first] || (!IsLast && !Exported[Changed.first]);
    });
    if (IsLast || !Holder || Holder->Is == Kind::Zero)
      continue;
    if (Holder->Is != Kind::Result)
      Step.Blocks.erase(Holder->Id);
    else if (Holder->Id == Index && Step.Result.Is == Kind::Aggregate)
      Step.Result = {Kind::Unknown};
  }
}

StepOutcome Grammar::comparable(const Test &T, size_t Index,
                                StepOutcome Seen) const {
  const Callable &C = Api.Callables[T.Steps[Index].Callee];
  if (C.Reference == NoIndex)
    return {{Kind::Unknown}};
  if (C.State != NoIndex &&
      T.Steps[Index].Arguments[C.State].Is != Kind::Result)
    Seen.Blocks.erase(T.Steps[Index].Arguments[C.State].Id);
  if (isStart(T.Steps[Index].Callee) && C.State == NoIndex &&
      Made.Reactors.front().State != NoIndex)
    Seen.Result = {Kind::Unknown};
  // Each version may point into its own state.
  if (Api[C.Result].isIndirect() && Seen.Result.Is != Kind::Zero &&
      Seen.Result.Bytes.empty())
    Seen.Result = {Kind::NonNull};
  std::erase_if(Seen.Globals, [&](const auto &Changed) {
    const Global &G = Api.Globals[Changed.first];
    return Inputs[Changed.first] ||
           !(G.IsUndefined || G.Is == Global::Kind::Register ||
             llvm::is_contained(Made.Outputs, Changed.first));
  });
  return Seen;
}

static bool endAlike(const Outcome &A, const Outcome &B) {
  return A.Ended == B.Ended && A.Exception == B.Exception &&
         A.Status == B.Status && A.Steps.size() == B.Steps.size();
}

std::optional<size_t> Grammar::firstDifference(const Test &T,
                                               const Outcome &Own,
                                               const Outcome &Model) const {
  const size_t Count = std::min(Own.Steps.size(), Model.Steps.size());
  for (size_t Index = 0; Index < Count; ++Index)
    if (comparable(T, Index, Own.Steps[Index]) !=
        comparable(T, Index, Model.Steps[Index]))
      return Index;
  return endAlike(Own, Model) || !Count ? std::nullopt
                                        : std::optional(Count - 1);
}

bool Grammar::differsInStep(const Step &Call, const Outcome &Own,
                            const Outcome &Model) const {
  if (Own.Steps.empty() || !endAlike(Own, Model))
    return !Own.Steps.empty();
  const Test T{.Steps = {Call}};
  StepOutcome Agreed = comparable(T, 0, Own.Steps.front());
  // The variables already have the values that the model should give them.
  Agreed.Globals.clear();
  return Agreed != comparable(T, 0, Model.Steps.front());
}

void Grammar::expectAsModel(const Test &T, Outcome &Own,
                            const Outcome &Model) const {
  // Where only the implementation has changed a variable, it is to stay as the
  // model last had it.
  std::map<GlobalIndex, Value> Latest;
  const StepOutcome Actual =
      comparable(T, Own.Steps.size() - 1, Own.Steps.back());
  Own.Steps.clear();
  for (auto [Index, Step] : llvm::enumerate(Model.Steps))
    for (const auto &[G, V] :
         Own.Steps.emplace_back(comparable(T, Index, Step)).Globals)
      Latest[G] = V;
  for (GlobalIndex G : llvm::make_first_range(Actual.Globals))
    if (Api[Api.Globals[G].Type].isScalar())
      Own.Steps.back().Globals.try_emplace(G, Latest[G]);
  Own.Ended = Model.Ended;
  Own.Exception = Model.Exception;
  Own.Status = Model.Status;
}

} // namespace gbt
