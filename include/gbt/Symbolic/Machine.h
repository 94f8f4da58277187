// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Executes IR, as Prepare.h describes it, on terms.
//
//   Machine M(Code, Solve, {.Is = Mode::Merge});
//   Term Buffer = M.allocate(4);
//   M.store(Buffer, Pool.variable(32));
//   M.call(F, {Buffer});
//   for (const MarkerHit &Hit : M.trace().Markers)
//     Solve.solve(Hit.When, Millisecond);
//
// Between calls there is one state, which stands for all the runs that have got
// so far. What happened on the way is in the trace, each with its condition.

#ifndef GBT_SYMBOLIC_MACHINE_H
#define GBT_SYMBOLIC_MACHINE_H

#include "gbt/Symbolic/Prepare.h"
#include "gbt/Symbolic/Solver.h"
#include <functional>
#include <vector>

namespace llvm {
class GlobalValue;
} // namespace llvm

namespace gbt::sym {

struct Event {
  Term When;
  /// Trace::IsSafe and Trace::IsExact as they were then.
  Term IsSafe, IsExact;
  /// In the innermost function that is not a model; null outside a call.
  const llvm::Instruction *At = nullptr;
};

struct MarkerHit : Event {
  Term Number;
};

struct FaultHit : Event {
  FaultKind Kind;
};

/// The runs for which this happens are not followed, or not exactly.
struct Cut : Event {
  /// As in "inline assembly".
  std::string Reason;
  /// It is due to a bound or to the budget.
  bool IsForEffort = false;
};

/// As in "inline assembly at a.c:12".
std::string describe(const Cut &C);

struct Trace {
  std::vector<MarkerHit> Markers;
  std::vector<FaultHit> Faults;
  std::vector<Cut> Cuts;
  /// A run may go on after a fault or a cut. It has had none if these hold.
  Term IsSafe = Term::truth(true), IsExact = Term::truth(true);
  /// The run has ended in an orderly way: by exit, by an exception, or for lack
  /// of inputs.
  Term HasEnded = Term::truth(false);
};

enum class Mode : uint8_t {
  /// The one path that the variables' usual values take, and both sides of
  /// small choices between numbers.
  Follow,
  /// All paths, merged wherever they meet, as far as the bounds allow.
  Merge,
  /// All paths and more; see Proof.h.
  Abstract,
};

struct Settings {
  Mode Is = Mode::Merge;
  /// The prepared code of runtimeModels(), or null.
  const llvm::Module *Runtime = nullptr;
  /// How often a loop or a recursion repeats while that depends on variables.
  unsigned Unrolling = 8;
  /// Which call of malloc or its kin fails, counting from 1; of 32 bits.
  Term FailingAllocation = Term(32, 0);
  /// What SwitchHook gives, in 32 bits. Only code that calls it needs this.
  std::function<Term(uint32_t)> Switch;
  /// If set, hits of other constant markers are not traced.
  std::function<bool(uint32_t)> WantsMarker;
  /// If set, events are placed in the innermost function for which it holds.
  std::function<bool(const llvm::Function &)> IsUsers;
  /// If set, it is given what the code prints.
  std::function<void(StringRef)> Print;
};

/// A decision at which Mode::Follow left another way untaken.
struct Turn {
  /// The condition of that way, from the start.
  Term When;
  /// How often the run had decided likewise at this place before.
  uint32_t Repetition = 0;
};

struct Run;

class Machine {
public:
  Machine(const llvm::Module &Code, Solver &Solve, Settings How);
  ~Machine();

  /// The memory is zeroed if \p IsSet. The code may release it in any way.
  Term allocate(uint64_t Size, bool IsSet = true);
  /// Puts zeroed memory at a fixed address.
  void map(uint64_t Address, uint64_t Size);
  Term addressOf(const llvm::GlobalValue &Named);
  Term load(Term Address, unsigned Size);
  /// Whether the object there has not been released.
  Term isAlive(Term Address);
  void store(Term Address, Term Value);
  void copy(Term To, Term From, uint64_t Size);
  void clear(Term To, uint64_t Size);
  void assume(Term Condition);

  /// Runs the constructors of globals, leaving out those that do not return.
  void construct();
  /// Returns the result, if there is one and some run has returned.
  Term call(const llvm::Function &F, ArrayRef<Term> Arguments);
  /// The condition of the runs that have got so far; false if none has.
  Term isRunning() const;
  const Trace &trace() const;

  ArrayRef<Turn> turns() const;
  /// Merges all paths from a turn to the end of its call, as far as the budget
  /// allows. The machine itself stays as it is.
  Trace explore(size_t Turn);

private:
  std::unique_ptr<Run> Self;
};

} // namespace gbt::sym

#endif // GBT_SYMBOLIC_MACHINE_H
