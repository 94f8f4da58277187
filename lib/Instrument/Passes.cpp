// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "Paths/CountPaths.h"
#include "gbt/Model/Serialization.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

namespace gbt {

using llvm::cast;
using llvm::isa;
using llvm::Module;

namespace {

struct Pass : llvm::PassInfoMixin<Pass> {
  explicit Pass(std::function<void(Module &)> Change)
      : Change(std::move(Change)) {}

  llvm::PreservedAnalyses run(Module &M, llvm::ModuleAnalysisManager &) const {
    Change(M);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  std::function<void(Module &)> Change;
};

struct Draft {
  Unit Model;
  uint64_t Hash;
  InstrumentOptions Options;
};

} // namespace

/// What the optimiser has learnt of a function with marks is untrue of one with
/// counters. At link time it would drop calls for that.
static void forgetEffects(llvm::Function &F) {
  if (!F.isDeclaration() && isModSet(F.getMemoryEffects().getModRef(
                                llvm::IRMemLocation::InaccessibleMem))) {
    F.removeFnAttr(llvm::Attribute::Memory);
    F.removeFnAttr(llvm::Attribute::NoSync);
  }
}

static void complete(Module &M, Draft &D) {
  // The unit was compiled plain after all, or the pipeline runs again.
  if (!StringRef(M.getModuleInlineAsm())
           .contains(withUnitNames("__gbt_model", D.Hash)))
    return;
  Marks Placed(M, D.Model);
  CounterArray Counters(M, D.Options);
  for (llvm::Function &F : M)
    if (llvm::any_of(instructions(F), [&](auto &I) { return Placed.at(I); }))
      countPaths(F, Placed, Counters);
  Placed.eraseAll();
  llvm::for_each(M, forgetEffects);

  D.Model.CountedPaths = Counters.takePaths();
  const std::string Serialized = serializeUnit(D.Model);
  const uint64_t Hash = unitHash(Serialized);
  Counters.setName(withUnitNames("__gbt_counters", Hash));
  M.setModuleInlineAsm(
      completeDirectives(M.getModuleInlineAsm(), D.Hash,
                         {.UnitHash = Hash,
                          .NumCounters = uint32_t(D.Model.numCounters()),
                          .Model = Serialized}));
}

PipelineHook makePathPasses(Unit Model, uint64_t DraftHash,
                            const InstrumentOptions &Options) {
  auto D = std::make_shared<Draft>(Draft{std::move(Model), DraftHash, Options});
  return [D](llvm::PassBuilder &Pipeline) {
    Pipeline.registerPipelineStartEPCallback([D](auto &Passes, auto...) {
      Passes.addPass(
          Pass([D](Module &M) { placeMarks(M, D->Hash, D->Options.Mode); }));
    });
    // What follows tidies the new code up, and the vectoriser is yet to come.
    Pipeline.registerOptimizerEarlyEPCallback([D](auto &Passes, auto...) {
      Passes.addPass(Pass([D](Module &M) { complete(M, *D); }));
    });
  };
}

static void groupRuntime(Module &M) {
  auto IsOurs = [](const llvm::Value &V) {
    return isa<llvm::Function>(V) && V.getName().starts_with("__gbt1_");
  };
  for (llvm::Function &F : M)
    if (IsOurs(F) && F.hasWeakLinkage())
      F.setComdat(M.getOrInsertComdat(F.getName()));

  // A constructor's entry must go with its group, or it would name a discarded
  // function once a tool has made hidden symbols local.
  llvm::GlobalVariable *List = M.getNamedGlobal("llvm.global_ctors");
  if (!List)
    return;
  SmallVector<llvm::Constant *> Entries;
  for (llvm::Value *Listed : List->getInitializer()->operand_values()) {
    auto *Entry = cast<llvm::ConstantStruct>(Listed);
    llvm::Constant *Priority = Entry->getOperand(0),
                   *Start = Entry->getOperand(1);
    Entries.push_back(IsOurs(*Start)
                          ? llvm::ConstantStruct::get(Entry->getType(),
                                                      Priority, Start, Start)
                          : Entry);
  }
  List->setInitializer(llvm::ConstantArray::get(
      cast<llvm::ArrayType>(List->getValueType()), Entries));
}

void addRuntimePass(llvm::PassBuilder &Pipeline) {
  Pipeline.registerPipelineStartEPCallback(
      [](auto &Passes, auto...) { Passes.addPass(Pass(groupRuntime)); });
}

} // namespace gbt
