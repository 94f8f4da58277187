// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Switches.h"
#include "gbt/Symbolic/Prepare.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace gbt {

using namespace llvm;

std::string switchExpression(uint32_t Switch) {
  return ("__builtin_annotation(" + Twine(Switch) + ", \"" + SwitchHook + "\")")
      .str();
}

static void replaceBySwitch(Instruction &I, llvm::Value *Switch) {
  IRBuilder<> B(&I);
  FunctionCallee Hook = I.getModule()->getOrInsertFunction(
      SwitchHook, B.getInt32Ty(), B.getInt32Ty());
  cast<llvm::Function>(Hook.getCallee())->setDoesNotThrow();
  I.replaceAllUsesWith(
      B.CreateSExtOrTrunc(B.CreateCall(Hook, Switch), I.getType()));
  I.eraseFromParent();
}

void addSwitches(Module &Code,
                 ArrayRef<std::pair<std::string, uint32_t>> Variables) {
  for (llvm::Function &F : Code) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      StringRef Note;
      if (auto *Call = dyn_cast<IntrinsicInst>(&I);
          Call && Call->getIntrinsicID() == Intrinsic::annotation &&
          getConstantStringInfo(Call->getArgOperand(1), Note) &&
          Note == SwitchHook)
        replaceBySwitch(I, Call->getArgOperand(0));
    }
  }
  for (const auto &[Symbol, Switch] : Variables)
    if (GlobalVariable *Feature = Code.getNamedGlobal(Symbol))
      for (User *U : make_early_inc_range(Feature->users()))
        if (auto *Read = dyn_cast<LoadInst>(U);
            Read && Read->getType()->isIntegerTy())
          replaceBySwitch(*Read, IRBuilder<>(Read).getInt32(Switch));
}

} // namespace gbt
