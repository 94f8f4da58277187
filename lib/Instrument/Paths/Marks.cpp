// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Marks.h"
#include "gbt/Runtime/Prelude.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace gbt {

using namespace llvm;

constexpr StringRef HitName = "gbt.hit", AddName = "gbt.add",
                    AmongName = "gbt.among";

static void forEachCall(llvm::Function *Callee,
                        function_ref<void(CallInst &)> Visit) {
  if (Callee)
    for (User *Call : make_early_inc_range(Callee->users()))
      Visit(*cast<CallInst>(Call));
}

/// Takes the body from a function of the prelude, and leaves it \p Effects.
static void makeOpaque(llvm::Function &F, StringRef Name, MemoryEffects Effects,
                       int Cost) {
  F.deleteBody();
  F.setComdat(nullptr);
  F.setName(Name);
  F.setAttributes({});
  F.setMemoryEffects(Effects);
  // Two calls that were merged would no longer name their probes.
  for (Attribute::AttrKind Kind :
       {Attribute::NoCallback, Attribute::NoFree, Attribute::NoMerge,
        Attribute::NoSync, Attribute::NoUnwind, Attribute::WillReturn})
    F.addFnAttr(Kind);
  F.addFnAttr("call-inline-cost", std::to_string(Cost));
  forEachCall(&F, [](CallInst &Call) { Call.setAttributes({}); });
}

void placeMarks(Module &M, uint64_t DraftHash, CountMode Mode) {
  // Whoever chooses mode=hit minds the size of the code.
  const int Cost =
      InlineConstants::getInstrCost() * (Mode == CountMode::Hit ? 2 : 1);
  auto Find = [&](StringRef Name) {
    return M.getFunction(withUnitNames(Name, DraftHash));
  };
  for (auto [Written, Name] :
       {std::pair("__gbt_hit", HitName), {"__gbt_add", AddName}})
    if (llvm::Function *F = Find(Written)) {
      makeOpaque(*F, Name, MemoryEffects::inaccessibleMemOnly(), Cost);
      forEachCall(F, [](CallInst &Call) {
        Call.replaceAllUsesWith(Constant::getNullValue(Call.getType()));
      });
    }
  if (llvm::Function *F = Find("__gbt_among"))
    makeOpaque(*F, AmongName, MemoryEffects::none(), Cost);
}

Marks::Marks(Module &M, const Unit &Model)
    : Hit(M.getFunction(HitName)), Add(M.getFunction(AddName)),
      Among(M.getFunction(AmongName)), Model(Model) {}

static CallInst *asCallOf(Value *V, const llvm::Function *Callee) {
  auto *Call = dyn_cast<CallInst>(V);
  return Call && Call->getCalledOperand() == Callee ? Call : nullptr;
}

std::optional<Mark> Marks::at(Instruction &I) const {
  Mark Found{asCallOf(&I, Hit)};
  if (!Found.Call && (Found.Call = asCallOf(&I, Add)) &&
      Model.Mode != CountMode::Hit)
    Found.Amount = Found.Call->getArgOperand(1);
  if (!Found.Call)
    return std::nullopt;

  // Where unoptimised code keeps the number in memory, it may be any.
  Found.NumChoices = Model.NumProbes;
  Found.Choice = Found.Call->getArgOperand(0);
  if (const CallInst *Range = asCallOf(Found.Choice, Among)) {
    const auto *First = dyn_cast<ConstantInt>(Range->getArgOperand(0)),
               *Size = dyn_cast<ConstantInt>(Range->getArgOperand(1));
    if (First && Size) {
      Found.First = First->getZExtValue();
      Found.NumChoices = Size->getZExtValue();
      Found.Choice = Range->getArgOperand(2);
    }
  }
  if (const auto *Known = dyn_cast<ConstantInt>(Found.Choice);
      Known && Known->getZExtValue() < Found.NumChoices) {
    Found.First += Known->getZExtValue();
    Found.NumChoices = 1;
    Found.Choice = nullptr;
  }
  return Found;
}

void Marks::eraseAll() {
  for (llvm::Function *F : {Hit, Add})
    forEachCall(F, [](CallInst &Call) { Call.eraseFromParent(); });
  forEachCall(Among, [](CallInst &Call) {
    if (!Call.use_empty())
      Call.replaceAllUsesWith(IRBuilder(&Call).CreateAdd(
          Call.getArgOperand(0), Call.getArgOperand(2)));
    Call.eraseFromParent();
  });
  for (llvm::Function **F : {&Hit, &Add, &Among})
    if (*F)
      std::exchange(*F, nullptr)->eraseFromParent();
}

} // namespace gbt
