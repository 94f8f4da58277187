// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CountPaths.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace gbt {

using namespace llvm;

/// Each probe of a path takes room in the model.
constexpr size_t LongestPath = 64;
/// How many paths may lead on together. Each takes a counter, and more of them
/// pay only where an increment is atomic.
constexpr size_t MostPlainPaths = 4, MostAtomicPaths = 16;

namespace {

/// What has been passed and not yet counted.
struct Pending {
  /// One for each way to get here.
  std::vector<ProbePath> Paths;
  /// The number of the one that was.
  Value *Taken = nullptr;

  bool isEmpty() const { return all_of(Paths, std::mem_fn(&ProbePath::empty)); }
  bool operator==(const Pending &) const = default;
};

struct BlockFacts {
  /// What is pending may be left to the successors.
  bool CanPassOn = false;
  /// It has to count anyway, soon enough to count what it is passed as well.
  bool Absorbs = false;
  /// What it has left to its successors.
  std::optional<Pending> PassedOn;
};

class PathCounter {
public:
  PathCounter(llvm::Function &F, const Marks &Placed, CounterArray &Counters)
      : F(F), Zero(ConstantInt::get(Type::getInt32Ty(F.getContext()), 0)),
        Placed(Placed), Counters(Counters),
        MostPaths(Counters.isAtomic() ? MostAtomicPaths : MostPlainPaths) {}

  void run();

private:
  Pending nothing() const { return {{{}}, Zero}; }
  bool stops(Instruction &I) const;
  bool canPassOn(BasicBlock &Block) const;
  void survey(BasicBlock &Block);
  Pending join(BasicBlock &Block);
  void extend(Pending &P, const Mark &M);
  void lower(BasicBlock &Block);

  llvm::Function &F;
  Value *const Zero;
  const Marks &Placed;
  CounterArray &Counters;
  const size_t MostPaths;
  DenseMap<const BasicBlock *, BlockFacts> Facts;
  SmallPtrSet<const BasicBlock *, 16> LoopHeaders;
};

} // namespace

/// At a volatile or atomic access, a program may wait or a device may fault.
bool PathCounter::stops(Instruction &I) const {
  if (I.isTerminator())
    return !isa<BranchInst, SwitchInst>(I);
  return !isGuaranteedToTransferExecutionToSuccessor(&I) || I.isVolatile() ||
         I.isAtomic();
}

/// Passing on must save an increment on some way, and add none to the code.
bool PathCounter::canPassOn(BasicBlock &Block) const {
  SmallPtrSet<BasicBlock *, 4> Absorbing, Others;
  for (BasicBlock *Next : successors(&Block)) {
    const auto Known = Facts.find(Next);
    const bool Absorbs = Known != Facts.end() && Known->second.Absorbs;
    const bool IsJoin = !Next->getUniquePredecessor();
    if (LoopHeaders.contains(Next) || (IsJoin && !Absorbs))
      return false;
    (Absorbs ? Absorbing : Others).insert(Next);
  }
  return !stops(*Block.getTerminator()) && !Absorbing.empty() &&
         Others.size() <= 1;
}

/// Its successors have been surveyed, but for the headers of loops.
void PathCounter::survey(BasicBlock &Block) {
  BlockFacts Own{.CanPassOn = canPassOn(Block)};
  const auto First = find_if(Block, [&](Instruction &I) {
    const std::optional<Mark> M = Placed.at(I);
    return M ? !M->Amount && M->NumChoices <= MostPaths : stops(I);
  });
  if (First != Block.end())
    Own.Absorbs = Placed.at(*First).has_value();
  else
    Own.Absorbs = Own.CanPassOn &&
                  all_of(successors(&Block),
                         [&](BasicBlock *Next) { return Facts[Next].Absorbs; });
  Facts[&Block] = std::move(Own);
}

Pending PathCounter::join(BasicBlock &Block) {
  if (pred_empty(&Block))
    return nothing();
  const Pending Nothing = nothing();
  auto PassedBy = [&](BasicBlock *Before) -> const Pending & {
    const std::optional<Pending> &Passed = Facts.find(Before)->second.PassedOn;
    return Passed ? *Passed : Nothing;
  };
  const Pending &Some = PassedBy(*pred_begin(&Block));
  if (all_of(predecessors(&Block),
             [&](BasicBlock *Before) { return PassedBy(Before) == Some; }))
    return Some;

  PHINode *Taken = IRBuilder(&Block, Block.begin())
                       .CreatePHI(Zero->getType(), pred_size(&Block));
  Pending Joined{{}, Taken};
  std::map<std::vector<ProbePath>, size_t> Firsts;
  SmallDenseMap<BasicBlock *, Value *> Incoming;
  for (BasicBlock *Before : predecessors(&Block)) {
    Value *&Renumbered = Incoming[Before];
    if (!Renumbered) {
      const Pending &Passed = PassedBy(Before);
      const auto [Known, IsNew] =
          Firsts.try_emplace(Passed.Paths, Joined.Paths.size());
      if (IsNew)
        append_range(Joined.Paths, Passed.Paths);
      IRBuilder AtEnd(Before->getTerminator());
      Renumbered = AtEnd.CreateAdd(Passed.Taken, AtEnd.getInt32(Known->second));
    }
    Taken->addIncoming(Renumbered, Before);
  }
  return Joined;
}

void PathCounter::extend(Pending &P, const Mark &M) {
  if (M.Choice) {
    IRBuilder Builder(M.Call);
    P.Taken = Builder.CreateAdd(
        P.Taken,
        Builder.CreateMul(Builder.CreateZExt(M.Choice, Zero->getType()),
                          Builder.getInt32(P.Paths.size())));
  }
  // All the paths with the first choice, then all with the second, and so on.
  const size_t NumBefore = P.Paths.size();
  P.Paths.reserve(NumBefore * M.NumChoices);
  while (P.Paths.size() < NumBefore * M.NumChoices)
    P.Paths.push_back(P.Paths[P.Paths.size() - NumBefore]);
  for (auto [Index, Path] : enumerate(P.Paths))
    Path.push_back(M.First + Index / NumBefore);
}

/// Its predecessors have been lowered, but for those that jump back.
void PathCounter::lower(BasicBlock &Block) {
  Pending P = join(Block);
  // As early as can be, so that a call at the end stays a tail call.
  Instruction *Latest = &*Block.getFirstInsertionPt();
  auto Count = [&](Pending &Some, Instruction *At, Value *Amount = nullptr) {
    IRBuilder Builder(At);
    if (!Some.isEmpty())
      Counters.count(Builder, Some.Paths, Some.Taken, Amount);
    Some = nothing();
  };
  for (Instruction &I : Block) {
    const std::optional<Mark> M = Placed.at(I);
    if (!M) {
      if (stops(I))
        Count(P, Latest);
    } else if (M->Amount ||
               (M->Choice && M->NumChoices * P.Paths.size() > MostPaths)) {
      Pending Alone = nothing();
      extend(Alone, *M);
      Count(Alone, &I, M->Amount);
    } else {
      if (P.Paths.front().size() >= LongestPath)
        Count(P, Latest);
      extend(P, *M);
      Latest = &I;
    }
  }

  BlockFacts &Own = Facts[&Block];
  if (Own.CanPassOn &&
      (P.Paths.size() == 1 ||
       P.Paths.size() * succ_size(&Block) <= MostPaths) &&
      all_of(P.Paths, [](auto &Path) { return Path.size() <= LongestPath; }))
    Own.PassedOn = std::move(P);
  else
    Count(P, Latest);
}

void PathCounter::run() {
  EliminateUnreachableBlocks(F);
  const SmallVector<BasicBlock *> PostOrder(post_order(&F));
  SmallPtrSet<BasicBlock *, 32> Later;
  for (BasicBlock *Block : PostOrder) {
    for (BasicBlock *Next : successors(Block))
      if (!Later.contains(Next))
        LoopHeaders.insert(Next);
    Later.insert(Block);
  }
  for (BasicBlock *Block : PostOrder)
    survey(*Block);
  for (BasicBlock *Block : reverse(PostOrder))
    lower(*Block);
}

void countPaths(llvm::Function &F, const Marks &Placed,
                CounterArray &Counters) {
  PathCounter(F, Placed, Counters).run();
}

} // namespace gbt
