// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Symbolic/Prepare.h"
#include "gbt/Support/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

namespace gbt {

using namespace llvm;

constexpr StringLiteral ModelAttribute = "gbt-model";

namespace {
struct FaultWords {
  StringRef Name, Description;
};
} // namespace

constexpr FaultWords Words[] = {
    {"assertion", "failed assertion"},
    {"abort", "abort"},
    {"out-of-bounds", "out-of-bounds access"},
    {"null-access", "use of a null pointer"},
    {"use-after-free", "use after free"},
    {"bad-free", "invalid free"},
    {"division-by-zero", "division by zero"},
    {"signed-overflow", "signed overflow"},
    {"bad-shift", "invalid shift"},
    {"uninitialized-read", "uninitialised read"},
    {"undefined-behavior", "undefined behaviour"},
    {"invariant", "broken invariant"},
    {"difference", "difference from the reference version"}};
static_assert(std::size(Words) == unsigned(FaultKind::Difference) + 1);

StringRef name(FaultKind K) { return Words[unsigned(K)].Name; }
StringRef describe(FaultKind K) { return Words[unsigned(K)].Description; }

ArrayRef<const char *> clangFlags() {
  // -O1 gives lifetimes, the bodies of extern templates, and type tags.
  static constexpr const char *Flags[] = {
      "-O1",
      "-Xclang",
      "-disable-llvm-passes",
      "-gline-tables-only",
      "-fstrict-aliasing",
      "-ffp-contract=off",
      "-fno-stack-protector",
      "-U_FORTIFY_SOURCE",
      "-D_GLIBCXX_ASSERTIONS",
      "-fno-sanitize=all",
      ("-fsanitize=integer-divide-by-zero,signed-integer-overflow,shift,"
       "array-bounds,bool,enum,builtin,float-cast-overflow,nonnull-attribute,"
       "return,unreachable,vla-bound"),
      "-fno-sanitize-trap=all",
      "-fsanitize-recover=all",
      "-fsanitize-minimal-runtime"};
  return Flags;
}

StringRef libraryModels() {
  return
#include "strings.c.inc"
      ;
}

StringRef runtimeModels() {
  return
#include "runtime.c.inc"
      ;
}

bool isModel(const Function &F) { return F.hasFnAttribute(ModelAttribute); }

Error linkModels(Module &M, std::unique_ptr<Module> Models) {
  for (Function &Model : *Models) {
    if (Model.isDeclaration())
      continue;
    Model.addFnAttr(ModelAttribute);
    if (Function *Inline = M.getFunction(Model.getName());
        Inline && Inline->hasAvailableExternallyLinkage())
      Inline->deleteBody();
  }
  // The user's flags need not agree with ours on the likes of wchar_size.
  if (NamedMDNode *Flags = Models->getModuleFlagsMetadata())
    Flags->eraseFromParent();
  // The vendor of a triple may differ, as when gcc is the real compiler.
  Models->setTargetTriple(M.getTargetTriple());
  if (Linker::linkModules(M, std::move(Models), Linker::LinkOnlyNeeded))
    return createStringError("the models of the C library do not link");
  return Error::success();
}

bool isSourceRead(const LoadInst &Load) {
  if (!Load.hasMetadata(LLVMContext::MD_tbaa))
    return false;
  // Copying byte by byte is allowed.
  return !Load.getType()->isIntegerTy(8) ||
         !all_of(Load.users(), IsaPred<StoreInst>);
}

CodePlace placeOf(const Instruction &I) {
  const DILocation *At = I.getDebugLoc();
  const DISubprogram *Around = I.getFunction()->getSubprogram();
  while (At && At->getInlinedAt())
    At = At->getInlinedAt();
  const DIScope *Scope = At ? At->getScope() : Around;
  if (!Scope)
    return {};
  SmallString<128> Path(inFolder(Scope->getDirectory(), Scope->getFilename()));
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  if (At && At->getLine())
    return {std::string(Path), At->getLine(), At->getColumn()};
  return {std::string(Path), Around ? Around->getLine() : 0, 0};
}

static FunctionCallee hook(Module &M, StringRef Name) {
  LLVMContext &Context = M.getContext();
  FunctionCallee Hook = M.getOrInsertFunction(Name, Type::getVoidTy(Context),
                                              Type::getInt32Ty(Context));
  cast<Function>(Hook.getCallee())->setDoesNotThrow();
  return Hook;
}

static void addFault(IRBuilder<> &B, FaultKind Kind) {
  B.CreateCall(hook(*B.GetInsertBlock()->getModule(), FaultHook),
               B.getInt32(unsigned(Kind)));
}

/// The fault that a call of the undefined function \p Name reports.
static std::optional<FaultKind> faultOf(StringRef Name) {
  using enum FaultKind;
  if (Name.consume_front("__ubsan_handle_"))
    return StringSwitch<FaultKind>(Name)
        .StartsWith("divrem_overflow", DivisionByZero)
        .StartsWith("add_overflow", SignedOverflow)
        .StartsWith("sub_overflow", SignedOverflow)
        .StartsWith("mul_overflow", SignedOverflow)
        .StartsWith("negate_overflow", SignedOverflow)
        .StartsWith("shift_out_of_bounds", BadShift)
        .StartsWith("out_of_bounds", OutOfBounds)
        .StartsWith("nonnull_arg", NullAccess)
        .Default(Undefined);
  if (Name.contains("__glibcxx_assert_fail") ||
      is_contained({"__assert_fail", "__assert_perror_fail", "__assert"}, Name))
    return Assertion;
  if (is_contained({"llvm.trap", "_ZSt9terminatev", "__cxa_pure_virtual"},
                   Name))
    return Abort;
  return std::nullopt;
}

/// One check guards a division against both zero and overflow. Its handler is
/// followed by the division.
static void addDivisionFault(IRBuilder<> &B, CallBase &Handler) {
  Value *Kind = B.getInt32(unsigned(FaultKind::DivisionByZero));
  if (BasicBlock *Next = Handler.getParent()->getSingleSuccessor();
      Next && Next->front().isIntDivRem()) {
    // A branch, so that the kind of each fault is a constant.
    Instruction *Zero = nullptr, *Overflow = nullptr;
    SplitBlockAndInsertIfThenElse(B.CreateIsNull(Next->front().getOperand(1)),
                                  &Handler, &Zero, &Overflow);
    B.SetInsertPoint(Overflow);
    addFault(B, FaultKind::SignedOverflow);
    B.SetInsertPoint(Zero);
  }
  B.CreateCall(hook(*Handler.getModule(), FaultHook), Kind);
}

static void replaceHandlers(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    StringRef Name = F.getName();
    if (Name.starts_with("__gbt_") && Name.ends_with("_mark") &&
        Name != MarkHook) {
      F.replaceAllUsesWith(hook(M, MarkHook).getCallee());
      F.eraseFromParent();
      continue;
    }
    std::optional<FaultKind> Kind = faultOf(Name);
    if (!Kind || !F.isDeclaration())
      continue;
    for (User *U : make_early_inc_range(F.users())) {
      auto *Call = dyn_cast<CallBase>(U);
      if (!Call || Call->getCalledOperand() != &F)
        continue;
      if (auto *Invoke = dyn_cast<InvokeInst>(Call))
        Call = changeToCall(Invoke);
      IRBuilder<> B(Call);
      if (Kind == FaultKind::DivisionByZero)
        addDivisionFault(B, *Call);
      else
        addFault(B, *Kind);
      if (Call->use_empty())
        Call->eraseFromParent();
    }
  }
}

static SmallVector<AllocaInst *> promotableLocals(Function &F) {
  SmallVector<AllocaInst *> Locals;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && isAllocaPromotable(Local) &&
        Local->getAllocatedType()->isSingleValueType())
      Locals.push_back(Local);
  return Locals;
}

static void inlineProbes(Module &M) {
  SmallVector<Function *> Helpers;
  for (Function &F : M)
    if (!F.isDeclaration() && F.getName().contains("__gbt_") &&
        F.hasFnAttribute(Attribute::AlwaysInline))
      Helpers.push_back(&F);
  // A caller may have to keep its locals in memory.
  for (Function *Helper : Helpers) {
    DominatorTree Dominators(*Helper);
    PromoteMemToReg(promotableLocals(*Helper), Dominators);
  }
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (Function *Helper : Helpers) {
      for (User *U : to_vector(Helper->users())) {
        InlineFunctionInfo Info;
        if (auto *Call = dyn_cast<CallBase>(U))
          Changed |= InlineFunction(*Call, Info, /*MergeAttributes=*/false,
                                    nullptr, /*InsertLifetime=*/false)
                         .isSuccess();
      }
    }
  }
  for (Function *Helper : Helpers)
    if (Helper->use_empty())
      Helper->eraseFromParent();
}

/// Whether \p Local is set where it starts, as a parameter or a variable with
/// an initialiser usually is.
static bool isSetAtOnce(AllocaInst &Local, const DominatorTree &Dominators) {
  SmallVector<Instruction *> Stores;
  for (User *U : Local.users())
    if (auto *Store = dyn_cast<StoreInst>(U))
      Stores.push_back(Store);
  // Users are listed from the last to the first.
  return !Stores.empty() && all_of(Local.users(), [&](User *U) {
    return !isa<LoadInst>(U) ||
           Dominators.dominates(Stores.back(), cast<Instruction>(U));
  });
}

/// Gives \p Local a flag that says whether it is set, and a value for when it
/// is not: promotion would choose whichever suits it.
static void trackInitialization(AllocaInst &Local) {
  IRBuilder<> B(Local.getNextNode());
  Type *Held = Local.getAllocatedType();
  AllocaInst *IsSet = B.CreateAlloca(B.getInt1Ty());
  std::string Name = UndefinedHook.str();
  raw_string_ostream(Name) << *Held;
  FunctionCallee Undefined = Local.getModule()->getOrInsertFunction(Name, Held);
  auto *Declared = cast<Function>(Undefined.getCallee());
  Declared->setDoesNotAccessMemory();
  Declared->setDoesNotThrow();
  Declared->setWillReturn();

  SmallVector<User *> Users(Local.users());
  auto Unset = [&] {
    B.CreateStore(B.getFalse(), IsSet);
    B.CreateStore(B.CreateCall(Undefined), &Local);
  };
  Unset();
  for (User *U : Users) {
    B.SetInsertPoint(cast<Instruction>(U));
    auto *Load = dyn_cast<LoadInst>(U);
    auto *Marker = dyn_cast<IntrinsicInst>(U);
    if (isa<StoreInst>(U)) {
      B.CreateStore(B.getTrue(), IsSet);
    } else if (Marker &&
               Marker->getIntrinsicID() == Intrinsic::lifetime_start) {
      Unset();
    } else if (Load && Load->hasMetadata(LLVMContext::MD_tbaa)) {
      B.SetInsertPoint(SplitBlockAndInsertIfThen(
          B.CreateNot(B.CreateLoad(B.getInt1Ty(), IsSet)), Load, false));
      B.SetCurrentDebugLocation(Load->getDebugLoc());
      addFault(B, FaultKind::UninitializedRead);
    }
  }
}

/// A function that is declared `const` still has markers and faults.
static bool isUseless(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  return !I.mayReadOrWriteMemory() && !I.isIntDivRem() &&
         (!Call || isa<IntrinsicInst>(I) ||
          Call->getCalledOperand()->getName().starts_with(UndefinedHook)) &&
         isInstructionTriviallyDead(&I);
}

/// Folds what holds whatever the operands are, and nothing that relies on the
/// absence of undefined behaviour.
static void foldConstants(Function &F) {
  const SimplifyQuery Query(F.getDataLayout(), nullptr, nullptr, nullptr,
                            nullptr, /*UseInstrInfo=*/false,
                            /*CanUseUndef=*/false);
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (BasicBlock &Block : F) {
      for (Instruction &I : make_early_inc_range(Block)) {
        bool IsSafe =
            isa<PHINode, ZExtInst, TruncInst, SelectInst>(I) ||
            I.isBitwiseLogicOp() ||
            (isa<ICmpInst>(I) && I.getOperand(0)->getType()->isIntegerTy() &&
             isa<ZExtInst, SelectInst, ConstantInt>(I.getOperand(0))) ||
            (I.getOpcode() == Instruction::Add &&
             all_of(I.operands(), IsaPred<ConstantInt>));
        Value *Same = IsSafe ? simplifyInstruction(&I, Query) : nullptr;
        if (Same && Same != &I && !isa<UndefValue>(Same)) {
          I.replaceAllUsesWith(Same);
          I.eraseFromParent();
          Changed = true;
        } else if (isUseless(I)) {
          I.eraseFromParent();
          Changed = true;
        }
      }
      Changed |= ConstantFoldTerminator(&Block);
    }
    Changed |= EliminateUnreachableBlocks(F);
    for (BasicBlock &Block : make_early_inc_range(F))
      Changed |= MergeBlockIntoPredecessor(&Block);
  }
}

static void prepareFunction(Function &F) {
  EliminateUnreachableBlocks(F);
  // After longjmp, a register would hold another value than memory does.
  if (!F.callsFunctionThatReturnsTwice()) {
    DominatorTree Before(F);
    SmallVector<AllocaInst *> Doubtful = promotableLocals(F);
    erase_if(Doubtful, [&](AllocaInst *L) { return isSetAtOnce(*L, Before); });
    for (AllocaInst *Local : Doubtful)
      trackInitialization(*Local);
    DominatorTree After(F);
    PromoteMemToReg(promotableLocals(F), After);
  }
  foldConstants(F);

  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  for (Loop *L : to_vector(Loops))
    simplifyLoop(L, &Dominators, &Loops, nullptr, nullptr, nullptr, false);
  for (Loop *L : Loops)
    formLCSSARecursively(*L, Dominators, &Loops, nullptr);
}

void prepareModule(Module &M) {
  replaceHandlers(M);
  inlineProbes(M);
  // With -ffreestanding, Clang does not know these.
  for (Function &F : M)
    if (is_contained({"setjmp", "sigsetjmp", "getcontext", "vfork"},
                     F.getName().ltrim('_')))
      F.addFnAttr(Attribute::ReturnsTwice);
  for (Function &F : M)
    if (!F.isDeclaration())
      prepareFunction(F);
}

} // namespace gbt
