// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Routine.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include <set>

namespace gbt::sym {

using namespace llvm;

namespace {
class Decoder {
public:
  Decoder(const Function &F, Storage &Objects)
      : F(F), Objects(Objects), Layout(Objects.layout()),
        Dominators(const_cast<Function &>(F)), Loops(Dominators) {}

  Routine run();

private:
  void place(const Loop *Within);
  Operand constant(Term Value, unsigned Width);
  Operand operandOf(const Value *V);
  void decodeAddress(const GetElementPtrInst &I, Operation &Decoded);
  uint64_t bitOffset(Type *Within, ArrayRef<unsigned> Indices) const;
  void decodeInstruction(const Instruction &I);
  void decodeEdges(const BasicBlock &From, Block &Decoded);
  void describe(const Loop &L, LoopFacts &Facts);
  bool isDiamond(uint32_t Fork) const;
  void noteOddJump(const Instruction &At, StringRef Name) {
    if (!Result.OddJump)
      std::tie(Result.OddJump, Result.OddJumpName) = std::pair(&At, Name);
  }

  const Function &F;
  Storage &Objects;
  const DataLayout &Layout;
  DominatorTree Dominators;
  LoopInfo Loops;
  Routine Result;
  /// In reverse post-order, the blocks and the headers of loops directly in it.
  DenseMap<const Loop *, std::vector<const BasicBlock *>> Members;
  /// Null where a loop ends.
  std::vector<const BasicBlock *> Order;
  std::vector<const Loop *> LoopOrder;
  DenseMap<const BasicBlock *, uint32_t> Positions, Ends;
  DenseMap<const Value *, Operand> Operands;
  bool HasUnknownConstant = false;
};
} // namespace

void Decoder::place(const Loop *Within) {
  for (const BasicBlock *Member : Members.find(Within)->second) {
    const Loop *Inner = Loops.getLoopFor(Member);
    if (Inner == Within) {
      Positions[Member] = Order.size();
      Order.push_back(Member);
      Result.Blocks.emplace_back();
      continue;
    }
    const uint32_t Header = Order.size();
    place(Inner);
    Ends[Member] = Order.size();
    Order.push_back(nullptr);
    Result.Blocks.emplace_back().Ends = Result.Loops.size();
    Result.Blocks[Header].Starts = Result.Loops.size();
    Result.Loops.push_back({.Header = Header});
    LoopOrder.push_back(Inner);
  }
}

Operand Decoder::constant(Term Value, unsigned Width) {
  Result.Constants.push_back({Value, Width});
  return ~Operand(Result.Constants.size() - 1);
}

Operand Decoder::operandOf(const Value *V) {
  if (auto Known = Operands.find(V); Known != Operands.end())
    return Known->second;
  const unsigned Width = Objects.widthOf(V->getType());
  auto *C = dyn_cast<Constant>(V);
  if (!C || !Width || isa<UndefValue>(C))
    return constant({}, C ? Width : 0);
  const Term Value = Objects.constant(*C);
  if (Value.exists())
    return Operands[V] = constant(Value, Width);
  HasUnknownConstant = true;
  return constant({}, Width);
}

void Decoder::decodeAddress(const GetElementPtrInst &I, Operation &Decoded) {
  Decoded.Operands = {operandOf(I.getPointerOperand())};
  for (auto Step = gep_type_begin(I); Step != gep_type_end(I); ++Step) {
    auto *Known = dyn_cast<ConstantInt>(Step.getOperand());
    if (StructType *Struct = Step.getStructTypeOrNull()) {
      Decoded.Detail += Layout.getStructLayout(Struct)->getElementOffset(
          Known->getZExtValue());
      continue;
    }
    const uint64_t Stride = Step.getSequentialElementStride(Layout);
    if (Known)
      Decoded.Detail +=
          Stride * Known->getValue().sextOrTrunc(64).getZExtValue();
    else
      Decoded.Operands.append(
          {operandOf(Step.getOperand()), constant(Term::word(Stride), 64)});
  }
}

uint64_t Decoder::bitOffset(Type *Within, ArrayRef<unsigned> Indices) const {
  uint64_t Offset = 0;
  for (unsigned Index : Indices) {
    auto *Struct = dyn_cast<StructType>(Within);
    Within = Within->getContainedType(Struct ? Index : 0);
    Offset += Struct ? Layout.getStructLayout(Struct)->getElementOffset(Index)
                     : Layout.getTypeAllocSize(Within) * Index;
  }
  return 8 * Offset;
}

/// Whether each part of this result is worked out where it is extracted, which
/// spares a wide pair.
static bool isTakenApart(const WithOverflowInst &Pair) {
  return all_of(Pair.users(), [&](const User *U) {
    auto *Part = dyn_cast<ExtractValueInst>(U);
    return Part && Part->getParent() == Pair.getParent();
  });
}

/// Whether \p I computes with values that the engine can only move about.
static bool isExotic(const Instruction &I) {
  auto IsOdd = [](const Value *V) {
    Type *T = V->getType();
    return T->isVectorTy() || T->isBFloatTy() || T->isPPC_FP128Ty();
  };
  if (isa<LoadInst, StoreInst, BitCastInst, ReturnInst, ExtractValueInst,
          InsertValueInst>(I) ||
      (isa<CallBase>(I) && !isa<IntrinsicInst>(I)))
    return false;
  return IsOdd(&I) || any_of(I.operand_values(), IsOdd);
}

void Decoder::decodeInstruction(const Instruction &I) {
  auto *Pair = dyn_cast<WithOverflowInst>(&I);
  if (I.isDebugOrPseudoInst() || (Pair && isTakenApart(*Pair) && !isExotic(I)))
    return;
  Operation Decoded{&I, uint16_t(I.getOpcode()), Operands.lookup(&I),
                    Objects.widthOf(I.getType())};
  HasUnknownConstant = false;
  auto *Call = dyn_cast<CallBase>(&I);
  if (Call) {
    for (const Value *Argument : Call->args())
      Decoded.Operands.push_back(operandOf(Argument));
    Decoded.Operands.push_back(operandOf(Call->getCalledOperand()));
    if (Call->hasFnAttr(Attribute::ReturnsTwice) ||
        Call->getIntrinsicID() == Intrinsic::eh_sjlj_setjmp)
      noteOddJump(I, "a call that may return twice");
    else if (isa<CallBrInst>(I))
      noteOddJump(I, "a jump from inline assembly");
  } else if (auto *Switch = dyn_cast<SwitchInst>(&I)) {
    Decoded.Operands.push_back(operandOf(Switch->getCondition()));
    for (const auto &Case : Switch->cases())
      Decoded.Operands.push_back(operandOf(Case.getCaseValue()));
  } else {
    for (const Value *V : I.operand_values())
      if (!isa<BasicBlock>(V))
        Decoded.Operands.push_back(operandOf(V));
  }

  if (isExotic(I) || (HasUnknownConstant && !I.isTerminator() && !Call)) {
    Decoded.Opcode = Operation::Unsupported;
  } else if (auto *Address = dyn_cast<GetElementPtrInst>(&I)) {
    decodeAddress(*Address, Decoded);
  } else if (auto *Load = dyn_cast<LoadInst>(&I)) {
    Decoded.Detail = isSourceRead(*Load);
  } else if (auto *Local = dyn_cast<AllocaInst>(&I)) {
    Decoded.Detail = Layout.getTypeAllocSize(Local->getAllocatedType());
  } else if (auto *Insert = dyn_cast<InsertValueInst>(&I)) {
    Decoded.Detail = bitOffset(I.getType(), Insert->getIndices());
  } else if (auto *Part = dyn_cast<ExtractValueInst>(&I)) {
    const Value *Whole = Part->getAggregateOperand();
    Decoded.Detail = bitOffset(Whole->getType(), Part->getIndices());
    Pair = dyn_cast<WithOverflowInst>(Whole);
    if (Pair && isTakenApart(*Pair) && !isExotic(*Pair)) {
      const unsigned Opcode = Pair->getBinaryOp();
      const Op Is = Opcode == Instruction::Add   ? Op::Add
                    : Opcode == Instruction::Sub ? Op::Sub
                                                 : Op::Mul;
      Decoded.Operands = {operandOf(Pair->getLHS()), operandOf(Pair->getRHS())};
      Decoded.Opcode = Decoded.Detail ? unsigned(Operation::Overflow) : Opcode;
      Decoded.Detail = 2 * unsigned(Is) + Pair->isSigned();
    }
  } else if (isa<IndirectBrInst>(I)) {
    noteOddJump(I, "a computed goto");
    Decoded.Opcode = Instruction::Switch;
    for (const BasicBlock *To : successors(&I)) {
      const BlockAddress *Label = BlockAddress::lookup(To);
      Decoded.Operands.push_back(Label ? operandOf(Label) : constant({}, 64));
    }
  }
  Result.Operations.push_back(std::move(Decoded));
}

/// Whether \p Detour only reports a fault on the way to \p Next.
static bool isCheck(const BasicBlock &Detour, const BasicBlock &Next) {
  auto *Call = dyn_cast<CallInst>(&Detour.front());
  return Call && Call->getCalledOperand()->getName() == FaultHook &&
         isa<ConstantInt>(Call->getArgOperand(0)) &&
         Call->getNextNode()->isTerminator() &&
         Detour.getSingleSuccessor() == &Next && Next.phis().empty();
}

void Decoder::decodeEdges(const BasicBlock &From, Block &Decoded) {
  const Instruction *Last = From.getTerminator();
  SmallVector<const BasicBlock *> Distinct;
  for (const BasicBlock *To : successors(&From)) {
    const uint32_t Index = find(Distinct, To) - Distinct.begin();
    if (isa<IndirectBrInst>(Last) ||
        (isa<SwitchInst>(Last) && !Distinct.empty()))
      Decoded.Cases.push_back(Index);
    if (Index == Distinct.size())
      Distinct.push_back(To);
  }
  for (unsigned Side = 0; Side < 2; ++Side)
    if (Last->getOpcode() == Instruction::Br && Distinct.size() == 2 &&
        isCheck(*Distinct[Side], *Distinct[1 - Side])) {
      Decoded.Check = &Distinct[Side]->front();
      Decoded.FailsIf = Side == 0;
      Distinct.erase(Distinct.begin() + Side);
    }

  for (const BasicBlock *To : Distinct) {
    const bool Repeats =
        Loops.isLoopHeader(To) && Loops.getLoopFor(To)->contains(&From);
    Edge &Out = Decoded.Edges.emplace_back();
    Out.To = (Repeats ? Ends : Positions).lookup(To);
    if (Out.To <= Positions.lookup(&From)) {
      Result.IsRegular = false;
      noteOddJump(*Last, "a loop with several entries");
    }
    for (const PHINode &Phi : To->phis())
      Out.Values.push_back(operandOf(Phi.getIncomingValueForBlock(&From)));
  }
}

void Decoder::describe(const Loop &L, LoopFacts &Facts) {
  SetVector<Operand> Inputs;
  for (const BasicBlock *Member : L.blocks())
    for (const Instruction &I : *Member) {
      if (I.mayWriteToMemory() || isa<CallBase>(I))
        Facts.Writers.push_back(&I);
      for (const Value *V : I.operand_values())
        if (isa<Instruction, Argument>(V) && L.isLoopInvariant(V))
          Inputs.insert(operandOf(V));
    }
  Facts.Inputs.assign(Inputs.begin(), Inputs.end());
  uint32_t Position = 0;
  for (const PHINode &Phi : L.getHeader()->phis()) {
    for (const User *U : Phi.users())
      if (auto *Compare = dyn_cast<ICmpInst>(U); Compare && L.contains(Compare))
        for (const Value *Other : Compare->operand_values())
          if (L.isLoopInvariant(Other) && !isa<UndefValue>(Other))
            Facts.Bounds.emplace_back(Position, operandOf(Other));
    ++Position;
  }
}

static bool onlyComputes(const Instruction &I) {
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    const StringRef Name = Call->getCalledOperand()->getName();
    return Name == MarkHook || Name == FaultHook || Name == SwitchHook ||
           (isa<IntrinsicInst>(I) && Call->doesNotAccessMemory());
  }
  if (I.isTerminator())
    return I.getOpcode() == Instruction::Br;
  return !I.mayWriteToMemory() && !isa<AllocaInst>(I);
}

bool Decoder::isDiamond(uint32_t Fork) const {
  constexpr unsigned MostBlocks = 24;
  if (Result.Blocks[Fork].Edges.size() != 2)
    return false;
  std::set<uint32_t> Ahead;
  for (uint32_t At = Fork, NumBlocks = 0; NumBlocks < MostBlocks; ++NumBlocks) {
    for (const Edge &Out : Result.Blocks[At].Edges)
      Ahead.insert(Out.To);
    At = Ahead.extract(Ahead.begin()).value();
    const Block &Next = Result.Blocks[At];
    if (!Order[At] || any_of(Order[At]->phis(), [](const PHINode &Phi) {
          return Phi.getType()->isPointerTy();
        }))
      return false;
    if (Ahead.empty())
      return true;
    if (Next.Starts != Block::None || !all_of(*Order[At], onlyComputes))
      return false;
  }
  return false;
}

Routine Decoder::run() {
  Result.Source = &F;
  for (const Argument &Parameter : F.args())
    Operands[&Parameter] = Result.NumRegisters++;
  for (const BasicBlock *B : ReversePostOrderTraversal<const Function *>(&F)) {
    const Loop *L = Loops.getLoopFor(B);
    if (L && L->getHeader() == B)
      Members[L->getParentLoop()].push_back(B);
    Members[L].push_back(B);
    for (const Instruction &I : *B)
      if (!I.getType()->isVoidTy())
        Operands[&I] = Result.NumRegisters++;
  }
  place(nullptr);
  for (auto [Source, Decoded] : zip(Order, Result.Blocks)) {
    if (!Source)
      continue;
    Decoded.FirstOperation = Result.Operations.size();
    for (const Instruction &I : *Source)
      if (isa<PHINode>(I))
        Decoded.Phis.push_back(operandOf(&I));
      else
        decodeInstruction(I);
    decodeEdges(*Source, Decoded);
  }
  for (auto [L, Facts] : zip(LoopOrder, Result.Loops)) {
    if (!L->isLCSSAForm(Dominators)) {
      Result.IsRegular = false;
      noteOddJump(*L->getHeader()->getTerminator(), "an unusual loop");
    }
    describe(*L, Facts);
  }
  for (auto [Position, Decoded] : enumerate(Result.Blocks))
    Decoded.IsDiamond = Result.IsRegular && isDiamond(Position);
  return std::move(Result);
}

Routine decode(const Function &F, Storage &Objects) {
  return Decoder(F, Objects).run();
}

} // namespace gbt::sym
