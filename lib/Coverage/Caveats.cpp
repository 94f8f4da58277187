// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Caveats.h"
#include "llvm/ADT/DenseSet.h"

namespace gbt {

using Kind = Caveat::Kind;

StringRef name(Kind K) {
  static constexpr StringRef Names[] = {
      "damaged",      "changed",       "left-out",   "uninstrumented",
      "omitted",      "no-vectors",    "unmeasured", "if-changed",
      "marker",       "justification", "discarded",  "assumption",
      "contradiction"};
  static_assert(std::size(Names) == unsigned(Kind::Contradiction) + 1);
  return Names[unsigned(K)];
}

std::set<Caveat> damageOf(const Session &S) {
  std::set<Caveat> Result;
  for (const DamagedFile &File : S.Damaged)
    Result.insert(
        {Kind::Damaged, File.Path, {}, "its data is lost: " + File.Cause});
  return Result;
}

static void addUnitCaveats(Results &R, Selector &Select) {
  llvm::DenseSet<const FileName *> Measured;
  llvm::DenseSet<std::pair<const FileName *, StringRef>> MeasuredIn;
  for (const MatchedUnit &U : R.Units.Fresh) {
    if (!U.Recorded->Model.Failure.empty())
      continue;
    for (const MatchedSource &S : U.Sources) {
      Measured.insert(S.Name);
      MeasuredIn.insert({S.Name, U.Recorded->Model.Config});
    }
  }
  auto IsLost = [&](const MatchedSource &S) {
    return !Measured.contains(S.Name) && Select.selectsFile(*S.Name);
  };

  for (const ChangedFile &File : R.Units.Changed)
    R.Caveats.insert({Kind::Changed, File.Path, {}, File.message().str()});
  for (const MatchedUnit &U : R.Units.Stale) {
    const StringRef Config = U.Recorded->Model.Config;
    for (const MatchedSource &S : U.Sources) {
      if (!S.HoldsItems || !(S.File || S.HasChanged) ||
          MeasuredIn.contains({S.Name, Config}) || !Select.selectsFile(*S.Name))
        continue;
      std::string Cause =
          S.File ? "all its data is stale" : "it cannot be read";
      if (Measured.contains(S.Name))
        Cause =
            Config.empty()
                ? "its data from builds without a name is stale"
                : ("its data of configuration '" + Config + "' is stale").str();
      R.Caveats.insert({Kind::LeftOut,
                        S.Name->Path,
                        {},
                        "left out of the totals: " + Cause});
    }
  }

  for (const MatchedUnit &U : R.Units.Fresh)
    for (const MatchedSource &S : U.Sources)
      if (S.HasOtherTests)
        R.Caveats.insert({Kind::OtherTests,
                          S.Name->Path,
                          {},
                          "an #if, or a macro that one tests, changed since "
                          "the build; rebuild and run the tests again"});

  // Editing a file that could not be instrumented does not make it measured.
  for (const MatchedUnit &U :
       llvm::concat<const MatchedUnit>(R.Units.Fresh, R.Units.Stale)) {
    const std::string &Failure = U.Recorded->Model.Failure;
    const FileName &Main = *U.Sources.front().Name;
    if (Failure.empty() ||
        !(Select.selectsFile(Main) || llvm::any_of(U.Sources, IsLost)))
      continue;
    std::string Message = "compiled without probes: " + Failure;
    if (Measured.contains(&Main))
      Message += "; if a later build has replaced that one, run 'gbt reset'";
    R.Caveats.insert({Kind::Uninstrumented, Main.Path, {}, Message});
  }
}

void findOmissions(Results &R, Selector &Select) {
  for (const MatchedUnit &U : R.Units.Fresh) {
    for (const Omission &O : U.Recorded->Model.Omissions) {
      Range At = U.resolve(O.At);
      if (At.File && Select.selectsFile(At.File->name()))
        R.Caveats.insert({Kind::Omitted, At.File->name().Path, At.begin(),
                          "not measured: " + O.Reason});
    }
  }
}

static StringRef whyNoVectors(Recording R) {
  if (R == Recording::EffectiveTerms)
    return "MC/DC is not measured, and counts as uncovered: the decision has "
           "more vectors than its table may hold; raise the option max-vectors";
  return "MC/DC and term coverage are not measured, and count as uncovered: "
         "the decision has no place to keep its vector";
}

static void addDecisionCaveats(Results &R, const FunctionResult &F,
                               Selector &Select) {
  if (llvm::all_of(F.Decisions, [](const DecisionResult &D) {
        return hasVectors(D.Recorded);
      }))
    return;
  llvm::DenseSet<ItemIndex> Lacking;
  for (const ObligationResult &O : F.Obligations)
    if (O.IsUnrecorded && O.status() == Status::Uncovered)
      Lacking.insert(O.Item);
  for (const DecisionResult &D : F.Decisions) {
    const Range &At = F.Items[D.Root].At;
    if (!hasVectors(D.Recorded) && At.File &&
        Select.selectsFile(At.File->name()) &&
        llvm::any_of(D.Terms, [&](ItemIndex T) { return Lacking.contains(T); }))
      R.Caveats.insert({Kind::NoVectors, At.File->name().Path, At.begin(),
                        whyNoVectors(D.Recorded).str()});
  }
}

void findCaveats(Results &R, const Session &S, Selector &Select) {
  R.Caveats.merge(damageOf(S));
  addUnitCaveats(R, Select);
  for (const std::unique_ptr<FunctionResult> &F : R.Functions)
    addDecisionCaveats(R, *F, Select);
}

} // namespace gbt
