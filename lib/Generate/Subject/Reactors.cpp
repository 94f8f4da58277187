// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reactors.h"
#include "Abilities.h"
#include "Bypass.h"
#include "Flags.h"
#include "Names.h"
#include "Types.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using namespace clang;
using llvm::createStringError;
using llvm::formatv;

constexpr unsigned UsualDepth = 10'000;

static bool hasCode(const Draft &D, const FunctionDecl &F) {
  const FunctionDecl *Written = writtenDefinition(F);
  return Written && !Written->isDefaulted() && !Written->isDeleted() &&
         !Written->isImplicit() && D.Unit.isUsers(*Written) &&
         !D.Asked.References.contains(D.Unit.pathOf(*Written));
}

static bool isInOwnFile(const Draft &D, const FunctionDecl *F) {
  return D.Unit.pathOf(*writtenDefinition(*F)) == D.Asked.Path;
}

static std::vector<const FunctionDecl *> named(const Draft &D,
                                               StringRef Pattern) {
  std::vector<const FunctionDecl *> Found;
  for (const FunctionDecl *F : D.Unit.Functions)
    if (hasCode(D, *F) && matchesName(Pattern, modelName(*F)))
      Found.push_back(F);
  return Found;
}

static Expected<std::vector<Call>> callsOf(const Draft &D, StringRef Pattern) {
  std::vector<Call> Calls;
  std::string Refusal;
  for (const FunctionDecl *F : named(D, Pattern)) {
    if (Expected<Call> C = describeCall(D, *F))
      Calls.push_back(std::move(*C));
    else
      Refusal = "no test can call '" + modelName(*F) +
                "': " + toString(C.takeError());
  }
  if (!Calls.empty() || D.Asked.Options.IsVariant)
    return Calls;
  return Refusal.empty()
             ? unknownFunction(Pattern, std::vector<std::string>(
                                            D.Defined.begin(), D.Defined.end()))
             : createStringError(Refusal);
}

/// The user's struct or class that \p T points to, through \p Levels pointers.
static QualType recordBehind(const Draft &D, QualType T, unsigned Levels) {
  for (; Levels > 0 && !T.isNull(); --Levels)
    T = T->getPointeeType();
  if (T.isNull() || !T->isRecordType() ||
      !D.Unit.isUsers(*T->getAsRecordDecl()))
    return {};
  return T.getCanonicalType().getUnqualifiedType();
}

static uint32_t parameterFor(const Draft &D, const Call &C, QualType State,
                             unsigned Levels) {
  for (auto [Position, Parameter] : llvm::enumerate(C.Parameters))
    if (!State.isNull() && recordBehind(D, Parameter.Type, Levels) == State)
      return Position;
  return NoIndex;
}

static bool returns(const Draft &D, const Call &C, QualType State) {
  return !State.isNull() && (recordBehind(D, C.Result, 0) == State ||
                             recordBehind(D, C.Result, 1) == State);
}

/// The first object that a step may change, and that the start makes or sets
/// up. Without a start it must be the first parameter.
static QualType findState(const Draft &D, const Call *Start,
                          ArrayRef<Call> Steps) {
  for (const Call &Step : Steps) {
    for (const Sibling &Parameter :
         ArrayRef(Step.Parameters).take_front(Start ? SIZE_MAX : 1)) {
      const QualType State = recordBehind(D, Parameter.Type, 1);
      if (!State.isNull() &&
          !Parameter.Type->getPointeeType().isConstQualified() &&
          (!Start || returns(D, *Start, State) ||
           parameterFor(D, *Start, State, 1) != NoIndex ||
           parameterFor(D, *Start, State, 2) != NoIndex))
        return State;
    }
  }
  return {};
}

static std::string pointerAt(uint32_t Position) {
  return formatv("*(void **)__gbt_in[{0}]", Position);
}

static Stimulus makeStimulus(const Draft &D, Call C, QualType State,
                             bool IsStart) {
  Stimulus New{std::move(C), IsStart, !IsStart, State};
  uint32_t &Position = New.Made.Described.State;
  if ((Position = parameterFor(D, New.Made, State, 1)) != NoIndex)
    New.Pointer = pointerAt(Position);
  else if (IsStart && returns(D, New.Made, State))
    New.Pointer =
        New.Made.Result->isRecordType() ? "__gbt_out" : "*(void **)__gbt_out";
  else if (IsStart &&
           (Position = parameterFor(D, New.Made, State, 2)) != NoIndex)
    New.Pointer = "*(void **)" + pointerAt(Position);
  else
    New.State = {};
  return New;
}

static Error findFunctions(Draft &D, std::vector<Stimulus> &All,
                           std::vector<QualType> &States) {
  const SequenceOptions &Asked = D.Asked.Options.Sequences;
  // The file of the first step has the tests. A variant may lack that step.
  std::vector<const FunctionDecl *> First;
  for (StringRef Pattern :
       ArrayRef(Asked.Steps)
           .take_front(D.Asked.Options.IsVariant ? SIZE_MAX : 1))
    if (First.empty())
      First = named(D, Pattern);
  if (First.empty() || !isInOwnFile(D, First.front()))
    return Error::success();

  std::vector<Call> Starts, Steps;
  if (!Asked.Init.empty())
    if (Error E = callsOf(D, Asked.Init).moveInto(Starts))
      return E;
  if (Starts.size() > 1)
    return createStringError("'" + Asked.Init +
                             "' names more than one function to start with");
  bool Restarts = false;
  for (StringRef Pattern : Asked.Steps) {
    std::vector<Call> Calls;
    if (Error E = callsOf(D, Pattern).moveInto(Calls))
      return E;
    for (Call &C : Calls) {
      auto IsSame = [&](const Call &Other) {
        return Other.Function == C.Function;
      };
      // A glob may well match the start, and is then not meant for it.
      if (llvm::any_of(Starts, IsSame))
        Restarts |= Pattern == Asked.Init;
      else if (llvm::none_of(Steps, IsSame))
        Steps.push_back(std::move(C));
    }
  }
  for (const Call &C : llvm::concat<const Call>(Starts, Steps))
    if (C.Described.Is != Callable::Kind::Function)
      return createStringError("'" + C.Described.Name +
                               "' is a member of a class; use --class");

  const Call *Start = Starts.empty() ? nullptr : &Starts.front();
  const QualType State = findState(D, Start, Steps);
  States.push_back(State);
  if (Start)
    All.push_back(makeStimulus(D, *Start, State, /*IsStart=*/true));
  const bool IsTests = !State.isNull() &&
                       (!Start || parameterFor(D, *Start, State, 1) != NoIndex);
  if (IsTests && kindOf(D, State) != Type::Kind::Struct &&
      kindOf(D, State) != Type::Kind::Union)
    return createStringError(
        "no test can declare the state, a '" + State.getAsString() +
        "'; name a function that returns it with --init, or use --class");
  if (Restarts && !State.isNull() && !IsTests)
    return createStringError("'" + Asked.Init +
                             "' makes the state, and so cannot be a step");
  if (Restarts)
    All.front().IsStep = true;
  for (Call &C : Steps)
    All.push_back(makeStimulus(D, std::move(C), State, /*IsStart=*/false));
  return Error::success();
}

static bool inherits(const CXXRecordDecl &Class, const CXXRecordDecl &From) {
  return declaresSameEntity(&Class, &From) ||
         llvm::any_of(Class.bases(), [&](const CXXBaseSpecifier &Base) {
           return Base.getAccessSpecifier() == AS_public && !Base.isVirtual() &&
                  inherits(*Base.getType()->getAsCXXRecordDecl(), From);
         });
}

static Error findMembers(Draft &D, std::vector<Stimulus> &All,
                         std::vector<QualType> &States) {
  const SequenceOptions &Asked = D.Asked.Options.Sequences;
  std::vector<const CXXRecordDecl *> Classes;
  StringRef Unknown;
  for (StringRef Pattern : Asked.Classes) {
    bool IsKnown = false;
    for (const CXXRecordDecl *Class : D.Unit.Classes) {
      if (Class->isLambda() || !D.Spell.type(D.Unit.typeOf(*Class)) ||
          D.Asked.References.contains(D.Unit.pathOf(*Class)) ||
          !matchesName(Pattern, Class->getQualifiedNameAsString()))
        continue;
      IsKnown = true;
      if (!llvm::is_contained(Classes, Class))
        Classes.push_back(Class);
    }
    if (!IsKnown)
      Unknown = Pattern;
  }
  std::vector<const FunctionDecl *> Members;
  for (const FunctionDecl *F : D.Unit.Functions)
    if (const auto *Method = dyn_cast<CXXMethodDecl>(F);
        Method && hasCode(D, *F) &&
        llvm::any_of(Classes, [&](const CXXRecordDecl *Class) {
          return isa<CXXConstructorDecl>(F)
                     ? declaresSameEntity(Class, Method->getParent())
                     : inherits(*Class, *Method->getParent());
        }))
      Members.push_back(F);
  if (llvm::none_of(Members, [&](auto *F) { return isInOwnFile(D, F); }))
    return Error::success();
  if (!Unknown.empty() && !D.Asked.Options.IsVariant)
    return createStringError("the files define no class '" + Unknown + "'");

  for (const CXXRecordDecl *Class : Classes) {
    States.push_back(D.Unit.typeOf(*Class).getCanonicalType());
    for (const CXXConstructorDecl *Each : constructorsOf(D.Unit, *Class))
      if (Each->isDefaulted() && Each->isDefaultConstructor())
        Members.push_back(Each->getCanonicalDecl());
  }
  for (const FunctionDecl *F : Members) {
    std::optional<Call> C = llvm::expectedToOptional(describeCall(D, *F));
    if (!C)
      continue;
    Stimulus New{std::move(*C)};
    New.IsStart = New.Made.Described.Is == Callable::Kind::Constructor;
    New.IsStep = !New.IsStart;
    if (New.IsStart) {
      New.State = New.Made.Result;
      New.Pointer = "__gbt_out";
    } else if (New.Made.Described.Is == Callable::Kind::Method) {
      New.Made.Described.State = 0;
      const QualType Own = recordBehind(D, New.Made.Parameters[0].Type, 1);
      // With one class, tests make no object of a mere base.
      New.State = States.size() == 1 ? States.front() : Own;
      if (Own.isNull() || !inherits(*New.State->getAsCXXRecordDecl(),
                                    *Own->getAsCXXRecordDecl()))
        continue;
      New.Pointer = formatv("static_cast<{0} *>(({1} *){2})",
                            *D.word(New.State), *D.word(Own), pointerAt(0));
    }
    All.push_back(std::move(New));
  }
  return Error::success();
}

static Expected<std::vector<Member>> findInputs(Draft &D) {
  std::vector<Member> Inputs;
  for (StringRef Pattern : D.Asked.Options.Sequences.Inputs) {
    bool IsKnown = D.Asked.Options.IsVariant;
    for (const VarDecl *V : D.Unit.Variables) {
      const std::optional<std::string> Name = D.Spell.name(*V);
      if (!Name || !matchesName(Pattern, *Name) ||
          D.Asked.References.contains(D.Unit.pathOf(*V)))
        continue;
      IsKnown = true;
      const QualType T = V->getMostRecentDecl()->getType();
      if (!isComplete(D.Unit, T) || T.isConstant(D.Unit.AST) ||
          !T.isTrivialType(D.Unit.AST) || T->isPointerType() || !isData(D, T))
        return flagError("input", Pattern,
                         "'" + *Name +
                             "' must be a number, or an array or struct that "
                             "a test can assign to");
      if (!V->isUsed() || llvm::any_of(Inputs, [&](const Member &Other) {
            return Other.Name == *Name;
          }))
        continue;
      Inputs.push_back({*Name, addType(D, T)});
      D.Sequences->Made.Inputs.push_back(D.Unit.symbolOf(*V));
    }
    if (!IsKnown)
      return flagError("input", Pattern, "there is no such global variable");
  }
  return Inputs;
}

std::string assignInputs(const Callable &C) {
  std::string Text;
  for (size_t Position = C.Parameters.size() - C.NumAssigned;
       Position < C.Parameters.size(); ++Position)
    Text += formatv("__builtin_memcpy((void *)&{0}, __gbt_in[{1}], sizeof "
                    "{0}); ",
                    C.Parameters[Position].Name, Position);
  return Text;
}

static CallableIndex addStimulus(Draft &D, Stimulus &S,
                                 ArrayRef<Member> Inputs) {
  Callable &Described = S.Made.Described;
  Described.IsEntry = Described.IsStep = true;
  Callable Setting{.Parameters = std::vector<Member>(S.Made.Parameters.size())};
  if (!S.IsStep)
    Inputs = {};
  llvm::append_range(Setting.Parameters, Inputs);
  Described.NumAssigned = Setting.NumAssigned = Inputs.size();
  std::string Before = assignInputs(Setting);
  // A start that has failed leaves nothing to step.
  if (Described.State != NoIndex)
    Before += formatv("{0}({1} != 0); ", RestrictFunction,
                      pointerAt(Described.State));
  const FunctionDecl &F = *S.Made.Function;
  const CallableIndex Index =
      addCall(D, S.Made, keyOf(F), Before + S.Before, S.After);
  D.Offered[F.getCanonicalDecl()] = Index;
  if (Index != NoIndex)
    llvm::append_range(D.Api.Callables[Index].Parameters, Inputs);
  return Index;
}

Error addReactors(Draft &D) {
  const SequenceOptions &Asked = D.Asked.Options.Sequences;
  std::vector<Stimulus> All;
  std::vector<QualType> States;
  if (Error E = Asked.Classes.empty() ? findFunctions(D, All, States)
                                      : findMembers(D, All, States))
    return E;
  if (States.empty())
    return Error::success();

  D.Sequences = std::make_shared<SequenceDraft>();
  Protocol &Made = D.Sequences->Made;
  Made.IsOfClasses = !Asked.Classes.empty();
  Made.HasDriver = Asked.HasDriver;
  Made.Depth = Asked.Depth ? Asked.Depth : UsualDepth;
  if (!States.front().isNull())
    D.Sequences->State = States.front()->getAsRecordDecl()->getDefinition();
  for (QualType State : States)
    Made.Reactors.push_back({State.isNull() ? NoIndex : addType(D, State)});
  std::vector<Member> Inputs;
  if (Error E = findInputs(D).moveInto(Inputs))
    return E;
  if (Error E = addClauses(D, All))
    return E;

  for (Stimulus &S : All) {
    const CallableIndex Index = addStimulus(D, S, Inputs);
    if (Index == NoIndex)
      continue;
    const Callable &C = D.Api.Callables[Index];
    for (Reactor &R : Made.Reactors) {
      if (S.IsStart && (!Made.IsOfClasses || D.Api.isSame(C.Result, R.State)))
        R.Starts.push_back(Index);
      if (S.IsStep &&
          (C.State == NoIndex ||
           D.Api.offsetOf(D.Api[C.Parameters[C.State].Type].Element, R.State)))
        R.Steps.push_back(Index);
    }
  }
  if (Made.IsOfClasses)
    if (const NamedDecl *Member =
            findBypass(D, *cast<CXXRecordDecl>(D.Sequences->State)))
      Made.Bypass = Member->getQualifiedNameAsString();
  if (D.Api.Callables.empty() && !D.Asked.Options.IsVariant)
    return createStringError("'" + States.front().getAsString() +
                             "' has no public member that a test can call");
  return Error::success();
}

bool isStart(const Draft &D, const Callable &C) {
  return llvm::any_of(D.Sequences->Made.Reactors, [&](const Reactor &R) {
    return llvm::is_contained(R.Starts, &C - D.Api.Callables.data());
  });
}

bool givesState(const Draft &D, const Callable &C) {
  const TypeIndex State = D.Sequences->Made.Reactors.front().State;
  const Type &Result = D.Api[C.Result];
  return State != NoIndex && C.State == NoIndex &&
         (C.Is == Callable::Kind::Constructor ||
          !D.Sequences->Made.IsOfClasses) &&
         D.Api.isSame(Result.isIndirect() ? Result.Element : C.Result, State);
}

/// Whether some call gives an object of the class \p State without needing one.
static bool canBeMade(const Interface &Api, TypeIndex State) {
  auto Holds = [&](TypeIndex T) {
    return Api.offsetOf(State, Api[T].isIndirect() ? Api[T].Element : T);
  };
  return llvm::any_of(Api.Callables, [&](const Callable &C) {
    return C.Thunk != NoIndex && Holds(C.Result) &&
           llvm::none_of(C.Parameters, [&](const Member &P) {
             return Api[P.Type].Is != Type::Kind::Pointer &&
                    (Api[P.Type].isIndirect()
                         ? Api.isSame(Api[P.Type].Element, State)
                         : Api.isSame(P.Type, State));
           });
  });
}

static std::string whyNotMade(const Draft &D, QualType T) {
  const CXXRecordDecl &Class = *T->getAsCXXRecordDecl();
  if (Class.isAbstract())
    return "it is abstract; name a class that is derived from it";
  if (!canDestroy(D.Unit, T))
    return "its destructor is not public, and no function returns one";
  for (const CXXConstructorDecl *Each : constructorsOf(D.Unit, Class))
    if (Each->getAccess() == AS_public && !Each->isCopyOrMoveConstructor())
      if (Error E = describeCall(D, *Each).takeError())
        return "no test can call its constructor: " + toString(std::move(E));
  return "it has no public constructor with code in the given files, and no "
         "function returns one";
}

Error completeSequences(Draft &D) {
  Protocol &Made = D.Sequences->Made;
  if (Made.IsOfClasses && !D.Asked.Options.IsVariant &&
      llvm::none_of(Made.Reactors, [&](const Reactor &R) {
        return canBeMade(D.Api, R.State);
      })) {
    const QualType T = D.ClangTypes[Made.Reactors.front().State];
    return createStringError("no test can construct a '" +
                             D.Spell.type(T)->alone() +
                             "': " + whyNotMade(D, T));
  }

  const TypeIndex State = Made.Reactors.front().State;
  for (StringRef Pattern : D.Asked.Options.Sequences.Postamble) {
    std::vector<Call> Calls;
    if (Error E = callsOf(D, Pattern).moveInto(Calls))
      return flagError("postamble", Pattern, toString(std::move(E)));
    for (const Call &C : Calls) {
      auto [Known, IsNew] =
          D.Offered.try_emplace(C.Function->getCanonicalDecl());
      const CallableIndex Index =
          IsNew ? addCall(D, C, keyOf(*C.Function)) : Known->second;
      D.Offered[C.Function->getCanonicalDecl()] = Index;
      if (Index == NoIndex)
        continue;
      Callable &Own = D.Api.Callables[Index];
      Own.IsStep = true;
      for (auto [Position, P] : llvm::enumerate(Own.Parameters))
        if (Own.State == NoIndex && State != NoIndex &&
            D.Api[P.Type].isIndirect() &&
            D.Api.offsetOf(D.Api[P.Type].Element, State))
          Own.State = Position;
      Made.Postamble.push_back(Index);
    }
  }
  llvm::append_range(D.Includes.Definitions, D.Sequences->Checks);
  return Error::success();
}

/// The functions that \p Thunks mention, directly or not, and if those call
/// through pointers, all whose address is taken.
static std::vector<llvm::Function *> reachedFrom(llvm::Module &Code,
                                                 ArrayRef<std::string> Thunks) {
  llvm::SetVector<llvm::Function *> Reached;
  for (StringRef Thunk : Thunks)
    Reached.insert(Code.getFunction(Thunk));
  bool HasAddressed = false;
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    for (llvm::Instruction &I : llvm::instructions(*Reached[Next])) {
      for (llvm::Value *Operand : I.operands())
        if (auto *F = dyn_cast<llvm::Function>(
                Operand->stripPointerCastsAndAliases()))
          Reached.insert(F);
      if (auto *Site = dyn_cast<llvm::CallBase>(&I);
          Site && Site->isIndirectCall() && !std::exchange(HasAddressed, true))
        for (llvm::Function &F : Code)
          if (F.hasAddressTaken())
            Reached.insert(&F);
    }
  }
  return {Reached.begin(), Reached.end()};
}

/// Whether \p I may change a variable of the user's, or what one points to.
static bool mayChangeGlobal(const Interface &Api, const llvm::Instruction &I) {
  return llvm::any_of(I.operands(), [&](const llvm::Value *Operand) {
    auto *V = dyn_cast<llvm::GlobalVariable>(Operand->stripInBoundsOffsets());
    return V && !V->isConstant() && !V->getName().contains(GhostPrefix) &&
           !(isa<llvm::LoadInst>(I) && !I.getType()->isPointerTy()) &&
           llvm::none_of(Api.Globals, [&](const Global &G) {
             return G.Is == Global::Kind::Queue && G.Symbol == V->getName();
           });
  });
}

Error finishSequences(Draft &D, const Unit &Model, Subject &S) {
  SequenceDraft &Own = *D.Sequences;
  const Reactor &First = Own.Made.Reactors.front();
  auto CodeOf = [&](ArrayRef<CallableIndex> Calls) {
    std::vector<std::string> Thunks;
    for (CallableIndex Index : Calls)
      Thunks.push_back(D.Api.Thunks[D.Api.Callables[Index].Thunk]);
    return reachedFrom(*S.Code, Thunks);
  };
  auto HasEffect = [&](const llvm::Function *F) {
    return !F->getName().contains(GhostPrefix) &&
           llvm::any_of(llvm::instructions(*F), [&](const auto &I) {
             return mayChangeGlobal(D.Api, I);
           });
  };
  if (First.State == NoIndex && !D.Asked.Options.IsVariant &&
      llvm::none_of(CodeOf(First.Steps), HasEffect))
    return createStringError(
        "'" + D.Asked.Options.Sequences.Steps.front() +
        "' has no state: it changes no global or static variable, and takes "
        "no pointer to a struct " +
        (First.Starts.empty()
             ? "first"
             : "that '" + D.Asked.Options.Sequences.Init + "' sets up") +
        "; test it with --function");

  const uint32_t Shift =
      std::exchange(S.NumMarkers, S.NumMarkers + Own.NumMarkers);
  if (llvm::GlobalVariable *First = S.Code->getNamedGlobal(FirstClauseMarker)) {
    for (llvm::User *U : llvm::make_early_inc_range(First->users())) {
      U->replaceAllUsesWith(llvm::ConstantInt::get(U->getType(), Shift));
      cast<llvm::LoadInst>(U)->eraseFromParent();
    }
    First->eraseFromParent();
  }
  const size_t NumOthers = S.Routes.size();
  for (Route &R : Own.Routes) {
    R.First += Shift;
    S.Routes.push_back(std::move(R));
  }
  for (Protocol::Invariant &Each : Own.Made.Invariants)
    Each.Marker += Shift;
  for (auto &[Marker, Weight] : Own.Made.Profile)
    Marker += Shift;
  Own.Made.StepMarker += Shift;
  std::vector<CallableIndex> Entries = First.Steps;
  llvm::append_range(Entries, First.Starts);
  if (D.Asked.Options.Sequences.CoversDefUse) {
    if (!Own.State)
      return createStringError(
          "--def-use needs a state that is a struct or a class");
    addDefUsePairs(D, *Own.State, CodeOf(Entries), S);
  }

  // These goals have no place of their own, and take that of the first step.
  uint32_t Place = 0;
  for (CallableIndex Index : llvm::reverse(Entries))
    for (auto [Number, F] : llvm::enumerate(Model.Functions))
      if (F.Name == D.Api.Callables[Index].Name)
        Place = Number;
  for (Route &R : llvm::drop_begin(S.Routes, NumOthers)) {
    R.Function = Place;
    R.Item = 0;
  }
  S.Sequences = std::move(Own.Made);
  return Error::success();
}

} // namespace gbt
