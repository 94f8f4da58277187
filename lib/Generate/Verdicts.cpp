// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Verdicts.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace gbt {

using llvm::formatv;

/// Why \p Failed, which has reached a goal, is no test.
static std::string whyNoTest(const Workbench &Bench, const Entry &Failed) {
  const CodePlace &At = Bench.Native.site(Failed.Stop.Site).At;
  const std::string Where =
      At.File.empty()
          ? ""
          : formatv(" at {0}:{1}", llvm::sys::path::filename(At.File), At.Line)
                .str();
  switch (Failed.Status) {
  case RunStatus::Faulted:
    return formatv("have a fault: {0}{1}", describe(Failed.Stop.Kind), Where);
  case RunStatus::Rejected:
    return "break an assumption, or have inputs that make no sense";
  case RunStatus::OverLimit:
    return "take too many steps or too much memory";
  case RunStatus::Blocked:
    return "would touch the system" + Where + "; see --allow";
  case RunStatus::Leaks:
    return "leak memory";
  case RunStatus::Intercepts:
    return "exit or leak memory, which a linked test cannot catch";
  default:
    return "depend on addresses or on uninitialised memory";
  }
}

std::string whyUnknown(const Workbench &Bench, const Campaign &Done,
                       const Assembly &Made, const Goal &G,
                       StringRef Obstacle) {
  const Subject &S = Bench.S;
  const Corpus &Kept = Done.corpus();
  if (G.IsElsewhere)
    return "it is left to another shard";
  if (!Done.failure().empty())
    return "the code cannot be run: " + Done.failure();
  if (G.Evidence.empty())
    return "no probe can show it";
  if (Bench.Aims.isMet(G, Kept.reached())) {
    const StringRef Cause = Made.causeOfLoss(G.Evidence);
    return ("the test that met it did not hold up as a program of its own" +
            Twine(Cause.empty() ? "" : ": ") + Cause)
        .str();
  }
  for (ProbeIndex Marker : G.Evidence)
    if (!Kept.reached()[Marker] && Kept.failing(Marker) != NoIndex)
      return "the only runs found to reach it " +
             whyNoTest(Bench, Kept[Kept.failing(Marker)]);

  bool IsCalled = false;
  for (CallableIndex Index = 0; Index < S.Api.Callables.size(); ++Index)
    IsCalled |= S.Api.Callables[Index].Thunk != NoIndex &&
                Bench.Map.around(Index).Functions[G.Function];
  if (auto Why = S.Uncallable.find(S.Model.Functions[G.Function].Name);
      !IsCalled && Why != S.Uncallable.end())
    return "no test can call its function: " + Why->second;
  if (Bench.Map.codeOf(G.Function).empty())
    return "its function is never instantiated or used";
  return "neither a test nor a proof was found" +
         (Obstacle.empty() ? "" : "; obstacle: " + Obstacle.str());
}

std::vector<GoalVerdict> judge(const Workbench &Bench, const Campaign &Done,
                               const Namer &Words, const Assembly &Made,
                               ArrayRef<WrittenTest> Named,
                               const Confirmation &Confirmed) {
  const ArrayRef<Examined> Tests = Made.tests();
  const llvm::BitVector Reached = markersOf(Bench, Tests);
  std::vector<const WrittenTest *> Holders(Reached.size());
  for (auto [T, W] :
       llvm::zip_equal(llvm::reverse(Tests), llvm::reverse(Named)))
    for (uint32_t Marker : T.Markers)
      Holders[Marker] = &W;
  auto IsConfirmed = [&](const Goal &G) {
    if (Confirmed.IsBroken)
      return false;
    // A pair may be completed by a vector of the user's own tests.
    return Confirmed.Measured.empty() || G.Follows ||
           (G.Decision != NoIndex && Bench.Options.Measured) ||
           Confirmed.Measured[G.Function].Statuses[G.Number] == Status::Covered;
  };

  std::vector<GoalVerdict> Verdicts;
  for (const Goal &G : Bench.Aims.all()) {
    if (G.IsExtra)
      continue;
    GoalVerdict &V = Verdicts.emplace_back(Words.describe(G));
    if (const auto Markers = Bench.Aims.witnesses(G, Reached);
        Markers && IsConfirmed(G)) {
      V.Is = Verdict::Covered;
      for (uint32_t Marker : *Markers)
        if (!llvm::is_contained(V.Tests, Holders[Marker]->Name))
          V.Tests.push_back(Holders[Marker]->Name);
    } else if (Bench.Aims.isRefuted(G, Done.possible())) {
      V.Is = Verdict::Infeasible;
      V.Reason = Done.reasonOf(G);
    } else if (Markers) {
      V.Reason = Confirmed.IsBroken
                     ? "its test fails as a program of its own; see the warning"
                     : "its test goes another way as a program of its own";
    } else {
      V.Reason = whyUnknown(Bench, Done, Made, G, Done.obstacleIn(G.Function));
    }
  }
  return Verdicts;
}

void joinVerdicts(std::vector<GoalVerdict> &All,
                  std::vector<GoalVerdict> More) {
  auto KeyOf = [](const GoalVerdict &V) {
    return std::tuple(V.File, V.At.Line, V.At.Column, V.Path, V.MetricName,
                      V.EventName, V.Text);
  };
  std::map<decltype(KeyOf({})), size_t> Known;
  for (auto [Index, V] : llvm::enumerate(All))
    Known.emplace(KeyOf(V), Index);
  for (GoalVerdict &V : More) {
    auto Same = Known.find(KeyOf(V));
    if (Same == Known.end())
      All.push_back(std::move(V));
    else if (V.Is > All[Same->second].Is)
      All[Same->second] = std::move(V);
  }
}

} // namespace gbt
