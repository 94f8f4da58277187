// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Gate.h"
#include "llvm/ADT/DenseSet.h"

namespace gbt {

ArrayRef<Finding> allFindings() {
  using enum Caveat::Kind;
  using enum Finding::Fails;
  static const Finding Findings[] = {
      {"damaged", "unreadable data files", {Damaged}, Always},
      {"uninstrumented",
       "files that were compiled without probes",
       {Uninstrumented},
       Always},
      {"stale",
       "sources that are left out of the totals, as stale or unreadable",
       {LeftOut, OtherTests},
       InChanges},
      {"unmeasured",
       "sources with code that no build compiled",
       {Unmeasured},
       InChanges},
      {"omitted",
       "functions and constructs that cannot take probes; with --diff, also "
       "changed code in an #if arm that no build took",
       {Omitted},
       Never},
      {"flagged",
       "markers without effect, and justifications that are stale or whose "
       "code ran",
       {Marker, Justification},
       Never},
      {"discarded",
       "proofs about other code or another target, and those whose "
       "assumptions a test broke",
       {Discarded, Assumption},
       Never},
      {"contradicted",
       "proofs without assumptions whose obligations a test met",
       {Contradiction},
       Always},
  };
  return Findings;
}

bool Gate::demandsNothing() const {
  return Thresholds.empty() && !Conservation &&
         !llvm::is_contained(llvm::make_second_range(Refuses), true);
}

bool Gate::refuses(Caveat::Kind K, const Results &R) const {
  for (const Finding &F : allFindings()) {
    if (!llvm::is_contained(F.Kinds, K))
      continue;
    if (auto Word = Refuses.find(&F); Word != Refuses.end())
      return Word->second;
    return F.ByDefault == Finding::Fails::Always ||
           (F.ByDefault == Finding::Fails::InChanges && R.Since);
  }
  return false;
}

static ThresholdVerdict checkThreshold(const Results &R, const Threshold &T) {
  ThresholdVerdict V{T};
  auto Check = [&](const FileResult *File, const Tally &Reached) {
    if (uint64_t Required = T.required(Reached.Total); Reached.met() < Required)
      V.Shortfalls.push_back({File, Reached, Required - Reached.met()});
  };
  auto IsInScope = [&](const FileName *File) {
    return T.In.holds(*File, R.Units.Root);
  };
  for (const FileResult &File : R.Files) {
    if (!IsInScope(&File.File->name()) ||
        (!File.hasItems() && T.Of != Metric::Variant))
      continue;
    const Tally &Own = File.Figures[T.Of];
    V.Files.push_back(&File);
    V.Reached.Covered += Own.Covered;
    V.Reached.Justified += Own.Justified;
    V.Reached.Infeasible += Own.Infeasible;
    V.Reached.Total += Own.Total;
    if (T.In.IsPerFile)
      Check(&File, Own);
  }
  if (!T.In.IsPerFile)
    Check(nullptr, V.Reached);
  V.IsInVain = !T.In.Path.empty() && V.Files.empty() &&
               !(R.Since && llvm::any_of(R.Since->AllFiles, IsInScope));
  return V;
}

static ConservationVerdict checkConservation(const Results &R,
                                             AbruptEnds Ends) {
  llvm::DenseSet<const SourceFile *> Selected;
  for (const FileResult &File : R.Files)
    Selected.insert(File.File);

  ConservationVerdict Result;
  for (auto [U, Probes] : llvm::zip_equal(R.Units.Fresh, R.Probes)) {
    const Unit &Model = U.Recorded->Model;
    for (const Function &F : Model.Functions) {
      Range FunctionAt = U.resolve(F.At);
      if (!Selected.contains(FunctionAt.File))
        continue;
      if (F.IsIrregular || Model.Mode == CountMode::Hit) {
        ++Result.Skipped;
        continue;
      }
      ++Result.Checked;
      for (Violation &V : checkEquations(F, deriveCounters(F, Probes), Ends)) {
        Range At = U.resolve(F.Items[V.Item].At);
        Result.Violations.push_back({At.File ? At : FunctionAt, std::move(V)});
      }
    }
  }
  auto Order = [](const PlacedViolation &V) {
    return std::tie(V.At.File->name().Path, V.At.First, V.Broken.Equation,
                    V.Broken.Left, V.Broken.Right);
  };
  llvm::sort(Result.Violations,
             [&](auto &A, auto &B) { return Order(A) < Order(B); });
  return Result;
}

static bool allPass(const auto &Verdicts) {
  return llvm::all_of(Verdicts, [](const auto &V) { return V.passes(); });
}

bool ConfigVerdict::passes() const { return Alone && allPass(Thresholds); }

bool GateVerdict::passes() const {
  return Refused.empty() && allPass(Configs) &&
         (!Conservation || Conservation->Violations.empty()) &&
         (!Baseline || Baseline->passes()) && allPass(Thresholds);
}

GateVerdict judge(const Results &R, const Gate &G) {
  GateVerdict V;
  // Only the union tells whether the path of a threshold matches no file.
  for (const Threshold &T : G.Thresholds)
    if (ThresholdVerdict Own = checkThreshold(R, T);
        !T.In.IsPerConfig || Own.IsInVain)
      V.Thresholds.push_back(std::move(Own));
  if (G.Conservation)
    V.Conservation = checkConservation(R, *G.Conservation);
  for (const Caveat &C : R.Caveats)
    ++(G.refuses(C.Is, R) ? V.Refused : V.Tolerated)[C.Is];
  return V;
}

std::set<StringRef> configsToJudge(const Results &R, const Gate &G) {
  if (llvm::none_of(G.Thresholds,
                    [](const Threshold &T) { return T.In.IsPerConfig; }))
    return {};
  std::set<StringRef> Names = R.Configs;
  for (const MatchedUnit &U : R.Units.Stale)
    Names.insert(U.Recorded->Model.Config);
  return Names;
}

ConfigVerdict judgeConfig(StringRef Name, Expected<Results> Alone,
                          const Gate &G) {
  if (!Alone)
    return {Name.str(), nullptr, llvm::toString(Alone.takeError())};
  ConfigVerdict V{Name.str(), std::make_unique<Results>(std::move(*Alone))};
  for (const Threshold &T : G.Thresholds)
    if (T.In.IsPerConfig)
      V.Thresholds.emplace_back(checkThreshold(*V.Alone, T)).IsInVain = false;
  return V;
}

} // namespace gbt
