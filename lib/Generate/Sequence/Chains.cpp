// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Chains.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

namespace gbt {

using llvm::dyn_cast;
using llvm::isa;

/// Beyond so many values, a slice says nothing more.
constexpr size_t LargestSlice = 4000;

struct Chains::Trees {
  explicit Trees(llvm::Function &F) : Below(F) {}
  llvm::PostDominatorTree Below;
};

/// The elements of an array are one variable.
static std::pair<const void *, uint64_t>
variableAt(const llvm::Value *Pointer) {
  while (const auto *Part = dyn_cast<llvm::GEPOperator>(Pointer)) {
    const llvm::Value *Base = Part->getPointerOperand();
    if (const auto *Global = dyn_cast<llvm::GlobalVariable>(Base)) {
      llvm::APInt Offset(64, 0);
      const bool IsField =
          Global->getValueType()->isStructTy() &&
          Part->accumulateConstantOffset(Global->getDataLayout(), Offset);
      return {Global, IsField ? Offset.getZExtValue() : 0};
    }
    if (Part->getSourceElementType()->isStructTy() &&
        Part->getNumIndices() >= 2)
      return {
          Part->getSourceElementType(),
          llvm::cast<llvm::ConstantInt>(Part->getOperand(2))->getZExtValue()};
    Pointer = Base;
  }
  return {Pointer, 0};
}

Chains::Chains(const Machine &Native, const CodeMap &Map) : Native(Native) {
  for (const llvm::Function &F : *Native.subject().Code)
    if (Map.isUsers(F.getName()))
      for (const llvm::Instruction &I : llvm::instructions(F))
        if (const auto *Store = dyn_cast<llvm::StoreInst>(&I))
          Stores[variableAt(Store->getPointerOperand())].push_back(Store);
}

Chains::~Chains() = default;

const Chains::Trees &Chains::treesOf(const llvm::Function &F) {
  std::unique_ptr<Trees> &Own = Dominators[&F];
  if (!Own)
    Own = std::make_unique<Trees>(const_cast<llvm::Function &>(F));
  return *Own;
}

/// The values that one depends on, by data and by control, the nearest first. A
/// block stands for the condition of getting there.
class Chains::Slice {
public:
  Slice(Chains &Owner, const llvm::Instruction &Target) : Owner(Owner) {
    Values.insert(&Target);
    for (size_t Next = 0; Next < std::min(Values.size(), LargestSlice); ++Next)
      follow(*Values[Next]);
  }

  llvm::SetVector<const llvm::Value *> Values;

private:
  void follow(const llvm::Value &V);
  void followControl(const llvm::BasicBlock &Block);
  template <typename Visitor>
  void forEachCall(const llvm::Function &F, Visitor Visit) {
    for (const llvm::User *U : F.users())
      if (const auto *Call = dyn_cast<llvm::CallBase>(U))
        Visit(*Call);
  }

  Chains &Owner;
};

void Chains::Slice::followControl(const llvm::BasicBlock &Block) {
  const llvm::Function &F = *Block.getParent();
  const llvm::PostDominatorTree &Below = Owner.treesOf(F).Below;
  for (const llvm::BasicBlock &Other : F) {
    if (Other.getTerminator()->getNumSuccessors() < 2 ||
        Below.properlyDominates(&Block, &Other) ||
        llvm::none_of(llvm::successors(&Other), [&](const auto *Next) {
          return Below.dominates(&Block, Next);
        }))
      continue;
    Values.insert(Other.getTerminator());
    Values.insert(&Other);
  }
  forEachCall(F, [&](auto &Call) { Values.insert(Call.getParent()); });
}

void Chains::Slice::follow(const llvm::Value &V) {
  if (const auto *Block = dyn_cast<llvm::BasicBlock>(&V))
    return followControl(*Block);
  if (const auto *Parameter = dyn_cast<llvm::Argument>(&V))
    return forEachCall(*Parameter->getParent(), [&](auto &Call) {
      if (Parameter->getArgNo() < Call.arg_size())
        Values.insert(Call.getArgOperand(Parameter->getArgNo()));
    });
  const auto *I = dyn_cast<llvm::Instruction>(&V);
  if (!I)
    return;
  for (const llvm::Value *Operand : I->operands())
    if (isa<llvm::Instruction, llvm::Argument>(Operand))
      Values.insert(Operand);
  if (const auto *Load = dyn_cast<llvm::LoadInst>(I)) {
    for (const llvm::Instruction *Store :
         Owner.Stores.lookup(variableAt(Load->getPointerOperand()))) {
      Values.insert(Store->getOperand(0));
      Values.insert(Store->getParent());
    }
  } else if (const auto *Phi = dyn_cast<llvm::PHINode>(I)) {
    for (const llvm::BasicBlock *From : Phi->blocks()) {
      Values.insert(From);
      Values.insert(From->getTerminator());
    }
  } else if (const auto *Call = dyn_cast<llvm::CallBase>(I)) {
    if (const llvm::Function *Callee = Call->getCalledFunction())
      for (const llvm::BasicBlock &Block : *Callee)
        if (isa<llvm::ReturnInst>(Block.getTerminator()))
          Values.insert(Block.getTerminator());
  }
}

const llvm::BitVector &Chains::linksOf(uint32_t Target) {
  const ArrayRef<const llvm::Instruction *> Comparers = Native.comparers();
  const auto [Links, IsNew] = Known.try_emplace(Target, Comparers.size());
  if (IsNew && Comparers[Target]) {
    const Slice Behind(*this, *Comparers[Target]);
    for (auto [Index, I] : llvm::enumerate(Comparers))
      Links->second[Index] = Behind.Values.contains(I);
  }
  return Links->second;
}

} // namespace gbt
