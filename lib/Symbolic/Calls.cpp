// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds what a call runs, starts it, and hands back what comes of it.

#include "Run.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"

namespace gbt::sym {

using namespace llvm;

std::string describeCall(StringRef Symbol) {
  return "a call of '" + demangle(Symbol) + "'";
}

static Term returnFirst(Run &, const Call &C) { return C[0]; }

static std::optional<NamedBuiltin> findBuiltin(const Function &F) {
  StringRef Name = F.getName();
  if (F.getIntrinsicID() != Intrinsic::not_intrinsic)
    Name = Intrinsic::getBaseName(F.getIntrinsicID());
  else if (Name.starts_with(UndefinedHook))
    Name = UndefinedHook;
  // What goes to a standard stream is dropped, wherever the code for it is.
  for (StringRef Prefix : {"_ZNSols", "_ZSt4endl", "_ZSt5flush",
                           "_ZSt16__ostream_insert", "_ZStlsISt11char_traits"})
    if (Name.starts_with(Prefix))
      return NamedBuiltin{"", returnFirst, 1};
  if (!F.isDeclaration())
    return std::nullopt;
  for (ArrayRef<NamedBuiltin> Table : {intrinsics(), libraryFunctions(),
                                       textFunctions(), exceptionFunctions()})
    for (const NamedBuiltin &Known : Table)
      if (Known.Name == Name)
        return Known;
  return findMathematics(Name);
}

static Callee &calleeFor(Run &R, const Function &Named) {
  std::unique_ptr<Callee> &Known = R.Callees[&Named];
  if (Known)
    return *Known;
  Known = std::make_unique<Callee>();
  Known->Source = dyn_cast<Function>(&R.Objects.definition(Named));
  if (!Known->Source)
    Known->Source = &Named;
  if (std::optional<NamedBuiltin> Found = findBuiltin(*Known->Source);
      Found && (Found->IsSound || !R.isAbstract())) {
    Known->Handler = Found->Handler;
    Known->NumArguments = Found->NumArguments;
  }
  return *Known;
}

static Call callOf(Run &R, StringRef Name) {
  const Operation *O = currentOperation(R.top());
  return {O ? cast<CallBase>(O->Source) : nullptr, Name, R.top().Arguments,
          O ? O->Width : 0};
}

/// Gives a result the width that the call expects.
static Term fitted(Run &R, Term Value, unsigned Width) {
  if (!Value.exists() || !Width || (R.isAbstract() && Value.width() != Width))
    return R.arbitrary(Width);
  return R.Pool.resize(Value, Width);
}

static void answer(Run &R, Term Result) {
  Activation &A = R.top();
  const Operation *O = currentOperation(A);
  if (O)
    Result = fitted(R, Result, O->Width);
  if (O && O->Opcode == Instruction::Call && A.Callees.empty() &&
      !A.Answered.When && !A.Raised.When) {
    A.IsCalling = false;
    if (O->Width)
      A.Registers[O->Result] = Result;
    return;
  }
  leaveFor(R, A.Answered, Result);
}

void raise(Run &R, Term If) {
  if (!R.Now.When)
    return;
  Arrival Throwing{R.Now, {}};
  Throwing.When = R.Paths.narrow(R.Now.When, If);
  merge(R, R.top().Raised, std::move(Throwing));
  assume(R, ~If);
}

static Term addLocal(Run &R, Activation &To, uint64_t Size) {
  To.Locals.push_back(R.Objects.allocate(R.Now.Bytes, Object::Kind::Stack,
                                         Term::word(Size),
                                         R.Objects.indeterminate()));
  return R.Objects[To.Locals.back()].Address;
}

/// Lays out the arguments from \p First on as x86-64 does on its stack.
static Term packArguments(Run &R, Activation &To, const Call &C, size_t First) {
  const DataLayout &Layout = R.Objects.layout();
  SmallVector<uint64_t> Offsets;
  uint64_t End = 0;
  for (size_t Index = First; Index < C.Arguments.size(); ++Index) {
    Type *Passed = C.Site->isByValArgument(Index)
                       ? C.Site->getParamByValType(Index)
                       : C.Site->getArgOperand(Index)->getType();
    Offsets.push_back(
        alignTo(End, std::max(Align(8), Layout.getABITypeAlign(Passed))));
    End = Offsets.back() + alignTo(Layout.getTypeAllocSize(Passed), 8);
  }
  const Term Area = addLocal(R, To, End);
  for (size_t Index = First; Index < C.Arguments.size(); ++Index) {
    const Term At = Area + Offsets[Index - First];
    if (C.Site->isByValArgument(Index))
      copy(R, At, C[Index],
           Term::word(
               Layout.getTypeAllocSize(C.Site->getParamByValType(Index))));
    else if (C[Index].exists())
      store(R, At, R.Pool.resize(C[Index], alignTo(C[Index].width(), 64)));
  }
  return Area;
}

static void enter(Run &R, const Routine &Code, const Call &C,
                  uint32_t Recursions) {
  const Function &F = *Code.Source;
  R.Effort.charge(300 + 2 * Code.NumRegisters);
  Activation New{.Code = &Code,
                 .Registers = std::vector<Term>(Code.NumRegisters),
                 .EnteredWhen = R.Now.When,
                 .Recursions = Recursions};
  New.Loops.resize(Code.Loops.size());
  for (const Argument &Parameter : F.args()) {
    const unsigned Index = Parameter.getArgNo();
    Term Value = fitted(R, Index < C.Arguments.size() ? C[Index] : Term(),
                        R.Objects.widthOf(Parameter.getType()));
    if (Type *Copied = Parameter.getParamByValType()) {
      const uint64_t Size = R.Objects.layout().getTypeAllocSize(Copied);
      const Term From = std::exchange(Value, addLocal(R, New, Size));
      copy(R, Value, From, Term::word(Size));
    }
    New.Registers[Index] = Value;
  }
  if (F.isVarArg() && R.isAbstract())
    for (size_t Index = F.arg_size(); Index < C.Arguments.size(); ++Index)
      R.Objects.expose(C[Index]);
  else if (F.isVarArg() && C.Site)
    New.Variadic = packArguments(R, New, C, F.arg_size());
  R.Stack.push_back(std::move(New));
}

/// How often \p F has called itself while that depended on variables.
static uint32_t countRecursions(Run &R, const Function &F) {
  for (const Activation &Below : reverse(ArrayRef(R.Stack).take_back(64)))
    if (Below.Code && Below.Code->Source == &F)
      return Below.Recursions + (Below.EnteredWhen != R.Now.When);
  return 0;
}

/// Whether a proof may rely on \p Code. If not, it notes why.
static bool canFollow(Run &R, const Routine &Code, const Call &C) {
  const auto &Doubtful = R.Abstract.Around->Doubtful;
  if (auto Why = Doubtful.find(Code.Source); Why != Doubtful.end()) {
    if (R.Abstract.Obstacle.empty())
      R.Abstract.Obstacle = Why->second;
  } else if (Code.OddJump) {
    noteObstacle(R, Code.OddJumpName, *Code.OddJump);
  } else if (C.Site &&
             C.Site->getFunctionType() != Code.Source->getFunctionType()) {
    noteObstacle(R, "a call that does not fit its function's type", *C.Site);
  } else {
    return true;
  }
  return false;
}

void dispatch(Run &R, const Function &Named) {
  constexpr size_t MostDepth = 5000;
  Callee &Known = calleeFor(R, Named);
  const Function &F = *Known.Source;
  const Call C = callOf(R, F.getName());
  if (Known.Handler && C.Arguments.size() >= Known.NumArguments &&
      (!C.Site || C.Site->getFunctionType() == Named.getFunctionType()))
    return answer(R, Known.Handler(R, C));
  // The code that a proof starts from matters only if nothing replaces it.
  if (R.isAbstract() && isOpaque(R, F) &&
      (C.Site || F.isDeclaration() || F.hasFnAttribute(Attribute::Naked)))
    return answer(R, callOpaque(R, C, &F, /*Skips=*/!F.isDeclaration()));
  if (F.isDeclaration())
    return cut(R, describeCall(F.getName()));

  const uint32_t Recursions =
      R.How.Is == Mode::Follow ? 0 : countRecursions(R, F);
  const bool IsTooDeep =
      Recursions > (R.isHurried() ? 0 : R.How.Unrolling) ||
      R.Stack.size() > MostDepth ||
      (R.isAbstract() && C.Site &&
       (R.Stack.size() > R.Abstract.Level.MostDepth || R.isHurried()));
  if (IsTooDeep && !R.isAbstract())
    return cut(R, "a recursion", /*IsForEffort=*/true);
  if (IsTooDeep) {
    doubt(R, DeepCall, Term::truth(true), /*IsForEffort=*/true);
    return answer(R, callOpaque(R, C, &F, /*Skips=*/true));
  }
  if (!Known.Code) {
    Known.Code = std::make_unique<Routine>(decode(F, R.Objects));
    R.Effort.charge(5000 + 700 * Known.Code->Operations.size());
  }
  if (R.isAbstract()) {
    if (!canFollow(R, *Known.Code, C))
      return answer(R, callOpaque(R, C, &F, /*Skips=*/true));
    R.Abstract.Followed.insert(&F);
  }
  enter(R, *Known.Code, C, Recursions);
}

/// \p F is null if the callee is assembly, or no known function.
static void callAny(Run &R, const Function *F) {
  if (F)
    return dispatch(R, *F);
  const Call C = callOf(R, "");
  auto *Assembly = dyn_cast<InlineAsm>(C.Site->getCalledOperand());
  if (R.isAbstract())
    return answer(R, callOpaque(R, C, nullptr, /*Skips=*/false));
  if (!Assembly)
    return fault(R, FaultKind::NullAccess);
  if (C.Width || !StringRef(Assembly->getAsmString()).trim().empty())
    return cut(R, "inline assembly");
  answer(R, {});
}

static const Function *functionAt(Run &R, const Target &T) {
  if (T.Object == NoObject || T.Offset != Term::word(0))
    return nullptr;
  return dyn_cast_or_null<Function>(R.Objects[T.Object].Source);
}

void beginCall(Run &R, const Operation &O) {
  Activation &A = R.top();
  A.IsCalling = true;
  A.Arguments.clear();
  for (Operand Argument : drop_end(O.Operands))
    A.Arguments.push_back(R.get(Argument));
  const Value *Called = cast<CallBase>(O.Source)->getCalledOperand();
  if (isa<Function, InlineAsm>(Called))
    return callAny(R, dyn_cast<Function>(Called));

  const Targets Found = targetsOf(R, R.get(O.Operands.back()));
  for (const Target &T : Found) {
    if (R.How.Is == Mode::Follow && !R.Usual.satisfies(T.When))
      continue;
    const Term Applies = R.How.Is != Mode::Follow && &T == &Found.back()
                             ? Term::truth(true)
                             : decide(R, T.When, T.Object % 1024);
    State Part = R.Now;
    Part.When = R.Paths.narrow(R.Now.When, Applies);
    if (Part.When)
      A.Callees.emplace_back(functionAt(R, T), std::move(Part));
    R.Now.When = R.Paths.narrow(R.Now.When, ~Applies);
    if (!R.Now.When)
      break;
  }
  stop(R);
}

void continueCall(Run &R) {
  Activation &A = R.top();
  if (!A.Callees.empty()) {
    const Function *Next = A.Callees.back().first;
    R.Now = std::move(A.Callees.back().second);
    A.Callees.pop_back();
    return callAny(R, Next);
  }
  A.IsCalling = false;
  const Operation &O = *currentOperation(A);
  const bool IsInvoke = O.Opcode == Instruction::Invoke;
  if (A.Raised.When) {
    R.Now = std::exchange(A.Raised, {});
    if (IsInvoke)
      follow(R, 1);
    else
      leaveFor(R, A.Thrown);
  }
  if (!A.Answered.When)
    return;
  if (O.Width)
    A.Registers[O.Result] = A.Answered.Values[0];
  R.Now = std::exchange(A.Answered, {});
  if (IsInvoke)
    follow(R, 0);
}

/// The models of comparisons give -1, 0 or 1, and the library any such sign.
static Term anyMagnitude(Run &R, Term Order) {
  const Term Any = R.Pool.variable(Order.width() - 1),
             Positive = R.Pool.resize(ite(eq(Any, 0), Any.like(1), Any),
                                      Order.width());
  return ite(
      eq(Order, 0), Order,
      ite(signOf(Order), R.Pool.concat(Term::truth(true), Any), Positive));
}

void endActivation(Run &R) {
  Activation &Done = R.top(), &Caller = R.Stack[R.Stack.size() - 2];
  for (Arrival *End : {&Done.Returned, &Done.Thrown})
    for (ObjectId Local : Done.Locals)
      if (End->When)
        End->Bytes.Own.edit(Local) = {};
  if (Done.Returned.When) {
    Term &Result = Done.Returned.Values[0];
    if (const Function &F = *Done.Code->Source;
        R.isAbstract() && isModel(F) && F.getName().ends_with("cmp"))
      Result = anyMagnitude(R, Result);
    if (const Operation *O = currentOperation(Caller))
      Result = fitted(R, Result, O->Width);
  }
  merge(R, Caller.Answered, std::move(Done.Returned));
  merge(R, Caller.Raised, std::move(Done.Thrown));
  R.Stack.pop_back();
}

} // namespace gbt::sym
