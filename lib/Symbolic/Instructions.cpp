// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The instructions that branch, touch memory or move values.

#include "llvm/IR/Instructions.h"
#include "Run.h"
#include "llvm/IR/Constants.h"

namespace gbt::sym {

using namespace llvm;

void unsupported(Run &R, const Operation &O) {
  const std::string Reason =
      (Twine("the instruction '") + O.Source->getOpcodeName() + "'").str();
  if (!R.isAbstract())
    return cut(R, Reason);
  noteObstacle(R, Reason, *O.Source);
  for (Operand Used : O.Operands)
    R.Objects.expose(R.get(Used));
  if (O.Source->mayWriteToMemory())
    R.Objects.forget(R.Now.Bytes);
  if (O.Width)
    R.top().Registers[O.Result] = R.arbitrary(O.Width);
}

static void branch(Run &R, const Operation &O) {
  const Block &Here = R.top().Code->Blocks[R.top().CurrentBlock];
  if (Here.Check) {
    const Term Condition = R.get(O.Operands[0]);
    if (Condition != Term::truth(!Here.FailsIf)) {
      const size_t Before = R.Log.Faults.size();
      fault(R,
            FaultKind(
                cast<ConstantInt>(Here.Check->getOperand(0))->getZExtValue()),
            Here.FailsIf ? Condition : ~Condition);
      if (R.Log.Faults.size() > Before && R.Log.Faults.back().At == O.Source)
        R.Log.Faults.back().At = Here.Check;
    }
  } else if (Here.Edges.size() == 2) {
    // Were one way through each step of a checksum followed, the path would
    // leave no other input. Only within a diamond do others wait on a path.
    const Term Condition = R.get(O.Operands[0]);
    const bool Merges = Here.IsDiamond || !R.top().Waiting.empty();
    follow(R, 1,
           ~(Merges ? under(*R.Now.When, Condition) : decide(R, Condition)));
  }
  follow(R, 0);
}

static void select(Run &R, const Operation &O) {
  const Block &Here = R.top().Code->Blocks[R.top().CurrentBlock];
  const Term Value = R.get(O.Operands[0]);
  auto EdgeFor = [&](Term Constant) -> unsigned {
    R.Effort.charge(3 * Here.Cases.size());
    for (auto [Case, Edge] : zip(drop_begin(O.Operands), Here.Cases))
      if (R.get(Case) == Constant)
        return Edge;
    return 0;
  };
  if (Value.isConstant())
    return follow(R, EdgeFor(Value));

  SmallVector<Term> Conditions(Here.Edges.size(), Term::truth(false));
  if (leavesOf(Value) && !Value.node()->HasAddress) {
    const Term Taken =
        mapLeaves(Value, [&](Term Leaf) { return Term(32, EdgeFor(Leaf)); });
    for (auto [Edge, Condition] : enumerate(Conditions))
      Condition = eq(Taken, Edge);
  } else {
    Conditions[0] = Term::truth(true);
    for (auto [Case, Edge] : zip(drop_begin(O.Operands), Here.Cases)) {
      if (Edge == 0)
        continue;
      const Term Matches = under(*R.Now.When, eq(Value, R.get(Case)));
      Conditions[Edge] |= Matches;
      Conditions[0] &= ~Matches;
    }
  }
  if (R.How.Is == Mode::Follow) {
    const unsigned Edge = EdgeFor(R.Usual.evaluate(Value));
    decide(R, Conditions[Edge], Edge);
    return follow(R, Edge);
  }
  SmallVector<unsigned> Open;
  for (unsigned Edge = Conditions.size(); Edge-- > 0;)
    if (!under(*R.Now.When, Conditions[Edge]).isFalse())
      Open.push_back(Edge);
  for (unsigned Edge : Open)
    follow(R, Edge, Edge == Open.back() ? Term::truth(true) : Conditions[Edge]);
  stop(R);
}

/// After undefined behaviour the machine runs on into whatever comes next,
/// which is taken to be a return.
static void runOffTheEnd(Run &R, const Operation &O) {
  auto *Before = dyn_cast_or_null<CallInst>(O.Source->getPrevNode());
  auto *Kind = Before && Before->getCalledOperand()->getName() == FaultHook
                   ? dyn_cast<ConstantInt>(Before->getArgOperand(0))
                   : nullptr;
  if (!R.isAbstract())
    return fault(R, FaultKind::Undefined);
  // The user's own build may lack the assertions of the C++ library.
  const StringRef Name = O.Source->getFunction()->getName();
  const bool IsLibrarys =
      any_of(ArrayRef<StringRef>{"_ZSt", "_ZNS", "_ZNKS", "_ZNRS", "_ZNOS",
                                 "_ZNKRS", "_ZNKOS"},
             [&](StringRef Start) { return Name.starts_with(Start); });
  const bool IsOrderly =
      Kind ? !Kind->equalsInt(unsigned(FaultKind::Undefined)) && !IsLibrarys
           : Before || O.Source == &O.Source->getParent()->front();
  if (IsOrderly)
    return stop(R);
  leaveFor(
      R, R.top().Returned,
      R.arbitrary(R.Objects.widthOf(O.Source->getFunction()->getReturnType())));
}

static Term allocateLocal(Run &R, const Operation &O) {
  const Term Size =
      R.Pool.resize(R.get(O.Operands[0]), 64) * Term::word(O.Detail);
  const ObjectId Id = R.Objects.allocate(R.Now.Bytes, Object::Kind::Stack, Size,
                                         R.Objects.indeterminate());
  R.top().Locals.push_back(Id);
  return R.Objects[Id].Address;
}

static Term insert(Run &R, Term Whole, Term Part, unsigned Low) {
  const unsigned High = Low + Part.width();
  if (!Part.exists())
    return Whole;
  if (Low)
    Part = R.Pool.concat(Part, extract(Whole, 0, Low));
  if (High == Whole.width())
    return Part;
  return R.Pool.concat(extract(Whole, High, Whole.width() - High), Part);
}

static Term update(Run &R, const Operation &O) {
  const Term Pointer = R.get(O.Operands[0]), Given = R.get(O.Operands[1]),
             Old = load(R, Pointer, Given.width() / 8);
  if (O.Opcode == Instruction::AtomicCmpXchg) {
    const Term Matches = eq(Old, Given);
    store(R, Pointer, ite(Matches, R.get(O.Operands[2]), Old));
    return R.Pool.resize(R.Pool.concat(Matches, Old), O.Width);
  }
  const std::pair<AtomicRMWInst::BinOp, Op> Operations[] = {
      {AtomicRMWInst::Add, Op::Add},
      {AtomicRMWInst::Sub, Op::Sub},
      {AtomicRMWInst::And, Op::And},
      {AtomicRMWInst::Or, Op::Or},
      {AtomicRMWInst::Xor, Op::Xor}};
  const auto Wanted = cast<AtomicRMWInst>(O.Source)->getOperation();
  Term New = Wanted == AtomicRMWInst::Xchg ? Given : Term();
  for (auto [Theirs, Ours] : Operations)
    if (Theirs == Wanted)
      New = apply(Ours, Old, Given);
  if (New.exists())
    store(R, Pointer, New);
  else
    unsupported(R, O);
  return Old;
}

/// Devices, handlers and other threads may act around such an access.
static bool synchronizes(Run &R, const Operation &O) {
  if (!R.isAbstract() || !(O.Source->isVolatile() || O.Source->isAtomic()))
    return false;
  for (Operand Used : O.Operands)
    R.Objects.expose(R.get(Used));
  R.Objects.forget(R.Now.Bytes);
  // A proof about a system's states has then lost them.
  if (R.Abstract.Strays.exists())
    noteObstacle(R, "a volatile or atomic access", *O.Source);
  return true;
}

static Term evaluate(Run &R, const Operation &O) {
  auto Get = [&](unsigned Index) { return R.get(O.Operands[Index]); };
  switch (O.Opcode) {
  case Instruction::Alloca:
    return allocateLocal(R, O);
  case Instruction::GetElementPtr: {
    Term Offset = Term::word(O.Detail);
    for (unsigned Index = 1; Index < O.Operands.size(); Index += 2)
      Offset = Offset + R.Pool.resize(Get(Index), 64, true) * Get(Index + 1);
    return Get(0) + Offset;
  }
  case Instruction::Load:
    if (synchronizes(R, O) || !O.Width)
      return R.arbitrary(O.Width);
    return extract(load(R, Get(0), divideCeil(O.Width, 8), O.Detail), 0,
                   O.Width);
  case Instruction::Store:
    if (const Term Value = Get(0); Value.exists())
      store(R, Get(1), R.Pool.resize(Value, alignTo(Value.width(), 8)));
    synchronizes(R, O);
    return {};
  case Instruction::Fence:
    synchronizes(R, O);
    return {};
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg:
    return synchronizes(R, O) ? R.arbitrary(O.Width) : update(R, O);
  case Instruction::Select:
    return O.Width ? ite(under(*R.Now.When, Get(0)), Get(1), Get(2)) : Term();
  case Instruction::Freeze:
    return Get(0);
  case Instruction::ExtractValue:
    return O.Width ? extract(Get(0), O.Detail, O.Width) : Term();
  case Instruction::InsertValue:
    return insert(R, Get(0), Get(1), O.Detail);
  case Instruction::LandingPad:
    return land(R, O);
  default:
    const Term Result = calculate(R, O);
    if (!Result.exists())
      unsupported(R, O);
    return Result;
  }
}

void execute(Run &R, const Operation &O) {
  switch (O.Opcode) {
  case Instruction::Br:
    return branch(R, O);
  case Instruction::Switch:
    return select(R, O);
  case Instruction::Ret:
    return leaveFor(R, R.top().Returned,
                    O.Operands.empty() ? Term() : R.get(O.Operands[0]));
  case Instruction::Resume:
    R.Now.Exception = extract(R.get(O.Operands[0]), 0, 64);
    return leaveFor(R, R.top().Thrown);
  case Instruction::Unreachable:
    return runOffTheEnd(R, O);
  case Instruction::Call:
  case Instruction::Invoke:
    return beginCall(R, O);
  default:
    if (O.Source->isTerminator())
      return cut(R, "a jump of an unknown kind");
    if (const Term Result = evaluate(R, O); Result.exists())
      R.top().Registers[O.Result] = Result;
  }
}

} // namespace gbt::sym
