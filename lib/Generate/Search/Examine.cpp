// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Examine.h"
#include "../Native/Observer.h"
#include "Maker.h"
#include <cmath>

namespace gbt {

using Kind = Value::Kind;
using Ending = Outcome::Ending;

constexpr size_t MaxObservers = 3;

Test withoutClosingSteps(Test T) {
  T.Steps.resize(T.Steps.size() - std::exchange(T.NumClosingSteps, 0));
  return T;
}

static bool hasReturned(const Run &Seen) {
  return Seen.Status == RunStatus::Passed && Seen.Ended == Ending::Returned;
}

/// Returns nothing if \p Callee does not take \p Argument.
static std::optional<Test> withClosingStep(const Interface &Api, Test T,
                                           CallableIndex Callee,
                                           const Value &Argument) {
  T.Steps.push_back({Callee, {Argument}});
  ++T.NumClosingSteps;
  if (!repair(Api, T) || T.Steps.back().Arguments.front() != Argument)
    return std::nullopt;
  return T;
}

void Examiner::addReleases(Test &T) {
  if (!hasReturned(run(T)))
    return;
  for (size_t Left = Native.numLeftOver(); Left > 0;) {
    SmallVector<std::pair<Value, TypeIndex>> Owners;
    for (auto [Index, Call] : llvm::enumerate(T.Steps))
      if (const Type &Result = Api[Api.Callables[Call.Callee].Result];
          Result.Is == Type::Kind::Pointer && Native.ownsResult(Index))
        Owners.push_back({{Kind::Result, uint32_t(Index)}, Result.Element});
      else if (Result.Is == Type::Kind::Struct)
        Owners.push_back({{Kind::Result, uint32_t(Index)}, Result.Canonical});
    for (const Slot &S : slotsOf(Api, T)) {
      if (S.V->Is != Kind::Block || S.Depth || S.IsQueue)
        continue;
      if (const Type &Held = Api[S.Element]; isObject(Held))
        Owners.push_back({{Kind::Alias, S.V->Id}, S.Element});
      else if (Held.Is == Type::Kind::Pointer && Native.ownsOutput(S.V->Id))
        Owners.push_back({{Kind::Output, S.V->Id}, Held.Element});
    }

    // What frees the most goes first: a container, ahead of its elements.
    std::optional<Test> Best;
    for (const auto &[Owner, Of] : Owners) {
      auto Releasers = llvm::to_vector(Menu.usesOf(Of).Releasers);
      if (Menu.Free != NoIndex && Owner.Is != Kind::Alias)
        Releasers.push_back(Menu.Free);
      for (CallableIndex Releaser : Releasers) {
        std::optional<Test> Tried = withClosingStep(Api, T, Releaser, Owner);
        if (Left && Tried && hasReturned(run(*Tried)) &&
            Native.numLeftOver() < Left) {
          Left = Native.numLeftOver();
          Best = std::move(Tried);
        }
      }
    }
    if (!Best)
      return;
    T = std::move(*Best);
    run(T);
  }
}

static bool holdsPointer(const Interface &Api, TypeIndex Index) {
  const Type &Of = Api[Index];
  return Of.isIndirect() ||
         (Of.Is == Type::Kind::Array && holdsPointer(Api, Of.Element)) ||
         llvm::any_of(Of.Fields, [&](const Member &Field) {
           return holdsPointer(Api, Field.Type);
         });
}

/// Whether \p T itself has linked objects, or set a global's pointers. A fault
/// may then be due to a shape that the code never makes.
static bool isContrived(const Interface &Api, Test &T) {
  return llvm::any_of(slotsOf(Api, T),
                      [](const Slot &S) {
                        return S.Depth && S.Of->isIndirect() &&
                               S.V->Is != Kind::Zero &&
                               S.V->Is != Kind::Block &&
                               S.V->Is != Kind::Function;
                      }) ||
         llvm::any_of(T.Globals, [&](const auto &Set) {
           const Global &G = Api.Globals[Set.first];
           return G.Is == Global::Kind::Variable && holdsPointer(Api, G.Type);
         });
}

/// Whether an overrun of the block \p Overrun can be blamed on \p S.
static bool isTooSmall(const Interface &Api, const Slot &S, BlockId Overrun) {
  if (S.Element == NoIndex)
    return false;
  const Value &V = *S.V;
  const Type &Element = Api[S.Element];
  if (S.Length && S.Length->Is != Kind::Zero &&
      (V.Is != Kind::Block || S.Length->Is != Kind::Scalar ||
       S.Length->Bits > countOf(V, Element)))
    return true;
  if (S.Of->Is == Type::Kind::Array)
    return Element.IsText && V.Bytes.size() == S.Of->Count &&
           !llvm::is_contained(V.Bytes, 0);
  if (V.Is == Kind::Alias)
    return V.Id == Overrun && !isObject(Element);
  if (V.Is != Kind::Block || V.Id != Overrun)
    return false;
  // Nothing tells how large it has to be.
  return !S.Length && !S.Of->Count && S.Of->Is != Type::Kind::Reference &&
         !(Element.IsText && S.Of->IsElementConst);
}

bool Examiner::isFinding(Test &T, const Run &Faulted) const {
  using enum FaultKind;
  const FaultKind Is = Faulted.Stop.Kind;
  if (!llvm::is_contained({OutOfBounds, NullAccess, UseAfterFree, BadFree}, Is))
    return true;
  // What pointers a helper can be given, the tests of its callers show.
  auto FeedsHelper = [&](const Step &Call) {
    return Menu.IsHelper[Call.Callee] &&
           llvm::any_of(Api.Callables[Call.Callee].Parameters,
                        [&](auto &P) { return holdsPointer(Api, P.Type); });
  };
  if (isContrived(Api, T) ||
      llvm::any_of(ArrayRef(T.Steps).take_front(Faulted.NumSteps), FeedsHelper))
    return false;
  // A test cannot know what else refers to an object that it gives up.
  if (Is == UseAfterFree || Is == BadFree)
    return !Faulted.HasGivenUp;
  return llvm::none_of(slotsOf(Api, T), [&](const Slot &S) {
    return isTooSmall(Api, S, Faulted.Overrun);
  });
}

/// Whether \p T may get to a stub that writes bytes. That cannot know how many
/// the real function would write.
static bool mayLeaveGap(const Catalog &Menu, const Test &T) {
  const Interface &Api = Menu.Api;
  auto IsOfBytes = [&](GlobalIndex Queue) {
    const Type &Element = Api[Api.Globals[Queue].Type];
    return Element.Size == 1 && Element.Is != Type::Kind::Bool &&
           llvm::any_of(T.Steps, [&](const Step &Call) {
             return llvm::is_contained(Menu.Map.around(Call.Callee).Globals,
                                       Queue);
           });
  };
  return llvm::any_of(Api.Stubs, [&](const Stub &Each) {
    return Each.Is == Stub::Kind::Undefined &&
           llvm::any_of(Each.Queues, [&](GlobalIndex Queue) {
             return Api.Globals[Queue].Name != Each.Name + "_queue" &&
                    IsOfBytes(Queue);
           });
  });
}

Examined Examiner::runVaried(Test T, const Run **Last) {
  // A read of a value that was written in part is no suspect in any run.
  Outcome Zeroed;
  const std::vector<uint32_t> WithZeros =
      run(T, {.Zeroes = true, .Observed = &Zeroed}).Markers;
  Outcome Varied;
  const Run &First = run(T, {.Varies = true, .Observed = &Varied});
  const RunStatus Status = First.Status;
  const Fault Stop = First.Stop;
  const std::vector<SuspectRead> Suspects = First.Suspects;
  const std::vector<uint32_t> Markers = First.Markers;

  Examined Result{std::move(T)};
  const Run &Seen = run(Result.Calls, {.Observed = &Result.Observed});
  if (Last)
    *Last = &Seen;
  Result.Status = Seen.Status;
  Result.Stop = Seen.Stop;
  Result.Markers = Seen.Markers;
  llvm::sort(Result.Markers);

  // Up to a read of fresh memory, both runs have made the same reads.
  std::vector<SuspectRead> Unwritten;
  std::set_intersection(Suspects.begin(), Suspects.end(), Seen.Suspects.begin(),
                        Seen.Suspects.end(), std::back_inserter(Unwritten),
                        [](auto &A, auto &B) { return A.Ordinal < B.Ordinal; });
  if (!Unwritten.empty()) {
    Result.Stop = {FaultKind::UninitializedRead, Unwritten.front().Site};
    Result.IsFinding = Result.Stop.Site && !mayLeaveGap(Menu, Result.Calls);
    Result.Status = Result.IsFinding ? RunStatus::Faulted : RunStatus::Rejected;
    Result.Observed.Ended = Ending::Faulted;
  } else if (Status != Seen.Status || Stop != Seen.Stop ||
             Markers != Seen.Markers ||
             (Status == RunStatus::Passed &&
              (WithZeros != Markers || Zeroed.Ended != Varied.Ended)) ||
             Varied.Ended != Result.Observed.Ended ||
             Varied.Status != Result.Observed.Status) {
    Result.Status = RunStatus::Unsteady;
  } else if (Status == RunStatus::Faulted) {
    Result.IsFinding = isFinding(Result.Calls, Seen);
  } else if (Status == RunStatus::Passed &&
             Native.subject().Includes.IsLinked &&
             (Varied.LeavesMemory || Varied.Ended == Ending::Exited ||
              Varied.Ended == Ending::Aborted)) {
    Result.Status = RunStatus::Intercepts;
  }
  keepCommon(Result.Observed, Varied, Api, Result.Calls);
  if (Result.Status == RunStatus::Passed)
    keepCommon(Result.Observed, Zeroed, Api, Result.Calls);
  return Result;
}

std::optional<Test> Examiner::withReference(const Test &T) const {
  const CallableIndex Callee = T.Steps.back().Callee;
  const CallableIndex Reference = Api.Callables[Callee].Reference;
  if (Reference == NoIndex)
    return std::nullopt;
  // A version from another file has state of its own, which tests do not set.
  for (GlobalIndex G : llvm::make_first_range(T.Globals))
    if (Menu.Sequences
            ? Api.Globals[G].Is == Global::Kind::Variable &&
                  !Api.Globals[G].IsUndefined
            : !llvm::is_contained(Menu.Map.around(Reference).Globals, G))
      return std::nullopt;
  if (Menu.Sequences && !Menu.Sequences->hasOneObject(T))
    return std::nullopt;
  Test Swapped = T;
  Swapped.FailingAllocation = 0;
  for (Step &Call : Swapped.Steps)
    if (Api.Callables[Call.Callee].Reference != NoIndex)
      Call.Callee = Api.Callables[Call.Callee].Reference;
  return T.FailingAllocation ? std::nullopt : std::optional(Swapped);
}

/// Only what both know of the results counts, and only globals that both
/// change.
static bool differ(Outcome A, const Outcome &B) {
  if (A.Ended != B.Ended || A.Exception != B.Exception ||
      A.Status != B.Status || A.Steps.size() != B.Steps.size())
    return true;
  const StepOutcome &Mine = A.Steps.back(), &Theirs = B.Steps.back();
  return Mine.Result != Theirs.Result || Mine.Blocks != Theirs.Blocks ||
         llvm::any_of(Mine.Globals, [&](const auto &Changed) {
           auto Too = Theirs.Globals.find(Changed.first);
           return Too != Theirs.Globals.end() && Too->second != Changed.second;
         });
}

/// The step at which the outcomes part.
std::optional<size_t> Examiner::firstDifference(const Test &T,
                                                const Outcome &Mine,
                                                const Outcome &Theirs) const {
  if (Menu.Sequences)
    return Menu.Sequences->firstDifference(T, Mine, Theirs);
  return differ(Mine, Theirs) ? std::optional(T.Steps.size() - 1)
                              : std::nullopt;
}

bool Examiner::mayDiffer(const Test &T) {
  const std::optional<Test> Swapped = withReference(T);
  if (!Swapped)
    return false;
  Outcome Mine, Theirs;
  run(T, {.Observed = &Mine});
  run(*Swapped, {.Observed = &Theirs});
  return !Mine.Steps.empty() && Theirs.Ended != Ending::Faulted &&
         firstDifference(T, Mine, Theirs);
}

Examined Examiner::examine(Test T, const Run **Last) {
  if (std::optional<Test> Swapped = withReference(T)) {
    const Examined Theirs = runVaried(std::move(*Swapped), nullptr);
    Examined Mine = runVaried(T, Last);
    auto IsComparable = [&](const Examined &E) {
      return E.Status == RunStatus::Passed ||
             (Menu.Sequences && E.Status == RunStatus::Leaks);
    };
    const std::optional<size_t> Parting =
        IsComparable(Mine) && IsComparable(Theirs)
            ? firstDifference(T, Mine.Observed, Theirs.Observed)
            : std::nullopt;
    if (Parting && *Parting + 1 < T.Steps.size()) {
      T.Steps.resize(*Parting + 1);
      return examine(std::move(T), Last);
    }
    if (Parting) {
      Mine.Status = RunStatus::Faulted;
      Mine.Stop = {FaultKind::Difference,
                   Native.siteOf(Api.Callables[T.Steps.back().Callee].Symbol)};
      Mine.IsFinding = true;
      if (Menu.Sequences) {
        Menu.Sequences->expectAsModel(T, Mine.Observed, Theirs.Observed);
        return Mine;
      }
      Mine.Observed = Theirs.Observed;
      for (StepOutcome &Step : Mine.Observed.Steps)
        std::erase_if(Step.Globals, [&](const auto &Changed) {
          return !Mine.Observed.Disturbed.contains(Changed.first);
        });
      return Mine;
    }
  }
  addReleases(T);
  return runVaried(std::move(T), Last);
}

/// Returns whether there is one, and the test passes with it.
bool Examiner::addPostamble(Examined &Passing) {
  Test T = withoutClosingSteps(Passing.Calls);
  if (!Menu.Sequences || !Menu.Sequences->close(T, Menu.Sequences->postamble()))
    return false;
  addReleases(T);
  Examined Closed = runVaried(std::move(T), nullptr);
  if (Closed.Status != RunStatus::Passed)
    return false;
  Closed.Purpose = Passing.Purpose;
  Passing = std::move(Closed);
  return true;
}

void Examiner::addObservers(Examined &Passing) {
  if (Passing.Observed.Ended != Ending::Returned || addPostamble(Passing))
    return;
  const Test Plain = withoutClosingSteps(Passing.Calls);
  const auto LastIndex = uint32_t(Plain.Steps.size() - 1);
  const Callable &Callee = Api.Callables[Plain.Steps.back().Callee];
  Value Object{Kind::Result, LastIndex};
  TypeIndex Of = Api[Callee.Result].isIndirect() ? Api[Callee.Result].Element
                                                 : Callee.Result;
  for (auto [P, V] :
       llvm::zip_equal(llvm::reverse(Callee.Parameters),
                       llvm::reverse(Plain.Steps.back().Arguments))) {
    const Type &Taken = Api[P.Type];
    if (V.Is == Kind::Result && Taken.isIndirect() && !Taken.IsElementConst &&
        !Taken.IsMoved) {
      Object = V;
      Of = Api.Callables[Plain.Steps[V.Id].Callee].Result;
      Of = Api[Of].isIndirect() ? Api[Of].Element : Of;
    }
  }

  if (Passing.Observed.Steps[Object.Id].Result.Is == Kind::Zero)
    return;

  auto ResultOf = [&](const Test &T) -> std::optional<Value> {
    Outcome Observed;
    run(T, {.Observed = &Observed});
    if (Observed.Ended != Ending::Returned ||
        Observed.Steps.size() != T.Steps.size())
      return std::nullopt;
    return Observed.Steps.back().Result;
  };
  Test Observing = Plain;
  for (CallableIndex Observer : Menu.usesOf(Of).Observers) {
    std::optional<Test> After = withClosingStep(Api, Plain, Observer, Object);
    if (!After || Observing.NumClosingSteps == MaxObservers)
      continue;
    const std::optional<Value> Now = ResultOf(*After);
    if (!Now || Now->Is == Kind::Unknown)
      continue;
    // Of a new object, whatever is not zero is news.
    const Type &Told = Api[Api.Callables[Observer].Result];
    bool IsNews =
        Now->Is == Kind::Scalar
            ? Now->Bits && !(Told.Is == Type::Kind::Float &&
                             std::isnan(floatValue(Now->Bits, 8 * Told.Size)))
            : Now->Is != Kind::Zero;
    if (Object.Id != LastIndex) {
      After->Steps.erase(After->Steps.begin() + LastIndex);
      IsNews = ResultOf(*After) != Now;
    }
    if (IsNews)
      Observing = *withClosingStep(Api, Observing, Observer, Object);
  }
  if (!Observing.NumClosingSteps)
    return;
  addReleases(Observing);
  Examined Better = runVaried(std::move(Observing), nullptr);
  if (Better.Status == RunStatus::Passed &&
      Better.Observed.LeavesMemory <= Passing.Observed.LeavesMemory &&
      std::ranges::includes(Better.Markers, Passing.Markers))
    Passing = std::move(Better);
}

} // namespace gbt
