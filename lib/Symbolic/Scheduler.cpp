// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which state runs next, where states merge, and when a loop has run enough.

#include "Run.h"

namespace gbt::sym {

void merge(Run &R, Arrival &Into, Arrival From) {
  if (!From.When)
    return;
  if (!Into.When) {
    Into = std::move(From);
    return;
  }
  R.Effort.charge(300 + 5 * Into.Values.size());
  const auto [Either, Keeps] = R.Paths.join(Into.When, From.When);
  Into.When = Either;
  R.Objects.merge(Into.Bytes, From.Bytes, Keeps);
  Into.Exception = ite(Keeps, Into.Exception, From.Exception);
  Into.Allocations = ite(Keeps, Into.Allocations, From.Allocations);
  for (auto [Ours, Theirs] : llvm::zip(Into.Values, From.Values))
    if (Theirs.exists())
      Ours = Ours.exists() ? ite(Keeps, Ours, Theirs) : Theirs;
}

void leaveFor(Run &R, Arrival &Into, Term Value) {
  merge(R, Into, {std::exchange(R.Now, {}), {Value}});
}

static void wait(Run &R, uint32_t At, Arrival There) {
  auto &Waiting = R.top().Waiting;
  auto Position = llvm::partition_point(
      Waiting, [&](const auto &Other) { return Other.first > At; });
  if (Position != Waiting.end() && Position->first == At)
    merge(R, Position->second, std::move(There));
  else
    Waiting.emplace(Position, At, std::move(There));
}

/// Counts an iteration. Returns whether more are beyond the bounds.
static bool hasRunEnough(Run &R, LoopProgress &Loop) {
  ++Loop.Iterations;
  if (R.How.Is == Mode::Follow)
    return false;
  if (std::exchange(Loop.When, R.Now.When) == R.Now.When)
    return R.isAbstract() &&
           (Loop.Iterations > R.Abstract.Level.MostIterations || R.isHurried());
  const bool IsEnough = ++Loop.Forks > R.How.Unrolling || R.isHurried();
  const bool IsWorthAsking =
      IsEnough ? R.isAbstract() && R.How.Unrolling
               : Loop.Forks >= 8 && llvm::isPowerOf2_32(Loop.Forks);
  if (IsWorthAsking && !mayHold(R, Term::truth(true)))
    stop(R);
  return IsEnough;
}

void follow(Run &R, unsigned EdgeIndex, Term If) {
  if (!R.Now.When || If.isFalse())
    return;
  Activation &A = R.top();
  const Edge &Out = A.Code->Blocks[A.CurrentBlock].Edges[EdgeIndex];
  Arrival There;
  if (If.isTrue()) {
    static_cast<State &>(There) = std::exchange(R.Now, {});
  } else {
    static_cast<State &>(There) = R.Now;
    There.When = R.Paths.narrow(R.Now.When, If);
    R.Now.When = R.Paths.narrow(R.Now.When, ~If);
    if (!There.When)
      return;
  }
  R.Effort.charge(40);
  for (Operand Value : Out.Values)
    There.Values.push_back(R.get(Value));
  if (!A.Code->IsRegular) {
    R.Effort.charge(3 * A.Registers.size());
    There.Values.append(A.Registers.begin(), A.Registers.end());
  }
  if (Out.To <= A.CurrentBlock) {
    std::swap<State>(R.Now, There);
    if (hasRunEnough(R, A.Tangles))
      cut(R, "a loop", /*IsForEffort=*/true);
    std::swap<State>(R.Now, There);
  }
  if (There.When)
    wait(R, Out.To, std::move(There));
}

static void enterNextBlock(Run &R) {
  Activation &A = R.top();
  auto &[Position, There] = A.Waiting.back();
  uint32_t At = Position;
  SmallVector<Term, 2> Values = std::move(There.Values);
  R.Now = std::move(There);
  A.Waiting.pop_back();

  const uint32_t Ends = A.Code->Blocks[At].Ends;
  if (Ends != Block::None)
    At = A.Code->Loops[Ends].Header;
  const Block &Next = A.Code->Blocks[At];
  if (Ends != Block::None) {
    if (A.Loops[Ends].IsSummarized)
      return closeSummary(R, Ends, Values);
    if (hasRunEnough(R, A.Loops[Ends]) && R.Now.When) {
      if (!R.isAbstract())
        return cut(R, "a loop", /*IsForEffort=*/true);
      summarize(R, Ends, Values);
    }
  } else if (Next.Starts != Block::None) {
    A.Loops[Next.Starts] = {.When = R.Now.When};
  }
  if (!A.Code->IsRegular)
    llvm::copy(ArrayRef(Values).drop_front(Next.Phis.size()),
               A.Registers.begin());
  for (auto [Phi, Value] : llvm::zip(Next.Phis, Values))
    A.Registers[Phi] = Value;
  A.CurrentBlock = At;
  A.NextOperation = Next.FirstOperation;
}

static void abandon(Run &R) {
  R.Now.When = R.Stack[1].EnteredWhen;
  cut(R, "the end of the budget", /*IsForEffort=*/true);
  // The runs that have returned already still count.
  R.Stack.resize(2);
  endActivation(R);
}

void schedule(Run &R) {
  while (R.Stack.size() > 1) {
    if (R.Effort.isExhausted() || R.Pool.isFull() || R.Objects.isFull())
      return abandon(R);
    Activation &A = R.top();
    R.Effort.charge(25);
    if (R.Now.When)
      execute(R, A.Code->Operations[A.NextOperation++]);
    else if (A.IsCalling)
      continueCall(R);
    else if (!A.Waiting.empty())
      enterNextBlock(R);
    else
      endActivation(R);
  }
}

} // namespace gbt::sym
