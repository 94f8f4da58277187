// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Checks.h"
#include "gbt/Support/Sorting.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace gbt {

using llvm::Constant;
using llvm::GlobalValue;
using llvm::GlobalVariable;

namespace {

class Relocator {
public:
  Relocator(llvm::Module &Code, Arena &Memory, CheckedCode &Result)
      : Code(Code), Memory(Memory), Result(Result),
        Pointer(llvm::PointerType::getUnqual(Code.getContext())) {}

  void takeConstructors();
  void exportInterface(const Interface &Api);
  void flatten(llvm::function_ref<bool(StringRef)> IsDefined);
  Error moveVariables(bool Constants);
  void bind(GlobalValue &Declared, bool IsDefined);
  void forbid(StringRef Symbol) {
    Code.getFunction(Symbol)->replaceAllUsesWith(
        constantAt(reinterpret_cast<uintptr_t>(hooks::missing)));
  }
  void finish();

private:
  uint32_t addExport(llvm::Value *V) {
    if (!V)
      return NoIndex;
    Exports.emplace_back(V);
    return Exports.size() - 1;
  }
  Constant *constantAt(uintptr_t Address) const {
    return llvm::ConstantExpr::getIntToPtr(
        llvm::ConstantInt::get(llvm::Type::getInt64Ty(Code.getContext()),
                               Address),
        Pointer);
  }
  void callThroughSlot(llvm::Function &F);

  llvm::Module &Code;
  Arena &Memory;
  CheckedCode &Result;
  llvm::PointerType *Pointer;
  /// They follow what replaces them.
  std::vector<llvm::WeakTrackingVH> Exports;
};

} // namespace

void Relocator::takeConstructors() {
  std::vector<std::pair<uint64_t, llvm::Value *>> ByPriority;
  if (GlobalVariable *List = Code.getGlobalVariable("llvm.global_ctors"))
    for (llvm::Value *Each : List->getInitializer()->operands())
      ByPriority.emplace_back(llvm::cast<llvm::ConstantInt>(
                                  llvm::cast<Constant>(Each)->getOperand(0))
                                  ->getZExtValue(),
                              llvm::cast<Constant>(Each)->getOperand(1));
  sortBy(ByPriority, [](const auto &Each) { return Each.first; });
  for (auto [Priority, F] : ByPriority)
    Result.Constructors.push_back(addExport(F));
  for (GlobalVariable &G : llvm::make_early_inc_range(Code.globals()))
    if (G.getName().starts_with("llvm."))
      G.eraseFromParent();
}

void Relocator::exportInterface(const Interface &Api) {
  for (const std::string &Thunk : Api.Thunks)
    Result.Thunks.push_back(addExport(Code.getNamedValue(Thunk)));
  for (const Callable &C : Api.Callables)
    Result.Functions.push_back(addExport(Code.getNamedValue(C.Symbol)));
  for (auto [Index, G] : llvm::enumerate(Api.Globals))
    if (GlobalValue *V = Code.getNamedValue(G.Symbol); V && V->isDeclaration())
      Result.Foreign[Index] = addExport(V);
}

/// Does away with aliases, threads, and the choices that a linker makes.
void Relocator::flatten(llvm::function_ref<bool(StringRef)> IsDefined) {
  for (llvm::GlobalAlias &Alias : llvm::make_early_inc_range(Code.aliases())) {
    Alias.replaceAllUsesWith(Alias.getAliasee());
    Alias.eraseFromParent();
  }
  if (llvm::Function *Lookup = Code.getFunction("llvm.threadlocal.address.p0"))
    for (llvm::User *U : llvm::make_early_inc_range(Lookup->users())) {
      U->replaceAllUsesWith(U->getOperand(0));
      llvm::cast<llvm::Instruction>(U)->eraseFromParent();
    }
  for (llvm::GlobalObject &G : Code.global_objects()) {
    G.setComdat(nullptr);
    G.setSection("");
    G.setThreadLocal(false);
    if (G.hasAvailableExternallyLinkage() && IsDefined(G.getName())) {
      if (auto *F = llvm::dyn_cast<llvm::Function>(&G))
        F->deleteBody();
      else
        llvm::cast<GlobalVariable>(G).setInitializer(nullptr);
      G.setLinkage(GlobalValue::ExternalLinkage);
    }
    if (!G.isDeclaration() &&
        (!G.hasExternalLinkage() || IsDefined(G.getName())))
      G.setLinkage(GlobalValue::InternalLinkage);
  }
}

Error Relocator::moveVariables(bool Constants) {
  for (GlobalVariable &G : Code.globals()) {
    // The C++ runtime takes vtables and type information where it finds them.
    if (G.isDeclaration() || G.isConstant() != Constants ||
        G.getName().starts_with("_ZT"))
      continue;
    const llvm::DataLayout &Layout = Code.getDataLayout();
    CheckedCode::Variable V{.Size = Layout.getTypeAllocSize(G.getValueType()),
                            .IsConstant = Constants};
    V.Address = Memory.allocate(V.Size, Layout.getPreferredAlign(&G).value(),
                                Constants ? Arena::Origin::Constant
                                          : Arena::Origin::Variable);
    if (!V.Address)
      return llvm::createStringError(
          "the variable '" + G.getName() +
          "' takes the program's variables past the limit of 512 MB");
    G.replaceAllUsesWith(constantAt(V.Address));
    if (!G.hasName())
      G.setName("__gbt_unnamed");
    if (!G.getInitializer()->isNullValue())
      V.Image = addExport(&G);
    Result.Variables[G.getName()] = V;
  }
  return Error::success();
}

void Relocator::callThroughSlot(llvm::Function &F) {
  void *&Slot =
      Result.Slots
          .emplace_back(F.getName(), reinterpret_cast<void *>(hooks::missing))
          .second;
  F.setLinkage(GlobalValue::InternalLinkage);
  F.addFnAttr("thunk");
  llvm::IRBuilder<> B(llvm::BasicBlock::Create(Code.getContext(), "", &F));
  llvm::CallInst *Call = B.CreateCall(
      F.getFunctionType(), B.CreateLoad(Pointer, constantAt(addressOf(&Slot))),
      SmallVector<llvm::Value *>(llvm::make_pointer_range(F.args())));
  Call->setAttributes(F.getAttributes());
  Call->setTailCallKind(llvm::CallInst::TCK_MustTail);
  if (Call->getType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Call);
}

void Relocator::bind(GlobalValue &Declared, bool IsDefined) {
  auto *F = llvm::dyn_cast<llvm::Function>(&Declared);
  Declared.setVisibility(GlobalValue::DefaultVisibility);
  Declared.setDSOLocal(false);
  if (void *Own = F ? interceptor(F->getName()) : nullptr)
    F->replaceAllUsesWith(constantAt(addressOf(Own)));
  else if (IsDefined)
    return;
  else if (Declared.hasExternalWeakLinkage())
    Declared.replaceAllUsesWith(Constant::getNullValue(Pointer));
  else if (F)
    callThroughSlot(*F);
  else
    // An access to it is a fault, of an object that has no size.
    Declared.replaceAllUsesWith(
        constantAt(Memory.allocate(0, 1, Arena::Origin::Variable)));
}

void Relocator::finish() {
  SmallVector<Constant *> Pointers;
  for (llvm::Value *Each : Exports)
    Pointers.push_back(llvm::cast<Constant>(Each));
  auto *Table = llvm::ArrayType::get(Pointer, Pointers.size());
  llvm::cast<GlobalVariable>(Code.getOrInsertGlobal(ExportTable, Table))
      ->setInitializer(llvm::ConstantArray::get(Table, Pointers));
}

Error relocate(llvm::Module &Code, const Subject &S, Arena &Memory,
               llvm::function_ref<bool(StringRef)> IsDefined,
               CheckedCode &Result) {
  Relocator R(Code, Memory, Result);
  R.takeConstructors();
  R.exportInterface(S.Api);
  R.flatten(IsDefined);
  for (bool Constants : {true, false})
    if (Error E = R.moveVariables(Constants))
      return E;
  for (const std::string &Symbol : S.Forbidden)
    R.forbid(Symbol);
  for (llvm::GlobalObject &G : Code.global_objects())
    if (G.isDeclaration() && !G.getName().starts_with("llvm.") &&
        (!G.use_empty() || G.hasValueHandle()))
      R.bind(G, IsDefined(G.getName()));
  R.finish();
  return Error::success();
}

} // namespace gbt
