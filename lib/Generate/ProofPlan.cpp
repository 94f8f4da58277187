// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ProofPlan.h"
#include "gbt/Support/SourceKind.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace gbt {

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

/// A postamble is no entry point to a search, but tests do call it.
static bool isEntry(const Subject &S, CallableIndex Index) {
  return S.Api.Callables[Index].IsEntry ||
         (S.Sequences && llvm::is_contained(S.Sequences->Postamble, Index));
}

bool ProofPlan::isRoot(CallableIndex Index) const {
  const Callable &C = Bench.S.Api.Callables[Index];
  return C.Thunk != NoIndex &&
         (isEntry(Bench.S, Index) ||
          !(Bench.areEntriesNamed() || Bench.Menu.IsProgram));
}

/// Whether each call of \p F comes from a root.
bool ProofPlan::isClosed(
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

std::string ProofPlan::whyNoProof(uint32_t Function) const {
  if (!Bench.S.Unfaithful.empty())
    return Bench.S.Unfaithful;
  if (!Bench.S.Model.Functions[Function].Instances.empty())
    return "a template may have other instances";
  if (llvm::any_of(Bench.Map.codeOf(Function), lacksVariant))
    return "the constructor may do otherwise in another class hierarchy";
  return "";
}

ProofPlan::ProofPlan(const Workbench &Bench)
    : Functions(Bench.S.Model.Functions.size()), Bench(Bench) {
  const Interface &Api = Bench.S.Api;
  auto AddTask = [&](Task T) {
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
    if (Start->getName() != C.Symbol && passesCopies(*Start, C.Symbol))
      Tasks[Task].Obstacle = "'" + C.Name + "' takes an object by value";
    if (isEntry(Bench.S, Index))
      AllEntries.push_back(Task);
    for (unsigned Function : Bench.Map.around(Index).Functions.set_bits())
      Functions[Function].FromEntries.push_back(Task);
  }

  // A sequence ends with a destructor, which is no entry point.
  IsFree |= destructorsOf(Bench.S, Bench.Map);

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

ArrayRef<uint32_t> ProofPlan::entryTasksOf(uint32_t Marker) const {
  if (isRouteMarker(Marker) && Bench.S.Unfaithful.empty())
    return AllEntries;
  return Functions[Bench.Map.ownerOf(Marker)].FromEntries;
}

ArrayRef<uint32_t> ProofPlan::ownTasksOf(uint32_t Marker) const {
  if (isRouteMarker(Marker))
    return {};
  return Functions[Bench.Map.ownerOf(Marker)].Own;
}

Refutation ProofPlan::attempt(uint32_t Index, const llvm::BitVector &Asked,
                              Effort Budget, sym::Variability *Products) const {
  const Task &T = Tasks[Index];
  Refutation R =
      refute(Bench.S, *T.Start, Bench.Menu.IsProgram && T.Entry != NoIndex,
             Asked, Budget, Products);
  // Other code of the same function, as a constructor has, has its own task.
  llvm::BitVector Unexplored(Functions.size());
  for (const llvm::Function *F : R.Unexplored)
    if (const uint32_t InModel = Bench.Map.modelFunction(F->getName());
        InModel != NoIndex && (InModel != T.Function || F == T.Start))
      Unexplored.set(InModel);
  auto IsUnexplored = [&](uint32_t Marker) {
    return isRouteMarker(Marker) ? Unexplored.any()
                                 : Unexplored.test(Bench.Map.ownerOf(Marker));
  };
  for (unsigned Marker : Asked.set_bits())
    if (IsUnexplored(Marker))
      R.Impossible.reset(Marker);
  std::erase_if(R.PartlyImpossible,
                [&](const auto &Each) { return IsUnexplored(Each.first); });
  return R;
}

std::vector<std::string> ProofPlan::assumptions() const {
  if (Bench.Options.Input.Assumptions.empty())
    return {"what the harness assumes"};
  return Bench.Options.Input.Assumptions;
}

std::string ProofPlan::premises(bool Assumes, bool NeedsEntries) const {
  std::vector<std::string> Premises;
  if (Assumes)
    Premises = assumptions();
  if (NeedsEntries)
    Premises.emplace_back("that only the entry points are called");
  return Premises.empty() ? "" : "assuming " + llvm::join(Premises, "; and ");
}

} // namespace gbt
