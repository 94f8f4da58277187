// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a run decides, and what it notes in its trace.

#include "Run.h"
#include "llvm/Support/Path.h"

namespace gbt::sym {

const Operation *currentOperation(const Activation &A) {
  return A.Code ? &A.Code->Operations[std::max(A.NextOperation, 1U) - 1]
                : nullptr;
}

static Event eventOf(Run &R, Term If) {
  Event E{R.Now.When->Whole & If, R.Log.IsSafe, R.Log.IsExact};
  for (const Activation &A : llvm::reverse(R.Stack)) {
    if (!A.Code)
      break;
    E.At = currentOperation(A)->Source;
    const llvm::Function &F = *A.Code->Source;
    if (F.getParent() == &R.Code && !isModel(F) &&
        (!R.How.IsUsers || R.How.IsUsers(F)))
      break;
  }
  return E;
}

std::string describe(const Cut &C) {
  const CodePlace At = C.At ? placeOf(*C.At) : CodePlace();
  if (At.File.empty())
    return C.Reason;
  return (C.Reason + " at " + llvm::sys::path::filename(At.File) + ":" +
          Twine(At.Line))
      .str();
}

void assume(Run &R, Term Condition) {
  if (R.Now.When)
    R.Now.When = R.Paths.narrow(R.Now.When, under(*R.Now.When, Condition));
  if (!R.Now.When)
    stop(R);
}

/// Keeps a turn at the first few decisions of a kind, and ever more rarely.
static void noteTurn(Run &R, Term Untaken, unsigned Way) {
  constexpr size_t MostTurns = 400, MostDepth = 100;
  const Activation &Caller = R.Stack[R.Stack.size() - 2];
  const uint32_t Repetition =
      R.Decisions[{currentOperation(R.top()), currentOperation(Caller), Way}]++;
  if (R.Stack.size() > MostDepth ||
      R.Turns.size() >= (Repetition ? MostTurns : 2 * MostTurns) ||
      (Repetition > 8 && !llvm::isPowerOf2_32(Repetition)))
    return;
  const Guard *Other = R.Paths.narrow(R.Now.When, Untaken);
  if (!Other)
    return;
  for (const Activation &A : R.Stack)
    R.Effort.charge(500 + 5 * A.Registers.size());
  R.Turns.push_back({Other->Whole, Repetition});
  Snapshot &There = R.AtTurns.emplace_back(R);
  There.Now.When = Other;
  There.Stack.back().IsCalling = false;
  --There.Stack.back().NextOperation;
}

Term decide(Run &R, Term Condition, unsigned Way) {
  Condition = under(*R.Now.When, Condition);
  if (Condition.isConstant() || R.How.Is != Mode::Follow || !R.top().Code)
    return Condition;
  const bool Holds = R.Usual.satisfies(Condition);
  noteTurn(R, Holds ? ~Condition : Condition, 2 * Way + Holds);
  if (const Guard *Taken =
          R.Paths.narrow(R.Now.When, Holds ? Condition : ~Condition))
    R.Now.When = Taken;
  return Term::truth(Holds);
}

void mark(Run &R, Term Number) {
  if (Number.isConstant() && R.How.WantsMarker &&
      !R.How.WantsMarker(Number.value()))
    return;
  if (!Number.isConstant() ||
      R.Marked.insert({R.Now.When, Number.value()}).second)
    R.Log.Markers.push_back({eventOf(R, Term::truth(true)), Number});
}

void fault(Run &R, FaultKind Kind, Term If) {
  if (If.isFalse() || !R.Now.When || R.isAbstract())
    return;
  If = under(*R.Now.When, If);
  if (If.isFalse())
    return;
  R.Log.Faults.push_back({eventOf(R, If), Kind});
  // Kept out of the guard, it does not hinder states from joining up again.
  if (If.isTrue() || R.How.Is == Mode::Follow)
    assume(R, ~If);
  else
    R.Log.IsSafe &= ~R.Log.Faults.back().When;
}

void doubt(Run &R, const Twine &Reason, Term If, bool IsForEffort) {
  if (!R.Now.When || If.isFalse())
    return;
  R.Effort.charge(300);
  R.Log.Cuts.push_back({eventOf(R, If), Reason.str(), IsForEffort});
  // An abstract run is never exact, and notes only what effort would change.
  if (R.How.Is == Mode::Follow)
    R.Log.IsExact &= ~If;
  else if (IsForEffort || !R.isAbstract())
    R.Log.IsExact &= ~R.Log.Cuts.back().When;
}

void cut(Run &R, const Twine &Reason, bool IsForEffort) {
  R.IsPartial |= R.Now.When != nullptr;
  if (R.Now.When)
    R.Log.Cuts.push_back(
        {eventOf(R, Term::truth(true)), Reason.str(), IsForEffort});
  stop(R);
}

void finish(Run &R) {
  if (R.Now.When)
    R.Log.HasEnded |= R.Now.When->Whole;
  stop(R);
}

Term pin(Run &R, Term T, const Twine &Needs) {
  const Term Value = R.Usual.evaluate(T);
  R.IsPartial |= Value != T;
  doubt(R, Needs + " that depends on the input", ~eq(T, Value));
  return Value;
}

bool mayHold(Run &R, Term Condition) {
  Condition = under(*R.Now.When, Condition);
  return R.Solve.solve(R.Now.When->Whole & Condition, R.Effort.left() / 16)
             .Exists != Answer::No;
}

} // namespace gbt::sym
