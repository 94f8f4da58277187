// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ResultOptions.h"
#include "gbt/Report/Report.h"
#include "gbt/Support/Spelling.h"
#include "llvm/Support/FileSystem.h"

namespace gbt {

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::list<std::string> Arguments(cl::Positional);
  ResultFlags Flags;
  cl::list<std::string> Minima(
      "min", cl::CommaSeparated, cl::value_desc("METRIC=PERCENT"),
      cl::desc("Demand at least this coverage. The metrics are function, line, "
               "statement, block, branch, decision, condition, term, mcdc, "
               "loop, catch, empty-else, conditional and strict-block"));
  cl::opt<std::string> Conservation(
      "conservation", cl::ValueOptional,
      cl::desc(
          "Demand that the counts satisfy the conservation equations; with "
          "=strict, also that nothing ended by an exception, exit or crash"));
  cl::opt<bool> AllowDamaged("allow-damaged",
                             cl::desc("Pass despite unreadable data files"));
  cl::opt<bool> AllowUninstrumented(
      "allow-uninstrumented",
      cl::desc("Pass despite files that were compiled without probes"));
  cl::opt<bool> FailOnStale(
      "fail-on-stale",
      cl::desc("Fail if stale data leaves a source out of the totals"));
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;

  // One --min may be followed by several thresholds.
  std::vector<std::string> Paths, Thresholds(Minima.begin(), Minima.end());
  for (const std::string &Argument : Arguments) {
    bool IsThreshold = !Minima.empty() && StringRef(Argument).contains('=') &&
                       !llvm::sys::fs::exists(Argument);
    (IsThreshold ? Thresholds : Paths).push_back(Argument);
  }
  Gate G;
  if (Conservation == "strict")
    G.Conservation = AbruptEnds::RuledOut;
  else if (!Conservation.empty())
    return unknownName("kind of conservation", Conservation, {"strict"});
  else if (Conservation.getNumOccurrences())
    G.Conservation = AbruptEnds::Possible;
  if (Thresholds.empty() && !G.Conservation)
    return llvm::createStringError(
        "nothing to check; give --min METRIC=PERCENT or --conservation");

  for (StringRef Text : Thresholds) {
    Expected<Threshold> T = parseThreshold(Text);
    if (!T)
      return T.takeError();
    G.Thresholds.push_back(*T);
  }
  if (AllowDamaged)
    G.Refuses.erase(Caveat::Kind::Damaged);
  if (AllowUninstrumented)
    G.Refuses.erase(Caveat::Kind::Uninstrumented);
  if (FailOnStale)
    G.Refuses.insert(Caveat::Kind::LeftOut);

  Expected<Settings> S = Flags.settings();
  if (!S)
    return S.takeError();
  Expected<LoadedResults> Loaded = loadResults(Paths, S->Chosen);
  if (!Loaded)
    return Loaded.takeError();
  const Results &R = Loaded->Coverage;
  printRemainingCaveats(R);
  const Verdict V = judge(R, G);
  if (Error E =
          writeOutput("-", [&](raw_ostream &OS) { writeVerdict(OS, R, V); }))
    return E;
  return V.passes() ? Success : CheckFailed;
}

const Command CheckCommand = {
    "check", "Pass or fail on coverage thresholds",
    "[PATH...] --min METRIC=PERCENT... [OPTION...]",
    "Exits with 1 if a metric is below its threshold, and lists what is "
    "uncovered. Figures are compared without rounding, and a metric with "
    "nothing to cover passes. Each PATH is a folder to search, an instrumented "
    "binary or a session file; the default is the current folder.",
    run};

} // namespace gbt
