// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Checks.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstVisitor.h"
#include "llvm/IR/Module.h"

namespace gbt {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

namespace {

/// Adds the calls of hooks to one function at a time.
class Checker : public llvm::InstVisitor<Checker> {
public:
  Checker(llvm::Module &Code, const Subject &S, const CodeMap &Map,
          Monitor &Watcher, CheckedCode &Result)
      : S(S), Map(Map), Watcher(Watcher), Result(Result),
        Layout(Code.getDataLayout()), B(Code.getContext()) {}

  void check(llvm::Function &F);

  void visitLoadInst(llvm::LoadInst &I) {
    access(I, I.getPointerOperand(), I.getType(), I.getAlign(),
           isSourceRead(I) && !HandlesBits ? IsSourceRead : AccessBits());
  }
  void visitStoreInst(llvm::StoreInst &I) {
    access(I, I.getPointerOperand(), I.getValueOperand()->getType(),
           I.getAlign(), IsWrite);
  }
  void visitAtomicRMWInst(llvm::AtomicRMWInst &I) {
    access(I, I.getPointerOperand(), I.getType(), I.getAlign(), IsWrite);
  }
  void visitAtomicCmpXchgInst(llvm::AtomicCmpXchgInst &I) {
    access(I, I.getPointerOperand(), I.getNewValOperand()->getType(),
           I.getAlign(), IsWrite);
  }
  void visitMemSetInst(llvm::MemSetInst &I) {
    call(hooks::fill, I.getRawDest(), I.getLength(), site(I));
  }
  void visitMemTransferInst(llvm::MemTransferInst &I) {
    call(hooks::transfer, I.getRawDest(), I.getRawSource(), I.getLength(),
         isa<llvm::MemMoveInst>(I), site(I));
  }
  void visitAllocaInst(llvm::AllocaInst &I);
  void visitGetElementPtrInst(llvm::GetElementPtrInst &I);
  void visitICmpInst(llvm::ICmpInst &I);
  void visitFCmpInst(llvm::FCmpInst &I);
  void visitTruncInst(llvm::TruncInst &I);
  void visitSwitchInst(llvm::SwitchInst &I);
  void visitIntrinsicInst(llvm::IntrinsicInst &I);
  void visitCallBase(llvm::CallBase &I);
  void visitUnreachableInst(llvm::UnreachableInst &I) {
    call(hooks::fault, unsigned(FaultKind::Undefined), site(I));
  }

private:
  template <typename T> llvm::Type *typeOf() {
    if constexpr (std::is_void_v<T>)
      return B.getVoidTy();
    else if constexpr (std::is_floating_point_v<T>)
      return B.getDoubleTy();
    else
      return B.getIntNTy(8 * sizeof(T));
  }
  llvm::Value *convert(uint64_t Number, llvm::Type *To) {
    return llvm::ConstantInt::get(To, Number);
  }
  llvm::Value *convert(llvm::Value *V, llvm::Type *To) {
    if (V->getType()->isPointerTy())
      return B.CreatePtrToInt(V, To);
    return To->isDoubleTy() ? B.CreateFPCast(V, To)
                            : B.CreateZExtOrTrunc(V, To);
  }
  llvm::Value *pointerTo(uintptr_t Address) {
    return B.CreateIntToPtr(B.getInt64(Address), B.getPtrTy());
  }
  /// Each argument is a number or a value, and is converted as needed.
  template <typename Returned, typename... Parameters, typename... Arguments>
  llvm::Value *call(Returned (*Hook)(Parameters...), Arguments... Given) {
    return B.CreateCall(llvm::FunctionType::get(typeOf<Returned>(),
                                                {typeOf<Parameters>()...},
                                                /*isVarArg=*/false),
                        pointerTo(reinterpret_cast<uintptr_t>(Hook)),
                        {convert(Given, typeOf<Parameters>())...});
  }

  SiteIndex site(const Instruction &I);
  uint32_t addComparisons(uint32_t Count);
  void access(Instruction &I, llvm::Value *Pointer, llvm::Type *Accessed,
              llvm::Align Alignment, uint32_t Bits);
  void checkArguments(llvm::CallBase &I, const llvm::Function *Callee);

  const Subject &S;
  const CodeMap &Map;
  Monitor &Watcher;
  CheckedCode &Result;
  const llvm::DataLayout &Layout;
  llvm::IRBuilder<> B;
  std::map<std::tuple<std::string, uint32_t, uint32_t>, SiteIndex> Sites;

  // Of the function at hand.
  bool IsUsers = false, IsModel = false, TakesInputs = false;
  /// std::vector<bool> sets bits in words that it never cleared.
  bool HandlesBits = false;
  uint32_t InModel = NoIndex;
  /// Each instruction goes at the end, and the value, if any, takes its place.
  SmallVector<std::pair<Instruction *, llvm::Value *>> Replaced;
};

} // namespace

SiteIndex Checker::site(const Instruction &I) {
  if (!IsUsers)
    return 0;
  CodePlace At = placeOf(I);
  auto [Known, IsNew] =
      Sites.try_emplace({At.File, At.Line, At.Column}, Result.Sites.size());
  if (IsNew)
    Result.Sites.push_back({std::move(At), I.getFunction()->getName().str()});
  return Known->second;
}

uint32_t Checker::addComparisons(uint32_t Count) {
  Result.Comparisons.insert(Result.Comparisons.end(), Count, InModel);
  return Result.Comparisons.size() - Count;
}

static llvm::Value *baseOf(llvm::Value *Pointer) {
  while (auto *Offset = dyn_cast<llvm::GEPOperator>(Pointer))
    Pointer = Offset->getPointerOperand();
  return Pointer;
}

void Checker::access(Instruction &I, llvm::Value *Pointer, llvm::Type *Accessed,
                     llvm::Align Alignment, uint32_t Bits) {
  call(hooks::access, baseOf(Pointer), Pointer,
       Layout.getTypeStoreSize(Accessed).getFixedValue() |
           Log2(Alignment) << AlignmentShift | Bits,
       site(I));
}

void Checker::visitAllocaInst(llvm::AllocaInst &I) {
  llvm::Value *Size =
      B.CreateMul(B.CreateZExt(I.getArraySize(), B.getInt64Ty()),
                  B.getInt64(Layout.getTypeAllocSize(I.getAllocatedType())));
  Replaced.emplace_back(
      &I, B.CreateIntToPtr(call(hooks::local, Size, I.getAlign().value()),
                           I.getType()));
}

void Checker::visitGetElementPtrInst(llvm::GetElementPtrInst &I) {
  llvm::Value *Base = I.getPointerOperand();
  const bool IsAccessed = llvm::all_of(I.users(), [&](llvm::User *U) {
    return llvm::getLoadStorePointerOperand(U) == &I;
  });
  const bool IsFixed = I.hasAllConstantIndices();
  if (!IsUsers || IsAccessed || !I.isInBounds() || I.getType()->isVectorTy() ||
      (IsFixed && isa<llvm::AllocaInst, llvm::GlobalValue>(baseOf(Base))))
    return;
  // An offset that was neither extended nor negated may well be a size_t.
  llvm::Value *Last = I.getOperand(I.getNumOperands() - 1);
  auto *Computed = dyn_cast<llvm::BinaryOperator>(Last);
  const bool MayBeBelow =
      IsFixed || isa<llvm::SExtInst>(Last) ||
      (Computed && Computed->getOpcode() == Instruction::Sub &&
       isa<llvm::Constant>(Computed->getOperand(0)));
  B.SetInsertPoint(I.getNextNode());
  call(hooks::offset, Base, static_cast<llvm::Value *>(&I),
       S.Includes.IsCXX && I.getNumIndices() == 1, MayBeBelow, site(I));
}

void Checker::visitICmpInst(llvm::ICmpInst &I) {
  llvm::Value *Left = I.getOperand(0), *Right = I.getOperand(1);
  llvm::Type *Compared = Left->getType();
  // The truth of a term is tested again on its way through the probes.
  auto *Extended = dyn_cast<llvm::ZExtInst>(Left);
  if (IsModel || !Compared->isIntegerTy() || Compared->isIntegerTy(1) ||
      isa<llvm::SelectInst>(Left) ||
      (Extended && Extended->getSrcTy()->isIntegerTy(1)))
    return;
  auto Extend = [&](llvm::Value *V) {
    return B.CreateIntCast(V, B.getInt64Ty(), !I.isUnsigned());
  };
  B.SetInsertPoint(I.getNextNode());
  call(hooks::compare, addComparisons(1), Extend(Left), Extend(Right),
       std::min(8U, (Compared->getIntegerBitWidth() + 7) / 8),
       static_cast<llvm::Value *>(&I));
}

/// A sequence has to be led to where a flag is set.
void Checker::visitTruncInst(llvm::TruncInst &I) {
  if (!S.Sequences || IsModel || !I.getType()->isIntegerTy(1) ||
      !isa<llvm::LoadInst>(I.getOperand(0)))
    return;
  B.SetInsertPoint(I.getNextNode());
  llvm::Value *Flag = &I;
  call(hooks::compare, addComparisons(1), Flag, 0, 1, Flag);
}

void Checker::visitFCmpInst(llvm::FCmpInst &I) {
  if (I.getType()->isVectorTy())
    return;
  B.SetInsertPoint(I.getNextNode());
  call(hooks::compareFloats, addComparisons(1), I.getOperand(0),
       I.getOperand(1), static_cast<llvm::Value *>(&I));
}

void Checker::visitSwitchInst(llvm::SwitchInst &I) {
  const unsigned Bits = I.getCondition()->getType()->getIntegerBitWidth();
  if (Bits > 64 || I.getNumCases() == 0)
    return;
  std::vector<uint64_t> &Cases = Result.SwitchCases.emplace_back();
  for (auto &Case : I.cases())
    Cases.push_back(Case.getCaseValue()->getSExtValue());
  llvm::sort(Cases);
  call(hooks::dispatch, addComparisons(Cases.size()),
       B.CreateSExt(I.getCondition(), B.getInt64Ty()), addressOf(Cases.data()),
       Cases.size(), (Bits + 7) / 8);
}

void Checker::visitIntrinsicInst(llvm::IntrinsicInst &I) {
  if (I.isLifetimeStartOrEnd()) {
    call(hooks::lifetime, I.getArgOperand(I.arg_size() - 1),
         I.getIntrinsicID() == llvm::Intrinsic::lifetime_start);
    Replaced.emplace_back(&I, nullptr);
  }
}

/// Whether the first argument of the library function \p Name is a string.
static bool readsString(StringRef Name) {
  Name.consume_front("__isoc99_") || Name.consume_front("__isoc23_");
  return (Name.starts_with("strto") && !Name.starts_with("strtok")) ||
         llvm::is_contained(
             {"atof", "atoi", "atol", "atoll", "fputs", "puts", "sscanf"},
             Name);
}

void Checker::checkArguments(llvm::CallBase &I, const llvm::Function *Callee) {
  const bool IsUnchecked = Callee && Callee->isDeclaration() &&
                           !Callee->getName().contains("free") &&
                           !Callee->getName().starts_with("_Zd");
  for (llvm::Use &Argument : I.args()) {
    if (!Argument->getType()->isPointerTy() ||
        isa<llvm::Constant, llvm::AllocaInst>(Argument))
      continue;
    const unsigned Position = Argument.getOperandNo();
    if (IsUsers && I.paramHasAttr(Position, llvm::Attribute::NonNull))
      call(hooks::nonNull, Argument.get(), site(I));
    if (IsUnchecked)
      call(hooks::escape, Argument.get(),
           Position == 0 && readsString(Callee->getName()), site(I));
  }
}

void Checker::visitCallBase(llvm::CallBase &I) {
  const llvm::Function *Callee = I.getCalledFunction();
  const StringRef Name = Callee ? Callee->getName() : "";
  if (Name == FaultHook) {
    call(hooks::fault, I.getArgOperand(0), site(I));
    Replaced.emplace_back(&I, nullptr);
  } else if (Name.starts_with(UndefinedHook)) {
    Replaced.emplace_back(&I, llvm::Constant::getNullValue(I.getType()));
  } else if (Name != MarkHook && Name != ComparedHook && Name != SwitchHook) {
    if (TakesInputs && Name == "__gbt_next")
      call(hooks::takeInput, I.getArgOperand(0));
    checkArguments(I, Callee);
    if (IsUsers && !(Callee && Map.isUsers(Callee->getName())))
      B.CreateStore(B.getInt32(site(I)), pointerTo(addressOf(&Watcher.Site)));
  }
}

void Checker::check(llvm::Function &F) {
  IsUsers = Map.isUsers(F.getName());
  IsModel = isModel(F);
  HandlesBits = !IsUsers && F.getName().contains("_Bit_reference");
  InModel = Map.modelFunction(F.getName());
  TakesInputs = llvm::any_of(S.Api.Stubs, [&](const Stub &Each) {
    return Each.Is == Stub::Kind::Nondet && Each.Symbol == F.getName();
  });
  Result.Starts[F.getName()] = site(F.front().front());
  SmallVector<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>>
      BackEdges;
  llvm::FindFunctionBackedges(F, BackEdges);

  const llvm::Function *Original = S.Code->getFunction(F.getName());
  const auto All =
      llvm::to_vector(llvm::make_pointer_range(llvm::instructions(F)));
  llvm::const_inst_iterator Own;
  if (Original)
    Own = llvm::inst_begin(Original);
  for (Instruction *I : All) {
    B.SetInsertPoint(I);
    visit(I);
    Result.Comparers.resize(Result.Comparisons.size(),
                            Original ? &*Own++ : nullptr);
  }
  for (auto [I, Replacement] : std::exchange(Replaced, {})) {
    if (Replacement)
      I->replaceAllUsesWith(Replacement);
    I->eraseFromParent();
  }

  B.SetInsertPoint(&F.front().front());
  call(hooks::tick);
  for (auto [From, To] : BackEdges) {
    B.SetInsertPoint(const_cast<Instruction *>(From->getTerminator()));
    call(hooks::tick);
  }
}

Expected<CheckedCode> addChecks(llvm::Module &Code, const Subject &S,
                                const CodeMap &Map, Monitor &Watcher,
                                llvm::function_ref<bool(StringRef)> IsDefined) {
  CheckedCode Result;
  Checker Checks(Code, S, Map, Watcher, Result);
  for (llvm::Function &F : Code)
    if (!F.isDeclaration() && !F.hasFnAttribute(llvm::Attribute::Naked))
      Checks.check(F);
  llvm::StripDebugInfo(Code);
  if (Error E = relocate(Code, S, Watcher.Memory, IsDefined, Result))
    return E;
  return Result;
}

} // namespace gbt
