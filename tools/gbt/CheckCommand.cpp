// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ResultOptions.h"
#include "gbt/Coverage/BareFiles.h"
#include "gbt/Coverage/Search.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Report/Report.h"
#include "gbt/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <deque>

namespace gbt {

namespace fs = llvm::sys::fs;

namespace {
/// --allow-NAME and --fail-on-NAME.
struct FindingFlags {
  explicit FindingFlags(const Finding &About) : About(About) {}

  const Finding &About;
  const std::string AllowName = ("allow-" + About.Name).str(),
                    FailName = ("fail-on-" + About.Name).str(),
                    AllowHelp = ("Pass despite " + About.Description).str(),
                    FailHelp = ("Fail on " + About.Description).str();
  cl::opt<bool> Allow{StringRef(AllowName), cl::desc(AllowHelp)};
  cl::opt<bool> Fail{StringRef(FailName), cl::desc(FailHelp)};
};

class GateFlags {
public:
  GateFlags() {
    for (const Finding &F : allFindings())
      Findings.emplace_back(F);
  }

  /// One --min may be followed by several thresholds. Takes those for its own,
  /// and returns the other \p Arguments.
  std::vector<std::string>
  takeThresholds(const cl::list<std::string> &Arguments);

  /// Puts these flags in place of what \p G says on the same matter.
  Error applyTo(Gate &G) const;

private:
  Error applyThresholds(Gate &G) const;

  const std::string MinHelp =
      "Demand at least this coverage: of all files, or of those that PATH "
      "names as a file, folder or glob under the root. The metrics are " +
      llvm::join(llvm::map_range(allMetrics(),
                                 [](const MetricInfo &M) { return M.Name; }),
                 ", ");
  cl::list<std::string> Minima{"min", cl::value_desc("[PATH:]METRIC=PERCENT"),
                               cl::desc(MinHelp)};
  cl::list<std::string> MinimaPerFile{
      "min-per-file", cl::value_desc("THRESHOLD"),
      cl::desc("As --min, but of each file alone")};
  cl::list<std::string> MinimaPerConfig{
      "min-per-config", cl::value_desc("THRESHOLD"),
      cl::desc("As --min, but of each configuration alone")};
  using Flag = const cl::list<std::string> *;
  // cl::list overloads operator&.
  const Flag PerFile = std::addressof(MinimaPerFile),
             PerConfig = std::addressof(MinimaPerConfig);
  const std::array<Flag, 3> AllMinima = {std::addressof(Minima), PerFile,
                                         PerConfig};
  /// The thresholds among the other arguments, each with the flag before it.
  std::vector<std::pair<std::string, Flag>> Trailing;
  cl::opt<std::string> Conservation{
      "conservation", cl::ValueOptional,
      cl::desc(
          "Demand that the counts satisfy the conservation equations; with "
          "=strict, also that nothing ended by an exception, exit or crash")};
  std::deque<FindingFlags> Findings;
};
} // namespace

std::vector<std::string>
GateFlags::takeThresholds(const cl::list<std::string> &Arguments) {
  std::vector<std::string> Paths;
  for (auto [Index, Argument] : llvm::enumerate(Arguments)) {
    auto LastBefore =
        [Here = Arguments.getPosition(Index)](const cl::list<std::string> &By) {
          unsigned Last = 0;
          for (unsigned Use = 0; Use < By.size(); ++Use)
            Last = By.getPosition(Use) < Here ? By.getPosition(Use) : Last;
          return Last;
        };
    if (llvm::all_of(AllMinima, [](Flag By) { return By->empty(); }) ||
        !StringRef(Argument).contains('=') || fs::exists(Argument))
      Paths.push_back(Argument);
    else
      Trailing.emplace_back(Argument,
                            *llvm::max_element(AllMinima, [&](Flag A, Flag B) {
                              return LastBefore(*A) < LastBefore(*B);
                            }));
  }
  return Paths;
}

Error GateFlags::applyThresholds(Gate &G) const {
  std::vector<std::pair<std::string, Flag>> Written;
  for (Flag By : AllMinima)
    for (const std::string &Text : *By)
      Written.emplace_back(Text, By);
  llvm::append_range(Written, Trailing);

  std::vector<Threshold> Given;
  for (const auto &[Text, By] : Written) {
    Expected<std::vector<Threshold>> Parsed = parseThresholds(Text);
    if (!Parsed)
      return Parsed.takeError();
    for (Threshold &T : *Parsed) {
      T.In.IsPerFile = By == PerFile;
      T.In.IsPerConfig = By == PerConfig;
      llvm::erase_if(G.Thresholds,
                     [&](const Threshold &Own) { return Own.competesWith(T); });
      Given.push_back(std::move(T));
    }
  }
  llvm::append_range(G.Thresholds, Given);
  return Error::success();
}

Error GateFlags::applyTo(Gate &G) const {
  if (Conservation == "strict")
    G.Conservation = AbruptEnds::RuledOut;
  else if (Conservation == "false")
    G.Conservation.reset();
  else if (!Conservation.empty() && Conservation != "true")
    return unknownName("kind of conservation", Conservation,
                       {"strict", "true", "false"});
  else if (Conservation.getNumOccurrences())
    G.Conservation = AbruptEnds::Possible;

  for (const FindingFlags &F : Findings) {
    if (F.Allow.getNumOccurrences() && F.Fail.getNumOccurrences())
      return llvm::createStringError("give --" + F.AllowName + " or --" +
                                     F.FailName + ", not both");
    if (F.Allow.getNumOccurrences())
      G.Refuses[&F.About] = !F.Allow;
    if (F.Fail.getNumOccurrences())
      G.Refuses[&F.About] = F.Fail;
  }
  return applyThresholds(G);
}

/// Merged into the data, a baseline would cover all that was lost.
static Error keepApart(StringRef Baseline, ArrayRef<std::string> Paths) {
  auto IsBaseline = [&](StringRef Path) {
    return fs::equivalent(Path, Baseline);
  };
  Expected<FoundFiles> Found = findFiles(Paths);
  if (!Found)
    return Found.takeError();
  if (llvm::none_of(Found->Sessions, IsBaseline) ||
      llvm::all_of(Paths, IsBaseline))
    return Error::success();
  return llvm::createStringError(
      "the baseline '" + Baseline +
      "' is also among the data to judge; keep it in another folder");
}

static Expected<BaselineVerdict> compare(const Results &R, StringRef Baseline,
                                         const Settings &S) {
  Selection Chosen = S.Chosen;
  Chosen.Sources.Root = R.Units.Root;
  Session Recorded;
  Expected<Results> Before = loadBaseline(Baseline, Recorded, Chosen, lexFile);
  if (!Before)
    return Before.takeError();
  return compareWithBaseline(*Before, R, S.Check.BaselineMetrics);
}

static Expected<Results> resultsOf(StringRef Config, const LoadedResults &All,
                                   Selection Chosen, const DiffFlag &Diff) {
  Chosen.Sources.Root = All.Coverage.Units.Root;
  Chosen.Configs = {Config.str()};
  Expected<Results> Alone = computeResults(*All.Recorded, Chosen, lexFile);
  if (Alone)
    if (Error E = Diff.narrow(*Alone))
      return E;
  return Alone;
}

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::list<std::string> Arguments(cl::Positional);
  ResultFlags Flags;
  GateFlags Demands;
  DiffFlag Diff;
  cl::opt<std::string> Baseline(
      "baseline", cl::value_desc("SESSION"),
      cl::desc("Fail if coverage has dropped against this session file, or "
               "anything that it covers is now uncovered"));
  cl::list<std::string> BaselineMetrics(
      "baseline-metric", cl::CommaSeparated, cl::value_desc("NAME,..."),
      cl::desc("Compare only these metrics with the baseline"));
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;

  Expected<Settings> S = Flags.settings();
  if (!S)
    return S.takeError();
  const std::vector<std::string> Paths =
      dataPaths(Demands.takeThresholds(Arguments), *S);
  Diff.keepRoot(S->Chosen);
  Gate &G = S->Check.Demands;
  if (Diff.isGiven() && S->Check.DiffThresholds)
    G.Thresholds = *S->Check.DiffThresholds;
  if (Error E = Demands.applyTo(G))
    return E;
  if (!BaselineMetrics.empty())
    if (Error E =
            parseMetrics(BaselineMetrics).moveInto(S->Check.BaselineMetrics))
      return E;
  const bool HasBaseline = Baseline.getNumOccurrences() > 0;
  if (!HasBaseline && G.demandsNothing())
    return llvm::createStringError(
        "nothing to check; give --min METRIC=PERCENT, --baseline SESSION or "
        "--conservation, or put thresholds in .gbt.yaml");
  if (HasBaseline)
    if (Error E = keepApart(Baseline, Paths))
      return E;

  Expected<LoadedResults> Loaded = loadResults(Paths, *S);
  if (!Loaded)
    return Loaded.takeError();
  Results &R = Loaded->Coverage;
  if (Error E = findBareFiles(R, S->Chosen, lexFile))
    return E;
  if (G.refuses(Caveat::Kind::Unmeasured, R) && !hasTree(R))
    return llvm::createStringError(
        "cannot look for unmeasured sources, since '" + R.Units.Root +
        "' holds none of the measured ones; name a checkout with --root");
  std::optional<BaselineVerdict> Compared;
  if (HasBaseline)
    if (Error E = compare(R, Baseline, *S).moveInto(Compared))
      return E;
  if (Error E = Diff.narrow(R))
    return E;

  printRemainingCaveats(R);
  GateVerdict V = judge(R, G);
  V.Baseline = std::move(Compared);
  for (StringRef Config : configsToJudge(R, G))
    V.Configs.push_back(
        judgeConfig(Config, resultsOf(Config, *Loaded, S->Chosen, Diff), G));
  if (Error E =
          writeOutput("-", [&](raw_ostream &OS) { writeVerdict(OS, R, V); }))
    return E;
  return V.passes() ? Success : CheckFailed;
}

const Command CheckCommand = {
    "check", "Pass or fail on coverage thresholds",
    "[PATH...] --min METRIC=PERCENT... [OPTION...]",
    "Exits with 1 if a metric is below its threshold or its baseline, and "
    "lists what is uncovered. Figures are compared without rounding, and a "
    "metric with nothing to cover passes. Damaged data and files without "
    "probes fail the check; with --diff, so do changed sources that are stale "
    "or not measured. Thresholds can also be in .gbt.yaml. Each PATH is a "
    "folder to search, an instrumented binary or a session file; the default "
    "is the current folder.",
    run};

} // namespace gbt
