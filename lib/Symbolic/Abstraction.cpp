// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What an abstract run does in place of the calls and the iterations that it
// does not follow.

#include "Run.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace gbt::sym {

using namespace llvm;

bool isOpaque(const Run &R, const Function &F) {
  const Surroundings &Around = *R.Abstract.Around;
  return F.isDeclaration() || F.isInterposable() ||
         F.hasFnAttribute(Attribute::Naked) || Around.StandIns.contains(&F) ||
         Around.Inputs.contains(&F) ||
         // These promise less than their models do.
         (isModel(F) &&
          is_contained({"bcmp", "strcasecmp", "strncasecmp"}, F.getName()));
}

void noteObstacle(Run &R, const Twine &What, const Instruction &At) {
  if (R.Abstract.Obstacle.empty())
    R.Abstract.Obstacle = describe(Cut{{.At = &At}, What.str()});
}

static bool isHook(StringRef Name) {
  return is_contained(
             {MarkHook, FaultHook, AssumeHook, ComparedHook, SwitchHook},
             Name) ||
         Name.starts_with(UndefinedHook);
}

static bool mayWrite(Run &R, const Instruction &I);

/// \p F is null if it is not known.
static bool mayWrite(Run &R, const Function *F) {
  if (!F)
    return true;
  if (isHook(F->getName()) || R.Abstract.Around->Inputs.contains(F))
    return false;
  if (isOpaque(R, *F) && !isModel(*F))
    return !F->isDeclaration() || !F->onlyReadsMemory();
  // While it is being worked out, it is taken to write.
  if (auto [Known, IsNew] = R.Abstract.Writes.try_emplace(F, true); !IsNew)
    return Known->second;
  const bool Writes = any_of(
      instructions(*F), [&](const Instruction &I) { return mayWrite(R, I); });
  return R.Abstract.Writes[F] = Writes;
}

static bool mayWrite(Run &R, const Instruction &I) {
  R.Effort.charge(30);
  auto *Site = dyn_cast<CallBase>(&I);
  return Site ? mayWrite(R, Site->getCalledFunction()) : I.mayWriteToMemory();
}

static StringRef realName(const Run &R, const Function &F) {
  const auto &StandIns = R.Abstract.Around->StandIns;
  const auto Found = StandIns.find(&F);
  return Found == StandIns.end() ? F.getName() : Found->second;
}

void noteCallbacks(Run &R, const CallBase *Site, const Function *F) {
  if (F && (!isOpaque(R, *F) || isModel(*F) || F->isIntrinsic() ||
            isHook(F->getName()) || R.Abstract.Around->Inputs.contains(F)))
    return;
  if (auto *Assembly =
          F ? nullptr : dyn_cast<InlineAsm>(Site->getCalledOperand());
      Assembly && StringRef(Assembly->getAsmString()).trim().empty())
    return;
  const StringRef Name = F ? realName(R, *F) : "";
  const bool RunsHandlers =
      Name.starts_with("_Zn") ||
      is_contained({"qsort", "bsearch", "abort", "fork", "exit", "_Exit",
                    "_exit", "quick_exit", "atexit", "__cxa_atexit",
                    "_ZSt9terminatev", "__cxa_throw"},
                   Name);
  if (!R.Abstract.Library)
    R.Abstract.Library = std::make_shared<TargetLibraryInfoImpl>(
        Triple(R.Code.getTargetTriple()));
  LibFunc Known;
  const bool IsStandard =
      TargetLibraryInfo(*R.Abstract.Library).getLibFunc(Name, Known) ||
      Name.starts_with("__ctype_") || Name == "__errno_location" ||
      is_contained({"__cxa_allocate_exception", "__cxa_free_exception",
                    "__cxa_begin_catch"},
                   Name);
  // A library knows no name of the program's.
  const bool IsLibrary =
      IsStandard || RunsHandlers ||
      any_of(ArrayRef<StringRef>{"__cxa_", "__dynamic_cast", "_ZSt", "_ZNS",
                                 "_ZNKS"},
             [&](StringRef Prefix) { return Name.starts_with(Prefix); });
  R.Abstract.CallsAddressed |= !IsStandard || RunsHandlers;
  R.Abstract.CallsNamed |= !IsLibrary;
}

static bool isHarmless(Run &R, const Call &C, const Function *F) {
  if (!R.Abstract.Harmless || !R.Abstract.Harmless->contains(F) || !C.Site)
    return false;
  for (auto [Argument, Value] : zip(C.Site->args(), C.Arguments)) {
    if (Value == Term::word(0) || !(Argument->getType()->isPointerTy() ||
                                    (Value.node() && Value.node()->HasAddress)))
      continue;
    for (const Target &T : R.Objects.resolve(Value))
      if (T.Object == NoObject || !R.Objects[T.Object].IsConstant ||
          isa<Function>(R.Objects[T.Object].Source))
        return false;
  }
  return true;
}

Term callOpaque(Run &R, const Call &C, const Function *F, bool Skips) {
  const Surroundings &Around = *R.Abstract.Around;
  if (Around.Inputs.contains(F) || isHarmless(R, C, F)) {
    const Term Result = R.arbitrary(C.Width);
    if (R.Abstract.Harmless)
      R.Abstract.Draws.push_back({F, R.Now.When->Whole, Result});
    // The real function may still throw.
    if (!Around.Inputs.contains(F) && R.Abstract.HasExceptions)
      raise(R, R.Pool.variable(1));
    return Result;
  }
  for (Term Argument : C.Arguments)
    R.Objects.expose(Argument);
  if (mayWrite(R, F))
    R.Objects.forget(R.Now.Bytes);

  noteCallbacks(R, C.Site, F);
  if (!F && C.Site->isInlineAsm())
    noteObstacle(R, "inline assembly", *C.Site);
  else if (!F)
    doubt(R, "a call through a pointer", Term::truth(true));
  else if (isOpaque(R, *F))
    doubt(R, describeCall(realName(R, *F)), Term::truth(true));
  if (Skips && !Around.StandIns.contains(F))
    R.Abstract.Skipped.insert(F);
  // What a stand-in's body implies is not true of the real function.
  if (C.Site && (!C.Site->doesNotThrow() || Around.StandIns.contains(F)))
    raise(R, R.Pool.variable(1));
  return R.arbitrary(C.Width);
}

static Term holds(const Invariant &Guess, Term Phi) {
  const Term Exceeds = Guess.IsUpperBound ? apply(Guess.Less, Guess.Bound, Phi)
                                          : apply(Guess.Less, Phi, Guess.Bound);
  return ~(Guess.HeldAtFirst & Exceeds);
}

void summarize(Run &R, uint32_t Loop, MutableArrayRef<Term> Phis) {
  const LoopFacts &Facts = R.top().Code->Loops[Loop];
  doubt(R, "a loop", Term::truth(true), /*IsForEffort=*/true);
  // An address can get into the arbitrary values only from these.
  for (Operand Input : Facts.Inputs)
    R.Objects.expose(R.get(Input));
  for (Term Phi : Phis)
    R.Objects.expose(Phi);
  if (any_of(Facts.Writers,
             [&](const Instruction *I) { return mayWrite(R, *I); }))
    R.Objects.forget(R.Now.Bytes, /*EvenPrivate=*/true);

  std::vector<Invariant> &All = R.Abstract.Invariants;
  LoopProgress &Progress = R.top().Loops[Loop];
  Progress.IsSummarized = true;
  Progress.FirstInvariant = All.size();
  auto Guess = [&](uint32_t Phi, Term Bound) {
    if (Bound.width() < 8 || Bound.width() > 64 || isPointer(Phis[Phi]))
      return;
    for (Op Less : {Op::Slt, Op::Ult})
      for (bool IsUpperBound : {false, true}) {
        Invariant New{R.Pool.variable(1), Phi,   Less,
                      IsUpperBound,       Bound, Term::truth(true)};
        New.HeldAtFirst = holds(New, Phis[Phi]);
        if (!New.HeldAtFirst.isFalse())
          All.push_back(New);
      }
  };
  if (R.Abstract.Level.GuessesInvariants) {
    for (auto [Position, Phi] : enumerate(Phis))
      Guess(Position, Phi);
    for (auto [Position, Bound] : Facts.Bounds)
      Guess(Position, R.get(Bound));
  }
  Progress.EndOfInvariants = All.size();

  for (Term &Phi : Phis)
    Phi = R.arbitrary(Phi.width());
  Term Assumed = Term::truth(true);
  for (const Invariant &Own : drop_begin(All, Progress.FirstInvariant))
    Assumed &= holds(Own, Phis[Own.Phi]) | ~Own.IsAssumed;
  assume(R, Assumed);
}

void closeSummary(Run &R, uint32_t Loop, ArrayRef<Term> Phis) {
  const LoopProgress &Progress = R.top().Loops[Loop];
  for (uint32_t Index = Progress.FirstInvariant;
       Index < Progress.EndOfInvariants; ++Index) {
    Invariant &Own = R.Abstract.Invariants[Index];
    Own.Fails = R.Now.When->Whole & ~holds(Own, Phis[Own.Phi]);
  }
  stop(R);
}

} // namespace gbt::sym
