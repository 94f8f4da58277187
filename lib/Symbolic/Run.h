// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The data of an execution, and what its parts offer each other.
//
// A call runs to its end before its caller goes on, and within a call the state
// at the earliest block runs first. So all the states that wait at one block
// are in the same iteration of each loop, and by SSA they agree on every live
// register but the block's phis. Registers therefore belong to the call, and a
// fork copies none.

#ifndef GBT_LIB_SYMBOLIC_RUN_H
#define GBT_LIB_SYMBOLIC_RUN_H

#include "Guard.h"
#include "Routine.h"
#include "gbt/Symbolic/Machine.h"
#include "gbt/Symbolic/Proof.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstrTypes.h"

namespace llvm {
class TargetLibraryInfoImpl;
} // namespace llvm

namespace gbt::sym {

struct State {
  /// Null if there is no such state.
  const Guard *When = nullptr;
  Memory Bytes;
  /// The one that is being thrown.
  Term Exception = Term::word(0);
  /// How many have been made that may fail.
  Term Allocations = Term(32, 0);
};

/// A state with the values of phis, or with a result.
struct Arrival : State {
  SmallVector<Term, 2> Values;
};

/// A guess at what holds whenever a summarised loop starts an iteration.
struct Invariant {
  /// The variable that says whether it is assumed.
  Term IsAssumed;
  uint32_t Phi = 0;
  Op Less = Op::Slt;
  bool IsUpperBound = false;
  Term Bound, HeldAtFirst;
  /// An iteration ends with it broken.
  Term Fails = Term::truth(false);
};

struct LoopProgress {
  /// That of the latest iteration.
  const Guard *When = nullptr;
  uint32_t Iterations = 0;
  /// Those that ended under another guard than they began.
  uint32_t Forks = 0;
  /// The latest iteration stands for all that remain.
  bool IsSummarized = false;
  /// Its own, in Abstraction::Invariants.
  uint32_t FirstInvariant = 0, EndOfInvariants = 0;
};

struct Activation {
  /// Null in the one at the bottom, which stands for the machine's user.
  const Routine *Code = nullptr;
  std::vector<Term> Registers;
  uint32_t CurrentBlock = 0, NextOperation = 0;
  /// By block, the latest first.
  std::vector<std::pair<uint32_t, Arrival>> Waiting;
  SmallVector<LoopProgress, 2> Loops;
  /// Jumps back, other than those of natural loops, with a new guard.
  LoopProgress Tangles;
  SmallVector<ObjectId, 4> Locals;
  /// The arguments that `...` took.
  Term Variadic;
  const Guard *EnteredWhen = nullptr;
  /// The calls of its function below it that had another guard.
  uint32_t Recursions = 0;
  Arrival Returned, Thrown;

  /// The call that it is making: the callees that are still to run, and what
  /// has come of the others.
  bool IsCalling = false;
  SmallVector<Term, 4> Arguments;
  std::vector<std::pair<const llvm::Function *, State>> Callees;
  Arrival Answered, Raised;
};

/// A call of a function that the engine knows by name.
struct Call {
  /// Null if the machine's user makes it.
  const llvm::CallBase *Site;
  StringRef Name;
  ArrayRef<Term> Arguments;
  /// Of the result.
  unsigned Width;

  Term operator[](size_t Index) const { return Arguments[Index]; }
};
using Builtin = Term (*)(Run &, const Call &);

struct Callee {
  const llvm::Function *Source = nullptr;
  Builtin Handler = nullptr;
  unsigned NumArguments = 0;
  std::unique_ptr<Routine> Code;
};

struct Precision {
  /// As in Settings; of a loop that depends on no variable; and of calls.
  uint32_t Unrolling = 0, MostIterations = 0, MostDepth = 0;
  bool GuessesInvariants = false;
};

/// What Mode::Abstract is told, and what it notes.
struct Abstraction {
  const Surroundings *Around = nullptr;
  Precision Level;
  /// Floats may not be computed as IEEE 754 does by default.
  bool DistrustsFloats = false;
  /// For a result that stands for any NaN if it is one, the plain operation.
  llvm::DenseMap<const Node *, Term> PlainFloats;
  /// The first construct that is not supported, as for Proof::Obstacle.
  std::string Obstacle;

  llvm::SetVector<const llvm::Function *> Followed, Skipped;
  /// Unknown code may call the functions whose address is taken, and those that
  /// it can name.
  bool CallsAddressed = false, CallsNamed = false;
  bool Assumes = false;
  std::vector<Invariant> Invariants;
  llvm::DenseMap<const llvm::Function *, bool> Writes;
  std::shared_ptr<llvm::TargetLibraryInfoImpl> Library;

  // For a run from a free state, of which most are states that never occur.

  /// If there is such a term, a store outside its object is only noted in it.
  /// Nothing is proved unless it is shown never to hold.
  Term Strays;
  /// As in System.
  const llvm::DenseSet<const llvm::Function *> *Harmless = nullptr;
  bool HasExceptions = false;
  /// A call of one of those, or of an input.
  struct Draw {
    const llvm::Function *Callee = nullptr;
    Term When, Result;
  };
  std::vector<Draw> Draws;
};

/// The reason of the cut where an abstract run skips a call to save effort.
inline constexpr llvm::StringLiteral DeepCall = "a deep call";

struct Snapshot {
  State Now;
  std::vector<Activation> Stack;
};

struct Run : Snapshot {
  Run(const llvm::Module &Code, Solver &Solve, Settings How);

  bool isAbstract() const { return How.Is == Mode::Abstract; }
  /// So little of the budget is left that loops and calls had better end.
  bool isHurried() const { return Effort.left() < Reserve; }
  Activation &top() { return Stack.back(); }

  Term get(Operand From) {
    if (From >= 0)
      return top().Registers[From];
    const auto &[Value, Width] = top().Code->Constants[~From];
    return Value.exists() || !Width ? Value : arbitrary(Width);
  }
  /// For a value that is not defined.
  Term arbitrary(unsigned Width) {
    if (!Width)
      return {};
    return isAbstract() ? Pool.variable(Width) : Pool.zero(Width);
  }

  const llvm::Module &Code;
  Solver &Solve;
  TermPool &Pool;
  Meter &Effort;
  Settings How;
  Storage Objects;
  Guards Paths;
  Assignment Usual;
  Work Reserve = 0;
  /// Some runs were left out, so the trace proves nothing.
  bool IsPartial = false;
  Trace Log;
  llvm::DenseSet<std::pair<const Guard *, uint64_t>> Marked;
  llvm::DenseMap<const llvm::Function *, std::unique_ptr<Callee>> Callees;
  Abstraction Abstract;

  std::vector<Turn> Turns;
  std::vector<Snapshot> AtTurns;
  llvm::DenseMap<std::tuple<const void *, const void *, unsigned>, uint32_t>
      Decisions;
};

// Machine.cpp

Term callFromOutside(Run &R, const llvm::Function &F, ArrayRef<Term> Arguments);
/// In the order in which they run.
std::vector<const llvm::Function *> constructorsOf(const llvm::Module &Code);

// Events.cpp

/// The operation that \p A is executing; null at the bottom.
const Operation *currentOperation(const Activation &A);
inline void stop(Run &R) { R.Now = {}; }
void assume(Run &R, Term Condition);
/// Returns \p Condition, as a constant if the guard settles it or the run
/// follows one path. The operation must have had no effect yet, since a turn
/// takes it up again. \p Way tells the decisions of one operation apart.
Term decide(Run &R, Term Condition, unsigned Way = 0);
void mark(Run &R, Term Number);
/// Stops the state if the fault is certain.
void fault(Run &R, FaultKind Kind, Term If = Term::truth(true));
/// Notes that the state is not followed exactly \p If that holds.
void doubt(Run &R, const Twine &Reason, Term If, bool IsForEffort = false);
/// Stops the state.
void cut(Run &R, const Twine &Reason, bool IsForEffort = false);
/// Stops the state, as a run that is over.
void finish(Run &R);
/// The usual value of \p T, for what \p Needs a constant.
Term pin(Run &R, Term T, const Twine &Needs);
/// False only if \p Condition surely does not hold in this state.
bool mayHold(Run &R, Term Condition);

// Scheduler.cpp

void merge(Run &R, Arrival &Into, Arrival From);
/// Moves the current state on, or the part of it for which \p If holds.
void leaveFor(Run &R, Arrival &Into, Term Value = {});
void follow(Run &R, unsigned EdgeIndex, Term If = Term::truth(true));
/// Runs until only the bottom of the stack is left.
void schedule(Run &R);

// Instructions.cpp, Arithmetic.cpp

void execute(Run &R, const Operation &O);
void unsupported(Run &R, const Operation &O);
/// No term if \p O is no arithmetic, comparison or cast.
Term calculate(Run &R, const Operation &O);

// Access.cpp

/// The targets of \p Pointer that the guard leaves.
Targets targetsOf(Run &R, Term Pointer);
Term load(Run &R, Term Pointer, unsigned Size, bool MustBeSet = false);
void store(Run &R, Term Pointer, Term Value);
void copy(Run &R, Term To, Term From, Term Size);
void fill(Run &R, Term To, Term Byte, Term Size);

// Calls.cpp

/// As the reason of a cut.
std::string describeCall(StringRef Symbol);
void beginCall(Run &R, const Operation &O);
/// Calls \p F in the current state, with the top's Arguments.
void dispatch(Run &R, const llvm::Function &F);
/// Takes the next step of the top's call, while there is no current state.
void continueCall(Run &R);
/// Pops the top, which has no states left.
void endActivation(Run &R);
/// Makes the call throw \p If that holds.
void raise(Run &R, Term If);

// Intrinsics.cpp, Library.cpp, Mathematics.cpp, Text.cpp, Exceptions.cpp

struct NamedBuiltin {
  llvm::StringLiteral Name;
  Builtin Handler;
  unsigned NumArguments = 0;
  /// It serves Mode::Abstract too.
  bool IsSound = false;
};
/// By names such as `llvm.bswap`, without their types.
ArrayRef<NamedBuiltin> intrinsics();
ArrayRef<NamedBuiltin> libraryFunctions();
ArrayRef<NamedBuiltin> textFunctions();
ArrayRef<NamedBuiltin> exceptionFunctions();
/// For a function of libm, or the intrinsic of one.
std::optional<NamedBuiltin> findMathematics(StringRef Name);
Term land(Run &R, const Operation &O);

// Proof.cpp

/// As in Proof. \p Covered has been followed for every call, and is left out.
std::vector<const llvm::Function *>
findUnexplored(Run &R, const llvm::Function *Covered);
bool changesRounding(const llvm::Module &Code, const Surroundings &Around);

// Abstraction.cpp

/// A call whose code is unknown, or with \p Skips is not followed. \p F is null
/// if not even its name is known.
Term callOpaque(Run &R, const Call &C, const llvm::Function *F, bool Skips);
/// Notes a construct that is not supported.
void noteObstacle(Run &R, const Twine &What, const llvm::Instruction &At);
/// Notes what \p F may call, if that does not show in its code.
void noteCallbacks(Run &R, const llvm::CallBase *Site, const llvm::Function *F);
/// Whether \p F's body does not tell what a call of it does.
bool isOpaque(const Run &R, const llvm::Function &F);
/// Makes the current state, at a loop's header, stand for every later one.
void summarize(Run &R, uint32_t Loop, llvm::MutableArrayRef<Term> Phis);
/// Notes what the summarised iteration leaves for the next.
void closeSummary(Run &R, uint32_t Loop, ArrayRef<Term> Phis);

} // namespace gbt::sym

#endif // GBT_LIB_SYMBOLIC_RUN_H
