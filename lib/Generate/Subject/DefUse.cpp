// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Goals for the pairs of a write and a read of one member (Buy, Orso and Pezze,
// "Automated Testing of Classes", 2000). Each member gets a variable that tells
// which line wrote it last, and each read passes the marker of its pair.

#include "Reactors.h"
#include "gbt/Symbolic/Prepare.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace gbt {

using llvm::cast;
using llvm::dyn_cast;
using llvm::formatv;
using llvm::isa;

/// No marker has this number.
constexpr uint32_t NoMarker = PauseMarker - 1;

namespace {

struct Accesses {
  /// By file and line.
  using Lines = std::map<std::pair<std::string, uint32_t>,
                         std::vector<llvm::Instruction *>>;

  StringRef Name;
  Lines Writes, Reads;
  /// Its address goes where it cannot be followed.
  bool Escapes = false;
};

} // namespace

/// Whether Clang's code generator has made \p T of \p State.
static bool isTypeOf(const llvm::Type *T, const clang::RecordDecl &State) {
  const auto *Struct = dyn_cast<llvm::StructType>(T);
  const clang::NamedDecl *Named = State.getTypedefNameForAnonDecl();
  return Struct && Struct->hasName() &&
         Struct->getName().split('.').second.split('.').first ==
             (Named ? Named : &State)->getQualifiedNameAsString();
}

/// Whether \p Pointer is the tracked object, or that is not known yet.
static llvm::Value *isTracked(llvm::IRBuilder<> &B, llvm::Value *Pointer) {
  llvm::Value *Tracked = B.CreateLoad(
      B.getPtrTy(),
      B.GetInsertBlock()->getModule()->getNamedGlobal(TrackedObject));
  return B.CreateOr(B.CreateICmpEQ(Tracked, Pointer), B.CreateIsNull(Tracked));
}

static llvm::Value *isTracked(llvm::IRBuilder<> &B, llvm::Instruction &Access) {
  B.SetInsertPoint(&Access);
  if (auto *Whole = dyn_cast<llvm::MemIntrinsic>(&Access))
    return isTracked(B, Whole->getRawDest());
  return isTracked(B, cast<llvm::GetElementPtrInst>(
                          llvm::getLoadStorePointerOperand(&Access))
                          ->getPointerOperand());
}

static void setIf(llvm::IRBuilder<> &B, llvm::Value *Holds,
                  llvm::GlobalVariable *Writer, uint32_t Number) {
  B.CreateStore(B.CreateSelect(Holds, B.getInt32(Number),
                               B.CreateLoad(B.getInt32Ty(), Writer)),
                Writer);
}

static void track(const Accesses &Member,
                  ArrayRef<llvm::MemIntrinsic *> Overwrites, Subject &S) {
  llvm::IRBuilder<> B(*S.Context);
  auto *Writer = new llvm::GlobalVariable(
      *S.Code, B.getInt32Ty(), /*isConstant=*/false,
      llvm::GlobalValue::InternalLinkage, B.getInt32(0),
      GhostPrefix + "writer_" + Member.Name);
  const llvm::FunctionCallee Mark =
      S.Code->getOrInsertFunction(MarkHook, B.getVoidTy(), B.getInt32Ty());
  for (auto [Number, Line] : llvm::enumerate(Member.Writes))
    for (llvm::Instruction *Write : Line.second)
      setIf(B, isTracked(B, *Write), Writer, Number + 1);
  for (llvm::MemIntrinsic *Whole : Overwrites) {
    B.SetInsertPoint(Whole);
    setIf(B, isTracked(B, Whole->getRawDest()), Writer, 0);
  }

  auto Place = [](const std::pair<std::string, uint32_t> &Line) {
    return formatv("{0}:{1}", llvm::sys::path::filename(Line.first),
                   Line.second)
        .str();
  };
  for (const auto &[ReadAt, Reads] : Member.Reads) {
    for (llvm::Instruction *Read : Reads) {
      llvm::Value *IsOwn = isTracked(B, *Read);
      llvm::Value *Last = B.CreateLoad(B.getInt32Ty(), Writer);
      llvm::Value *Marker = B.getInt32(NoMarker);
      for (uint32_t Number = 0; Number < Member.Writes.size(); ++Number)
        Marker = B.CreateSelect(
            B.CreateAnd(IsOwn, B.CreateICmpEQ(Last, B.getInt32(Number + 1))),
            B.getInt32(S.NumMarkers + Number), Marker);
      B.CreateCall(Mark, Marker)->setDoesNotThrow();
    }
    for (const auto &WrittenAt : llvm::make_first_range(Member.Writes))
      S.Routes.push_back(
          {.Text = formatv("{0}: {1} -> {2}", Member.Name, Place(WrittenAt),
                           Place(ReadAt)),
           .First = S.NumMarkers++,
           .NumStops = 1,
           .Kind = "def-use",
           .Description = formatv("`{0}` as written at {1} is read at {2}",
                                  Member.Name, Place(WrittenAt), Place(ReadAt)),
           .Phrase = formatv("reads_{0}_from_line_{1}", Member.Name,
                             WrittenAt.second)});
  }
}

void addDefUsePairs(Draft &D, const clang::RecordDecl &State,
                    ArrayRef<llvm::Function *> Functions, Subject &S) {
  std::map<uint64_t, Accesses> ByOffset;
  for (const clang::FieldDecl *Field : State.fields())
    if (Field->getType()->isScalarType() && !Field->isBitField() &&
        !State.isUnion())
      ByOffset[D.Unit.AST.getFieldOffset(Field) / 8].Name = Field->getName();

  const llvm::DataLayout &Layout = S.Code->getDataLayout();
  std::vector<llvm::MemIntrinsic *> Overwrites;
  for (llvm::Function *F : Functions) {
    if (F->getName().contains(GhostPrefix))
      continue;
    // To assign a local copy to the state writes all of its members.
    llvm::SmallPtrSet<const llvm::Value *, 2> Copies;
    for (llvm::Instruction &I : llvm::instructions(*F)) {
      auto *Whole = dyn_cast<llvm::MemIntrinsic>(&I);
      if (!Whole ||
          isa<llvm::GetElementPtrInst, llvm::AllocaInst>(Whole->getRawDest()))
        continue;
      auto *From = dyn_cast<llvm::AllocaInst>(Whole->getArgOperand(1));
      if (!From || !isTypeOf(From->getAllocatedType(), State)) {
        Overwrites.push_back(Whole);
        continue;
      }
      Copies.insert(From);
      const CodePlace At = placeOf(I);
      for (Accesses &Member : llvm::make_second_range(ByOffset))
        Member.Writes[{At.File, At.Line}].push_back(Whole);
    }
    for (llvm::Instruction &I : llvm::instructions(*F)) {
      auto *Field = dyn_cast<llvm::GetElementPtrInst>(&I);
      llvm::APInt Offset(64, 0);
      if (!Field || Field->getNumIndices() != 2 ||
          Copies.contains(Field->getPointerOperand()) ||
          !isTypeOf(Field->getSourceElementType(), State) ||
          !Field->accumulateConstantOffset(Layout, Offset) ||
          !ByOffset.contains(Offset.getZExtValue()))
        continue;
      Accesses &Member = ByOffset[Offset.getZExtValue()];
      for (llvm::User *U : Field->users()) {
        auto *Access = cast<llvm::Instruction>(U);
        const CodePlace At = placeOf(*Access);
        if (llvm::getLoadStorePointerOperand(Access) != Field)
          Member.Escapes = true;
        else
          (isa<llvm::StoreInst>(Access) ? Member.Writes
                                        : Member.Reads)[{At.File, At.Line}]
              .push_back(Access);
      }
    }
  }
  for (const Accesses &Member : llvm::make_second_range(ByOffset))
    if (Member.Escapes)
      D.Warnings.push_back(formatv("'{0}' has no def-use goals, since the code "
                                   "takes its address",
                                   Member.Name));
    else
      track(Member, Overwrites, S);
}

} // namespace gbt
