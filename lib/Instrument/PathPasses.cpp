// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PathPasses.h"
#include "Paths/CountPaths.h"
#include "gbt/Model/Serialization.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

namespace gbt {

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

static void complete(Module &M, Draft &D) {
  // The unit was compiled plain after all, or the pipeline runs again.
  if (!StringRef(M.getModuleInlineAsm())
           .contains(withUnitNames("__gbt_model", D.Hash)))
    return;
  Marks Placed(M, D.Model.NumProbes);
  CounterArray Counters(M, D.Options);
  for (llvm::Function &F : M)
    if (llvm::any_of(instructions(F), [&](auto &I) { return Placed.at(I); }))
      countPaths(F, Placed, Counters);
  Placed.eraseAll();

  D.Model.CountedPaths = Counters.takePaths();
  const std::string Serialized = serializeUnit(D.Model);
  const uint64_t Hash = unitHash(Serialized);
  Counters.start().setName(withUnitNames("__gbt_counters", Hash));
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
      Passes.addPass(Pass([D](Module &M) { placeMarks(M, D->Hash); }));
    });
    // What follows tidies the new code up, and the vectoriser is yet to come.
    Pipeline.registerOptimizerEarlyEPCallback([D](auto &Passes, auto...) {
      Passes.addPass(Pass([D](Module &M) { complete(M, *D); }));
    });
  };
}

static void groupRuntime(Module &M) {
  for (llvm::Function &F : M)
    if (F.getName().starts_with("__gbt1_") && F.hasWeakLinkage())
      F.setComdat(M.getOrInsertComdat(F.getName()));
}

void addRuntimePass(llvm::PassBuilder &Pipeline) {
  Pipeline.registerPipelineStartEPCallback(
      [](auto &Passes, auto...) { Passes.addPass(Pass(groupRuntime)); });
}

} // namespace gbt
