// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Prover.h"
#include "Messages.h"
#include "gbt/Coverage/Proofs.h"
#include "gbt/Support/Sorting.h"
#include "gbt/Support/SourceKind.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace gbt {

constexpr Effort FirstBudget = 60;
constexpr unsigned Growth = 6;

static auto fieldsOf(Prover::Answer &A) {
  return std::tie(A.Task, A.Impossible, A.ReliesOn, A.Assumes,
                  A.WasShortOfEffort, A.Obstacle, A.Spent);
}

/// Whether \p F is made from a template, of which there may be other instances.
static bool isInstance(const Workbench &Bench, const llvm::Function &F) {
  const uint32_t InModel = Bench.Map.modelFunction(F.getName());
  return InModel != NoIndex &&
         !Bench.S.Model.Functions[InModel].Instances.empty();
}

/// A constructor has code for a whole object (C1) and for a base (C2). They
/// differ if the class has a virtual base, and Clang emits only those in use.
static bool lacksVariant(const llvm::Function *F) {
  const std::string Symbol = F->getName().str();
  llvm::ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Symbol.c_str()) || !Parts.isCtorOrDtor() ||
      StringRef(llvm::demangle(Symbol)).contains("::~"))
    return false;
  for (size_t At = 1; At < Symbol.size(); ++At) {
    if (Symbol[At - 1] != 'C' || !StringRef("12").contains(Symbol[At]))
      continue;
    std::string Other = Symbol;
    Other[At] = Symbol[At] == '1' ? '2' : '1';
    if (const llvm::Function *Found = F->getParent()->getFunction(Other))
      return Found->isDeclaration();
  }
  return true;
}

/// Whether \p Thunk gives \p Callee copies of objects, where another caller
/// could give the originals.
static bool passesCopies(const llvm::Function &Thunk, StringRef Callee) {
  return llvm::any_of(
      llvm::instructions(Thunk), [&](const llvm::Instruction &I) {
        const auto *Call = llvm::dyn_cast<llvm::CallBase>(&I);
        const std::string Symbol =
            Call ? Call->getCalledOperand()->getName().str() : "";
        llvm::ItaniumPartialDemangler Parts;
        return Symbol != Callee && !Parts.partialDemangle(Symbol.c_str()) &&
               Parts.isCtorOrDtor();
      });
}

bool Prover::isRoot(CallableIndex Index) const {
  const Callable &C = Bench.S.Api.Callables[Index];
  return C.Thunk != NoIndex &&
         (C.IsEntry || !(Bench.areEntriesNamed() || Bench.Menu.IsProgram));
}

/// Whether each call of \p F comes from a root.
bool Prover::isClosed(
    const llvm::Function &F,
    llvm::SmallPtrSetImpl<const llvm::Function *> &Seen) const {
  if (!Seen.insert(&F).second ||
      llvm::is_contained(Bench.S.Api.Thunks, F.getName()))
    return true;
  for (auto [Index, C] : llvm::enumerate(Bench.S.Api.Callables))
    if (C.Symbol == F.getName() && isRoot(Index))
      return !isInstance(Bench, F) && !lacksVariant(&F);
  // Each file that includes a header has its own calls of what is static there.
  // What nothing calls is for a linker script or for assembly.
  const std::optional<SourceKind> Kind =
      sourceKind(placeOf(F.front().back()).File);
  const std::vector<const llvm::Function *> Callers = Bench.Map.callersOf(F);
  return F.hasLocalLinkage() && !isInstance(Bench, F) && Kind &&
         Kind != SourceKind::Other && !F.hasAddressTaken() &&
         !Callers.empty() && !F.getName().contains("D0Ev") &&
         !F.getName().contains("D1Ev") && !F.getName().contains("D2Ev") &&
         llvm::all_of(Callers, [&](const llvm::Function *Caller) {
           return isClosed(*Caller, Seen);
         });
}

std::string Prover::whyNoProof(uint32_t Function) const {
  if (!Bench.S.Unfaithful.empty())
    return Bench.S.Unfaithful;
  if (!Bench.S.Model.Functions[Function].Instances.empty())
    return "a template may have other instances";
  if (llvm::any_of(Bench.Map.codeOf(Function), lacksVariant))
    return "the constructor may do otherwise in another class hierarchy";
  return "";
}

Prover::Prover(const Workbench &Bench)
    : Bench(Bench), Functions(Bench.S.Model.Functions.size()),
      Possible(Bench.S.NumMarkers, true) {
  const Interface &Api = Bench.S.Api;
  auto AddTask = [&](Task T) {
    T.Budget = FirstBudget;
    T.Impossible.resize(Possible.size());
    Tasks.push_back(std::move(T));
    return Tasks.size() - 1;
  };
  // The functions that tests call with any arguments.
  llvm::BitVector IsFree(Functions.size());
  for (auto [Index, C] : llvm::enumerate(Api.Callables)) {
    if (!isRoot(Index))
      continue;
    const uint32_t Own = Bench.Map.modelFunction(C.Symbol);
    if (Own != NoIndex && !C.HasPrecondition && !Bench.Menu.IsProgram)
      IsFree.set(Own);
    // A thunk may call an overrider, and passes on only copies of objects.
    const llvm::Function *Start = Bench.S.Code->getFunction(C.Symbol);
    if (!Start || Start->isDeclaration() || C.HasPrecondition ||
        !Bench.S.Routes.empty())
      Start = Bench.S.Code->getFunction(Api.Thunks[C.Thunk]);
    const uint32_t Task = AddTask({Start, NoIndex, CallableIndex(Index)});
    if (Start->getName() != C.Symbol && passesCopies(*Start, C.Symbol)) {
      Tasks[Task].Budget = 0;
      Tasks[Task].Obstacle = "'" + C.Name + "' takes an object by value";
    }
    if (C.IsEntry)
      AllEntries.push_back(Task);
    for (unsigned Function : Bench.Map.around(Index).Functions.set_bits())
      Functions[Function].FromEntries.push_back(Task);
  }

  llvm::BitVector HasGoals(Functions.size());
  for (const Goal &G : Bench.Aims.all())
    HasGoals.set(G.Function);
  for (auto [Index, W] : llvm::enumerate(Functions)) {
    const ArrayRef<const llvm::Function *> Code = Bench.Map.codeOf(Index);
    if (!HasGoals[Index] || !whyNoProof(Index).empty()) {
      W = {};
      continue;
    }
    for (const llvm::Function *F : Code)
      W.Own.push_back(AddTask({F, uint32_t(Index)}));
    llvm::SmallPtrSet<const llvm::Function *, 8> Seen;
    W.IsClosed = !Bench.Menu.IsProgram && llvm::all_of(Code, [&](auto *F) {
      return isClosed(*F, Seen);
    });
    if (IsFree[Index] ||
        !(W.IsClosed || Bench.areEntriesNamed() || Bench.Menu.IsProgram))
      W.FromEntries.clear();
    // Any entry point might get there by way of unknown code.
    else if (!W.IsClosed && !W.FromEntries.empty())
      W.FromEntries.assign(AllEntries.begin(), AllEntries.end());
  }
}

ArrayRef<uint32_t> Prover::entryTasksOf(uint32_t Marker) const {
  if (isRouteMarker(Marker) && Bench.S.Unfaithful.empty())
    return AllEntries;
  return Functions[Bench.Map.ownerOf(Marker)].FromEntries;
}

ArrayRef<uint32_t> Prover::refuters(uint32_t Marker) const {
  const uint32_t Owner = Bench.Map.ownerOf(Marker);
  if (Owner == NoIndex)
    return {};
  auto Agree = [&](ArrayRef<uint32_t> Set) {
    return !Set.empty() && llvm::all_of(Set, [&](uint32_t Index) {
      return Tasks[Index].Impossible[Marker];
    });
  };
  if (!isRouteMarker(Marker) && Agree(Functions[Owner].Own))
    return Functions[Owner].Own;
  return Agree(entryTasksOf(Marker)) ? entryTasksOf(Marker)
                                     : ArrayRef<uint32_t>();
}

/// Returns whether more is refuted than was.
bool Prover::update() {
  const size_t Before = Possible.count();
  for (uint32_t Marker = 0; Marker < Possible.size(); ++Marker)
    Possible[Marker] = refuters(Marker).empty();
  return Possible.count() < Before;
}

void Prover::withdraw(uint32_t Marker) {
  for (uint32_t Index : refuters(Marker)) {
    Tasks[Index].Impossible.reset();
    Tasks[Index].Budget = 0;
    Tasks[Index].Obstacle = "a run contradicts the engine";
  }
  update();
}

Prover::Answer Prover::attempt(uint32_t Index,
                               const llvm::BitVector &Asked) const {
  const Task &T = Tasks[Index];
  const CodeMap &Map = Bench.Map;
  Refutation R =
      refute(Bench.S, *T.Start, Bench.Menu.IsProgram && T.Entry != NoIndex,
             Asked, T.Budget);
  Answer Result{Index,      {},     {}, R.Assumes, R.WasShortOfEffort,
                R.Obstacle, R.Spent};
  for (const llvm::Function *F : R.Followed)
    if (const uint32_t InModel = Map.modelFunction(F->getName());
        InModel != NoIndex)
      Result.ReliesOn.push_back(InModel);
  // Other code of the same function, as a constructor has, has its own task.
  llvm::BitVector Unexplored(Functions.size());
  for (const llvm::Function *F : R.Unexplored)
    if (const uint32_t InModel = Map.modelFunction(F->getName());
        InModel != NoIndex && (InModel != T.Function || F == T.Start))
      Unexplored.set(InModel);
  for (unsigned Marker : R.Impossible.set_bits())
    if (isRouteMarker(Marker) ? Unexplored.none()
                              : !Unexplored[Map.ownerOf(Marker)])
      Result.Impossible.push_back(Marker);
  return Result;
}

bool Prover::startJob(const llvm::BitVector &Wanted,
                      const llvm::BitVector &Reached, Effort Budget,
                      std::function<void(Effort, bool)> Done) {
  // By task, the markers to ask it about. Reports show all metrics, so these
  // are not only the wanted ones.
  llvm::BitVector HasWanted(Functions.size());
  for (unsigned Marker : Wanted.set_bits())
    HasWanted.set(Bench.Map.ownerOf(Marker));
  std::map<uint32_t, llvm::BitVector> Questions;
  for (unsigned Marker : Possible.set_bits()) {
    const uint32_t Owner = Bench.Map.ownerOf(Marker);
    if (Reached[Marker] || Owner == NoIndex || !HasWanted[Owner])
      continue;
    const ArrayRef<uint32_t> Own =
        isRouteMarker(Marker) ? ArrayRef<uint32_t>() : Functions[Owner].Own;
    for (ArrayRef<uint32_t> Set : {Own, entryTasksOf(Marker)}) {
      auto HasGivenUp = [&](uint32_t Index) {
        return !Tasks[Index].Budget && !Tasks[Index].Impossible[Marker];
      };
      if (llvm::none_of(Set, HasGivenUp))
        for (uint32_t Index : Set)
          if (!Tasks[Index].Impossible[Marker])
            Questions.try_emplace(Index, Possible.size())
                .first->second.set(Marker);
    }
  }
  std::vector<uint32_t> Chosen;
  for (const auto &[Index, Asked] : Questions)
    if (!Tasks[Index].IsRunning && Tasks[Index].Budget <= Budget &&
        Asked.anyCommon(Wanted))
      Chosen.push_back(Index);
  if (Chosen.empty())
    return false;
  sortBy(Chosen, [&](uint32_t Index) {
    return std::pair(Tasks[Index].Budget, Tasks[Index].Function == NoIndex);
  });
  Chosen.resize(std::min<size_t>(Chosen.size(),
                                 4 * Budget / Tasks[Chosen.front()].Budget));
  for (uint32_t Index : Chosen)
    Tasks[Index].IsRunning = true;

  auto Work = [&](const Worker &Self) {
    Self.confine(Bench.Options.Memory, /*MayTouchSystem=*/true);
    Effort Spent = 0;
    for (uint32_t Index : Chosen) {
      if (Spent >= Budget || Self.isCalledOff())
        break;
      const Answer A = attempt(Index, Questions[Index]);
      Spent += A.Spent;
      Self.send(pack(A));
    }
  };
  auto Finish = [this, Chosen, Budget, Done](ArrayRef<StringRef> Messages,
                                             bool IsComplete) {
    Effort Spent = IsComplete ? 5 : Budget;
    for (StringRef Message : Messages) {
      const auto A = unpack<Answer>(Message);
      Task &T = Tasks[A.Task];
      for (uint32_t Marker : A.Impossible)
        T.Impossible.set(Marker);
      if (!A.Impossible.empty()) {
        T.ReliesOn.insert(A.ReliesOn.begin(), A.ReliesOn.end());
        T.Assumes |= A.Assumes;
      }
      T.Obstacle = A.Obstacle;
      T.Budget = A.WasShortOfEffort ? T.Budget * Growth : 0;
      Spent += A.Spent;
    }
    if (!IsComplete && Messages.size() < Chosen.size() &&
        !Bench.Pool.isCalledOff()) {
      Task &Fatal = Tasks[Chosen[Messages.size()]];
      Fatal.Budget = 0;
      Fatal.Obstacle = "the engine crashed or ran out of memory";
    }
    for (uint32_t Index : Chosen)
      Tasks[Index].IsRunning = false;
    Done(Spent, update());
  };
  Bench.Pool.start(Work, Finish);
  return true;
}

std::vector<std::string>
Prover::assumptionsOf(const std::set<uint32_t> &Used) const {
  if (llvm::none_of(Used, [&](uint32_t Index) { return Tasks[Index].Assumes; }))
    return {};
  if (Bench.Options.Input.Assumptions.empty())
    return {"what the harness assumes"};
  return Bench.Options.Input.Assumptions;
}

std::string Prover::premisesOf(const Goal &G) const {
  std::set<uint32_t> Used;
  for (ProbeIndex Marker : G.Evidence)
    llvm::copy(refuters(Marker), std::inserter(Used, Used.end()));
  std::vector<std::string> Premises = assumptionsOf(Used);
  if (llvm::any_of(
          Used,
          [&](uint32_t Index) { return Tasks[Index].Entry != NoIndex; }) &&
      (G.Follows || !Functions[G.Function].IsClosed))
    Premises.emplace_back("that only the entry points are called");
  return Premises.empty() ? "" : "assuming " + llvm::join(Premises, "; and ");
}

std::string Prover::obstacleIn(uint32_t Function) const {
  if (std::string Why = whyNoProof(Function); !Why.empty())
    return Why;
  const Ways &W = Functions[Function];
  for (uint32_t Index : llvm::concat<const uint32_t>(W.Own, W.FromEntries))
    if (!Tasks[Index].Obstacle.empty())
      return Tasks[Index].Obstacle;
  return "";
}

llvm::json::Value Prover::describe() const {
  const Subject &S = Bench.S;
  llvm::BitVector Lasting = Possible, Proved(Functions.size());
  for (uint32_t Marker = 0; Marker < S.Model.NumProbes; ++Marker) {
    if (Possible[Marker])
      continue;
    const uint32_t Owner = Bench.Map.ownerOf(Marker);
    Proved.set(Owner);
    Lasting[Marker] = Tasks[refuters(Marker).front()].Entry != NoIndex &&
                      !Functions[Owner].IsClosed;
  }
  std::vector<Metric> Metrics;
  for (const MetricInfo &M : allMetrics())
    if (M.Id != Metric::Line && M.Id != Metric::StrictBlock)
      Metrics.push_back(M.Id);

  const Goals Everything(S, Proved, Metrics, {});
  std::vector<ProvedObligation> Proofs;
  for (const Goal &G : Everything.all()) {
    if (G.Follows || !Everything.isRefuted(G, Lasting))
      continue;
    std::set<uint32_t> Used, ReliesOn;
    for (ProbeIndex Marker : G.Evidence)
      llvm::copy(refuters(Marker), std::inserter(Used, Used.end()));
    for (uint32_t Index : Used)
      ReliesOn.insert(Tasks[Index].ReliesOn.begin(),
                      Tasks[Index].ReliesOn.end());
    ReliesOn.erase(G.Function);
    Proofs.push_back({G.Function,
                      G.Wants,
                      assumptionsOf(Used),
                      {ReliesOn.begin(), ReliesOn.end()}});
  }
  return Proofs.empty() ? nullptr : describeProofs(S.Model, S.Paths, Proofs);
}

} // namespace gbt
