// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Run.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"
#include <map>

namespace gbt::sym {

using namespace llvm;

Run::Run(const Module &Code, Solver &Solve, Settings How)
    : Code(Code), Solve(Solve), Pool(Solve.pool()), Effort(Pool.meter()),
      How(std::move(How)), Objects(Pool, Code, this->How.Runtime, isAbstract()),
      Reserve(Effort.left() / 2) {
  Stack.emplace_back();
  Now.When = Paths.always();
  if (const DataLayout &Layout = Code.getDataLayout();
      Layout.isBigEndian() || Layout.getPointerSize() != 8)
    cut(*this, "a target that is not little-endian with 64 bits");
}

/// Runs what is on the stack, and goes on with the states that return.
static Term complete(Run &R) {
  schedule(R);
  R.Now = std::exchange(R.top().Raised, {});
  finish(R);
  Arrival Returned = std::exchange(R.top().Answered, {});
  const Term Result = Returned.When ? Returned.Values[0] : Term();
  R.Now = std::move(Returned);
  return Result;
}

Term callFromOutside(Run &R, const Function &F, ArrayRef<Term> Arguments) {
  if (!R.Now.When)
    return {};
  R.top().Arguments.assign(Arguments.begin(), Arguments.end());
  dispatch(R, F);
  return complete(R);
}

std::vector<const Function *> constructorsOf(const Module &Code) {
  const GlobalVariable *List = Code.getNamedGlobal("llvm.global_ctors");
  if (!List || !List->hasInitializer())
    return {};
  std::multimap<uint64_t, const Function *> Entries;
  for (const Value *Entry : List->getInitializer()->operand_values())
    if (auto *Fields = dyn_cast<ConstantStruct>(Entry))
      if (auto *F = dyn_cast<Function>(Fields->getOperand(1)))
        Entries.emplace(
            cast<ConstantInt>(Fields->getOperand(0))->getZExtValue(), F);

  const auto Functions = make_second_range(Entries);
  return {Functions.begin(), Functions.end()};
}

Machine::Machine(const Module &Code, Solver &Solve, Settings How)
    : Self(std::make_unique<Run>(Code, Solve, std::move(How))) {}
Machine::~Machine() = default;

Term Machine::allocate(uint64_t Size, bool IsSet) {
  return Self
      ->Objects[Self->Objects.allocate(Self->Now.Bytes, Object::Kind::Given,
                                       Term::word(Size),
                                       IsSet ? zeroFill() : unsetFill())]
      .Address;
}

void Machine::map(uint64_t Address, uint64_t Size) {
  Self->Objects.map(Address, Size);
}

Term Machine::addressOf(const GlobalValue &Named) {
  return Self->Objects.constant(Named);
}

Term Machine::load(Term Address, unsigned Size) {
  return sym::load(*Self, Address, Size);
}

Term Machine::isAlive(Term Address) {
  Term IsAlive = Term::truth(false);
  for (const Target &T : Self->Objects.resolve(Address))
    if (T.Object != NoObject)
      IsAlive |=
          T.When & Self->Objects.contents(Self->Now.Bytes, T.Object).IsAlive;
  return IsAlive;
}

void Machine::store(Term Address, Term Value) {
  sym::store(*Self, Address, Value);
}

void Machine::copy(Term To, Term From, uint64_t Size) {
  sym::copy(*Self, To, From, Term::word(Size));
}

void Machine::clear(Term To, uint64_t Size) {
  fill(*Self, To, Term(8, 0), Term::word(Size));
}

void Machine::assume(Term Condition) { sym::assume(*Self, Condition); }

void Machine::construct() {
  SaveAndRestore NeverFails(Self->How.FailingAllocation, Term(32, 0));
  for (const Function *Constructor : constructorsOf(Self->Code)) {
    const State Before = Self->Now;
    call(*Constructor, {});
    if (!Self->Now.When)
      Self->Now = Before;
  }
  Self->Now.Allocations = Term(32, 0);
}

Term Machine::call(const Function &F, ArrayRef<Term> Arguments) {
  return callFromOutside(*Self, F, Arguments);
}

Term Machine::isRunning() const {
  return Self->Now.When ? Self->Now.When->Whole : Term::truth(false);
}

const Trace &Machine::trace() const { return Self->Log; }
ArrayRef<Turn> Machine::turns() const { return Self->Turns; }

Trace Machine::explore(size_t Turn) {
  Run &R = *Self;
  Snapshot Own = std::exchange<Snapshot>(R, R.AtTurns[Turn]);
  Trace Log = std::exchange(R.Log, {});
  SaveAndRestore Merges(R.How.Is, Mode::Merge);
  R.Reserve = R.Effort.left() / 3;
  R.Marked.clear();
  for (Activation &A : R.Stack) {
    R.Effort.charge(500 + 5 * A.Registers.size());
    A.EnteredWhen = R.Now.When;
  }
  complete(R);
  static_cast<Snapshot &>(R) = std::move(Own);
  return std::exchange(R.Log, std::move(Log));
}

} // namespace gbt::sym
