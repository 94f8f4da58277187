// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs ever more precise abstractions, until the markers that are left are
// reached without one, or the budget is spent.

#include "Run.h"
#include "gbt/Symbolic/Parts.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace gbt::sym {

using namespace llvm;

namespace {
struct Attempt {
  Proof Result;
  /// A longer query might refute more, or a more precise run.
  bool NeedsTime = false, NeedsPrecision = false;
};
} // namespace

constexpr Precision Precisions[] = {{0, 32, 6, false},
                                    {2, 300, 12, true},
                                    {20, 5000, 40, false},
                                    {300, 100'000, 400, true}};

/// Whether \p F may run on behalf of code that is not in its module.
static bool isCalledBack(const Function &F, const Abstraction &Notes) {
  return !Notes.Around->Hidden.contains(&F) &&
         ((Notes.CallsNamed && !F.hasLocalLinkage() && !isModel(F)) ||
          (Notes.CallsAddressed && F.hasAddressTaken()));
}

std::vector<const Function *> findUnexplored(Run &R, const Function *Covered) {
  Abstraction &Notes = R.Abstract;
  const Surroundings &Around = *Notes.Around;
  SetVector<const Function *> Found;
  auto Add = [&](const Function &F) {
    if (&F != Covered && !F.isDeclaration() && !Around.StandIns.contains(&F) &&
        !Around.Inputs.contains(&F))
      Found.insert(&F);
  };
  for (const Function *F : Notes.Skipped)
    Add(*F);
  for (size_t Next = 0, Before = ~size_t(0); Before != Found.size();) {
    for (; Next < Found.size(); ++Next)
      for (const Instruction &I : instructions(*Found[Next]))
        if (auto *Site = dyn_cast<CallBase>(&I)) {
          R.Effort.charge(50);
          auto *F = dyn_cast<Function>(
              Site->getCalledOperand()->stripPointerCastsAndAliases());
          noteCallbacks(R, Site, F);
          if (F)
            Add(*F);
        }
    Before = Found.size();
    for (const Function &F : R.Code)
      if (isCalledBack(F, Notes))
        Add(F);
  }
  return {Found.begin(), Found.end()};
}

/// The conjunction of the guesses that no iteration breaks while they are all
/// assumed, found as by Flanagan and Leino's Houdini.
static Term inductiveInvariants(Run &R) {
  std::vector<Invariant> Left = R.Abstract.Invariants;
  Meter::Ration Share(R.Effort, R.Effort.left() / 2);
  Term Assumed;
  for (size_t Before = ~size_t(0); Before != Left.size();) {
    Before = Left.size();
    Assumed = Term::truth(true);
    for (const Invariant &Guess : Left)
      Assumed &= Guess.IsAssumed;
    erase_if(Left, [&](const Invariant &Guess) {
      return R.Solve.solve(Assumed & Guess.Fails, R.Effort.left() / 8).Exists !=
             Answer::No;
    });
  }
  return Assumed;
}

static void decideMarkers(Run &R, const BitVector &Asked, Attempt &Outcome) {
  BitVector &Impossible = Outcome.Result.Impossible;
  Impossible |= Asked;
  const auto Hits = hitsByMarker(
      R.Log, Asked.size(), [&](uint32_t Marker) { return Asked[Marker]; });
  const Term Assumed =
      Hits.empty() ? Term::truth(true) : inductiveInvariants(R);
  std::vector<Assignment> Witnesses;
  auto Ask = [&](Term Condition, Work Most) {
    for (Assignment &Witness : MutableArrayRef(Witnesses).take_back(4))
      if (Witness.satisfies(Condition))
        return Answer::Yes;
    Solution Found = R.Solve.solve(Condition, Most);
    if (Found.Exists == Answer::Yes)
      Witnesses.push_back(std::move(Found.Values));
    return Found.Exists;
  };

  size_t NumLeft = Hits.size();
  for (const auto &[Marker, Events] : Hits) {
    const Work Most = R.Effort.left() / std::min<size_t>(NumLeft--, 4);
    Term Reached = Term::truth(false), Exactly = Reached;
    for (const Event &Hit : Events) {
      Reached |= Hit.When;
      Exactly |= Hit.When & Hit.IsExact;
    }
    Variability *Products = R.Abstract.Around->Products;
    const Term Scope = Products ? Products->scopeOf(Marker) : Term::truth(true);
    Exactly &= Scope;
    const Answer IsReached = Ask(Reached & Assumed & Scope, Most);
    Impossible[Marker] = IsReached == Answer::No;
    bool IsSettled = IsReached != Answer::Unknown;
    if (Products && IsReached == Answer::Yes)
      Outcome.Result.PartlyImpossible.emplace_back(
          Marker, Products->narrow(Marker, Reached & Assumed, Most, IsSettled));
    Outcome.NeedsTime |= !IsSettled;
    if (IsReached != Answer::No && !Outcome.NeedsPrecision &&
        !R.Log.IsExact.isTrue())
      Outcome.NeedsPrecision =
          IsReached == Answer::Unknown || Ask(Exactly, Most / 4) != Answer::Yes;
  }
}

bool changesRounding(const Module &Code, const Surroundings &Around) {
  static constexpr StringRef Names[] = {
      "fesetround", "fesetenv",          "feupdateenv",
      "fesetmode",  "llvm.set.rounding", "llvm.x86.sse.ldmxcsr"};
  return any_of(Names, [&](StringRef Name) {
    return Code.getFunction(Name) ||
           is_contained(make_second_range(Around.StandIns), Name);
  });
}

/// Nothing if the run did not get to its end.
static std::optional<Attempt> attempt(const Function &Start,
                                      const Surroundings &Around,
                                      const Precision &Level, BitVector Asked,
                                      const Proof &Earlier, Meter &Effort) {
  const bool IsLast = &Level == std::end(Precisions) - 1;
  TermPool Pool(Effort);
  Solver Solve(Pool);
  std::optional<Meter::Ration> Share(std::in_place, Effort,
                                     Effort.left() * (1 + IsLast) / 3);
  Settings How{.Is = Mode::Abstract,
               .Unrolling = Level.Unrolling,
               .WantsMarker = [Asked](uint32_t Marker) {
                 return Marker < Asked.size() && Asked[Marker];
               }};
  if (Around.Products) {
    Around.Products->begin(Solve);
    How.Switch = std::bind_front(&Variability::switchValue, Around.Products);
  }
  Run R(*Start.getParent(), Solve, std::move(How));
  R.Abstract.Around = &Around;
  R.Abstract.Level = Level;
  R.Abstract.DistrustsFloats =
      Around.HasLaxFloats || changesRounding(R.Code, Around);
  R.Now.Bytes.ForeignFill = R.Objects.arbitraryFill();
  for (const Function *Constructor : constructorsOf(R.Code))
    if (Around.IsProgram)
      callFromOutside(R, *Constructor, {});
    else
      R.Abstract.Skipped.insert(Constructor);
  if (!Around.IsProgram)
    R.Objects.forget(R.Now.Bytes);
  SmallVector<Term> Arguments;
  for (const Argument &Parameter : Start.args())
    Arguments.push_back(R.arbitrary(R.Objects.widthOf(Parameter.getType())));
  callFromOutside(R, Start, Arguments);
  const bool WasHurried = R.isHurried();
  Share.reset();
  if (R.IsPartial)
    return std::nullopt;
  // The end of a program runs its destructors and handlers.
  if (R.Code.getNamedGlobal("llvm.global_dtors"))
    R.Abstract.CallsAddressed = true;

  Attempt Outcome{{.Impossible = BitVector(Asked.size())}};
  Proof &Result = Outcome.Result;
  const bool IsCovered =
      !Around.IsProgram && R.Abstract.Followed.contains(&Start);
  Result.Unexplored = findUnexplored(R, IsCovered ? &Start : nullptr);
  Result.Assumes = R.Abstract.Assumes;
  Result.Obstacle = R.Abstract.Obstacle;
  if (Result.Obstacle.empty() && !R.Log.Cuts.empty())
    Result.Obstacle = describe(R.Log.Cuts.front());
  Outcome.NeedsPrecision = any_of(R.Log.Cuts, [](const Cut &C) {
    return C.IsForEffort && C.Reason == DeepCall;
  });

  // What an earlier run has shown holds with the exceptions that it made.
  if (const DenseSet<const Function *> Excepted(Result.Unexplored.begin(),
                                                Result.Unexplored.end());
      (Earlier.Impossible.any() || !Earlier.PartlyImpossible.empty()) &&
      all_of(Earlier.Unexplored,
             [&](const Function *F) { return Excepted.contains(F); })) {
    Result.Impossible = Earlier.Impossible;
    Result.PartlyImpossible = Earlier.PartlyImpossible;
    Result.Assumes |= Earlier.Assumes;
    R.Abstract.Followed.insert(Earlier.Followed.begin(),
                               Earlier.Followed.end());
    Asked.reset(Earlier.Impossible);
  }
  // That a skipped function writes nothing is read off its code.
  for (auto [F, Writes] : R.Abstract.Writes)
    if (!Writes)
      R.Abstract.Followed.insert(F);
  Result.Followed.assign(R.Abstract.Followed.begin(),
                         R.Abstract.Followed.end());
  if (!IsLast && !R.Log.IsExact.isTrue())
    Share.emplace(Effort, Effort.left() / 3);
  decideMarkers(R, Asked, Outcome);
  // The last run follows all that any does, unless it is in a hurry.
  Result.WasShortOfEffort =
      Outcome.NeedsTime || (Outcome.NeedsPrecision && (!IsLast || WasHurried));
  return Outcome;
}

Proof prove(const Function &Start, const Surroundings &Around,
            const BitVector &Asked, Meter &Effort) {
  // All may run, until a run shows otherwise.
  Proof Best{.Impossible = BitVector(Asked.size()),
             .WasShortOfEffort = true,
             .Obstacle = "the end of the budget"};
  for (const Function &F : *Start.getParent())
    if (!F.isDeclaration())
      Best.Unexplored.push_back(&F);

  for (const Precision &Level : Precisions) {
    std::optional<Attempt> Next =
        attempt(Start, Around, Level, Asked, Best, Effort);
    // A run in a hurry may have skipped more than the one before.
    if (!Next || Next->Result.Unexplored.size() > Best.Unexplored.size())
      break;
    Best = std::move(Next->Result);
    if (!Next->NeedsPrecision)
      break;
  }
  return Best;
}

} // namespace gbt::sym
