// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Code.h"
#include "Names.h"
#include "Switches.h"
#include "gbt/Symbolic/Prepare.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include <set>

namespace gbt {

using namespace llvm;

/// Below this, an address that is not volatile is taken for a null pointer's.
constexpr uint64_t FirstPage = 4096;
constexpr unsigned MostSteps = 8, MostAddresses = 16;

static void redirect(GeneratedCode &Code, StringRef From, StringRef To) {
  Module &M = *Code.Module;
  llvm::Function *Old = M.getFunction(From);
  if (!Old)
    return;
  Value *New = M.getOrInsertFunction(To, Old->getFunctionType()).getCallee();
  Old->replaceUsesWithIf(New, [&](llvm::Use &U) {
    const auto *User = dyn_cast<Instruction>(U.getUser());
    return !User ||
           !Code.SystemFunctions.contains(User->getFunction()->getName());
  });
  // What held for the real function, such as that it is pure, holds no longer.
  for (User *U : New->users())
    if (auto *Call = dyn_cast<CallBase>(U);
        Call && Call->getCalledOperand() == New)
      Call->removeFnAttr(Attribute::Memory);
  if (Old->use_empty())
    Old->eraseFromParent();
}

static void defineAsUnknown(Module &M, const ModuleEdits::Variable &Wanted) {
  GlobalVariable *Old = M.getNamedGlobal(Wanted.Symbol);
  if (!Old || !Old->isDeclaration())
    return;
  llvm::Type *Held = Old->getValueType();
  if (!Held->isSized() ||
      M.getDataLayout().getTypeAllocSize(Held) != Wanted.Size)
    Held = ArrayType::get(llvm::Type::getInt8Ty(M.getContext()), Wanted.Size);
  auto *New = new GlobalVariable(M, Held, /*isConstant=*/false,
                                 GlobalValue::ExternalLinkage,
                                 Constant::getNullValue(Held));
  if (Old->hasExternalWeakLinkage())
    New->setLinkage(GlobalValue::WeakAnyLinkage);
  New->setExternallyInitialized(true);
  New->setAlignment(Align(Wanted.Alignment));
  New->takeName(Old);
  Old->replaceAllUsesWith(New);
  Old->eraseFromParent();
}

/// A test has one thread.
static void shareThreadLocals(Module &M) {
  for (GlobalVariable &Variable : M.globals()) {
    if (Variable.isDeclaration())
      continue;
    Variable.setThreadLocal(false);
    for (User *U : make_early_inc_range(Variable.users()))
      if (auto *Call = dyn_cast<IntrinsicInst>(U);
          Call && Call->getIntrinsicID() == Intrinsic::threadlocal_address) {
        Call->replaceAllUsesWith(&Variable);
        Call->eraseFromParent();
      }
  }
}

/// Has the code show that the likes of getchar read `stdin`.
static void showInput(Module &M) {
  GlobalVariable *Input = M.getNamedGlobal("stdin");
  for (llvm::Function &F : M) {
    StringRef Name = F.getName();
    for (StringRef Edition : {"__isoc99_", "__isoc23_"})
      Name.consume_front(Edition);
    if (!Input || !readsStandardInput(Name))
      continue;
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallBase>(U))
        IRBuilder<>(Call).CreateLoad(Input->getValueType(), Input,
                                     /*isVolatile=*/true);
  }
}

void applyEdits(GeneratedCode &Code, const ModuleEdits &Edits) {
  Module &M = *Code.Module;
  for (llvm::Function &F : make_early_inc_range(M)) {
    if (F.getName().starts_with(KeeperPrefix))
      F.eraseFromParent();
    else if (!F.hasAvailableExternallyLinkage())
      continue;
    else if (!Code.SystemFunctions.contains(F.getName()))
      F.setLinkage(GlobalValue::ExternalLinkage);
    // When it optimises, glibc shows what lies behind the likes of getchar.
    else if (!F.getName().starts_with("_Z") &&
             !F.hasFnAttribute(Attribute::AlwaysInline))
      F.deleteBody();
  }
  for (const auto &[From, To] : Edits.Redirects)
    redirect(Code, From, To);
  for (const ModuleEdits::Variable &Wanted : Edits.Undefined)
    defineAsUnknown(M, Wanted);
  shareThreadLocals(M);
  addSwitches(M, Edits.Switches);
  showInput(M);
}

std::vector<std::string> missingSymbols(const Module &M) {
  std::vector<std::string> Symbols;
  for (const GlobalObject &Object : M.global_objects())
    if (Object.isDeclaration() && !Object.use_empty())
      Symbols.push_back(Object.getName().str());
  return Symbols;
}

static bool isForbidden(const llvm::Function &F,
                        ArrayRef<std::string> Allowed) {
  StringRef Symbol = F.getName();
  const std::string Demangled = demangle(Symbol);
  if (matchesAny(Allowed, StringRef(Demangled).split('(').first))
    return false;
  if (Demangled == Symbol) {
    Symbol.consume_back("64");
    return !Symbol.starts_with("_") && !isHarmless(Symbol) &&
           (!isIntercepted(Symbol) || Symbol == "fopen") &&
           !matchesAny(Allowed, Symbol);
  }
  const StringRef Name = Demangled;
  return touchesSystem(Name) || !(Name.split('(').first.contains("std::") ||
                                  Name.split('(').first.contains("__gnu_") ||
                                  Name.starts_with("operator new") ||
                                  Name.starts_with("operator delete"));
}

std::vector<std::string> forbidCalls(Module &M, ArrayRef<std::string> Allowed,
                                     const LinkedLibraries &Libraries) {
  std::vector<std::string> Forbidden;
  for (llvm::Function &F : M) {
    if (!F.isDeclarationForLinker() || F.isIntrinsic() || F.use_empty() ||
        F.hasFnAttribute(Attribute::AlwaysInline) ||
        F.hasExternalWeakLinkage() || Libraries.Symbols.contains(F.getName()) ||
        !isForbidden(F, Allowed))
      continue;
    F.deleteBody();
    Forbidden.push_back(F.getName().str());
  }
  return Forbidden;
}

Error finishModule(Module &M) {
  Expected<std::unique_ptr<Module>> Models =
      generateModels(libraryModels(), /*MayThrow=*/false, M.getContext());
  if (!Models)
    return Models.takeError();
  if (Error E = linkModels(M, std::move(*Models)))
    return E;
  prepareModule(M);
  return Error::success();
}

Expected<std::unique_ptr<Module>> generateRuntime(LLVMContext &Context) {
  Expected<std::unique_ptr<Module>> Runtime =
      generateModels(runtimeModels(), /*MayThrow=*/true, Context);
  if (Runtime)
    prepareModule(**Runtime);
  return Runtime;
}

bool hasSymbol(const Module &M, StringRef Symbol) {
  return M.getNamedValue(Symbol);
}

/// The constants that the pointer or integer \p V is known to be at times.
static SmallVector<uint64_t>
constantsOf(const Value &V, const DataLayout &Layout, unsigned Steps) {
  if (const auto *Number = dyn_cast<ConstantInt>(&V))
    return {Number->getLimitedValue()};
  SmallVector<uint64_t> Found;
  auto Add = [&](const Value *From, uint64_t Offset = 0) {
    if (Steps > 0 && Found.size() < MostAddresses)
      for (uint64_t Each : constantsOf(*From, Layout, Steps - 1))
        if (!is_contained(Found, Each + Offset))
          Found.push_back(Each + Offset);
  };
  const auto *Operation = dyn_cast<Operator>(&V);
  APInt Offset(Layout.getPointerSizeInBits(), 0);
  if (const auto *Parameter = dyn_cast<llvm::Argument>(&V)) {
    for (const User *U : Parameter->getParent()->users())
      if (const auto *Call = dyn_cast<CallBase>(U);
          Call && Call->getCalledFunction() == Parameter->getParent())
        Add(Call->getArgOperand(Parameter->getArgNo()));
  } else if (const auto *Load = dyn_cast<LoadInst>(&V)) {
    if (const auto *Variable =
            dyn_cast<GlobalVariable>(Load->getPointerOperand());
        Variable && Variable->hasInitializer())
      Add(Variable->getInitializer());
  } else if (const auto *Field = dyn_cast<GEPOperator>(&V)) {
    if (Field->accumulateConstantOffset(Layout, Offset))
      Add(Field->getPointerOperand(), Offset.getZExtValue());
  } else if (!Operation) {
    return Found;
  } else if (Instruction::isCast(Operation->getOpcode()) || isa<PHINode>(V)) {
    for (const Value *Operand : Operation->operands())
      Add(Operand);
  } else if (isa<SelectInst>(V)) {
    Add(Operation->getOperand(1));
    Add(Operation->getOperand(2));
  } else if (Operation->getOpcode() == Instruction::Add && Steps > 0) {
    for (uint64_t Each :
         constantsOf(*Operation->getOperand(1), Layout, Steps - 1))
      Add(Operation->getOperand(0), Each);
  }
  return Found;
}

std::vector<FixedAccess> findFixedAccesses(const Module &M) {
  const DataLayout &Layout = M.getDataLayout();
  std::set<FixedAccess> Found;
  for (const llvm::Function &F : M) {
    for (const Instruction &I : instructions(F)) {
      const Value *Pointer = getLoadStorePointerOperand(&I);
      if (!Pointer || isModel(F))
        continue;
      llvm::Type *Held =
          isa<LoadInst>(I) ? I.getType() : I.getOperand(0)->getType();
      const uint64_t Size = Layout.getTypeStoreSize(Held);
      if (Size > sizeof(uint64_t) || !has_single_bit(Size))
        continue;
      // Following every plain pointer to its callers would take long.
      for (uint64_t Address :
           constantsOf(*Pointer, Layout, I.isVolatile() ? MostSteps : 2))
        if (Address >= (I.isVolatile() ? 1 : FirstPage) && int64_t(Address) > 0)
          Found.insert(
              {Address, Size, Held->isFloatTy() || Held->isDoubleTy()});
    }
  }
  return {Found.begin(), Found.end()};
}

} // namespace gbt
