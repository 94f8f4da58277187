// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ResultOptions.h"
#include "gbt/Coverage/TestCoverage.h"
#include "gbt/Report/TestLists.h"
#include "gbt/Report/Wording.h"
#include "gbt/Support/Spelling.h"
#include "llvm/Support/BuryPointer.h"

namespace gbt {

static Expected<std::vector<Metric>>
chooseMetrics(ArrayRef<std::string> Names) {
  Expected<std::vector<Metric>> Metrics = parseMetrics(Names);
  if (Metrics && llvm::is_contained(*Metrics, Metric::Variant))
    return llvm::createStringError(
        "builds cover 'variant', and not tests; see 'gbt features sample'");
  if (Metrics && Names.empty())
    for (const MetricInfo &M : allMetrics())
      if (!M.IsOptIn && M.Id != Metric::Variant)
        Metrics->push_back(M.Id);
  return Metrics;
}

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::list<std::string> Paths(cl::Positional);
  ResultFlags Flags;
  cl::list<std::string> MetricNames(
      "metric", cl::CommaSeparated, cl::value_desc("NAME,..."),
      cl::desc("Keep the coverage of only these (default: all)"));
  cl::opt<bool> ListsAll(
      "all", cl::desc("Go on with the other tests, for an order of them all"));
  cl::opt<std::string> FormatName(
      "format", cl::value_desc("FORMAT"), cl::init("names"),
      cl::desc("names (the default); ctest, ctest-exclude, gtest or "
               "gtest-exclude for a "
               "filter; table, csv or json for the share of each test; overlap "
               "for a matrix"));
  cl::opt<std::string> Output("o", cl::value_desc("FILE"), cl::init("-"),
                              cl::desc("Write there, not to standard output"));
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;

  SmallVector<StringRef> Known;
  auto Find = [&](auto Formats) {
    decltype(Formats.data()) Found = nullptr;
    for (const auto &Format : Formats)
      if (Known.emplace_back(Format.Name) == FormatName)
        Found = &Format;
    return Found;
  };
  const TestListFormat *AsList = Find(testListFormats());
  const SuiteFormat *AsSuite = Find(suiteFormats());
  if (!AsList && !AsSuite)
    return unknownName("format", FormatName, Known);
  Expected<std::vector<Metric>> Metrics = chooseMetrics(MetricNames);
  if (!Metrics)
    return Metrics.takeError();
  Expected<Settings> S = Flags.settings();
  if (!S)
    return S.takeError();
  S->Chosen.Metrics = *Metrics;
  Expected<LoadedResults> Loaded = loadResults(Paths, *S);
  if (!Loaded)
    return Loaded.takeError();
  const Results &R = Loaded->Coverage;
  if (Error E = requireNamedTests(R.Tests))
    return E;
  printRemainingCaveats(R);

  const SuiteCoverage Suite(R, *Metrics);
  const std::vector<RankedTest> Ranked = Suite.rank();
  TestChoice Choice{
      .Recorded = *Loaded->Recorded, .Tests = R.Tests, .WantsUnmeasured = true};
  for (const RankedTest &T : Ranked)
    (T.IsKept || ListsAll ? Choice.Chosen : Choice.Others).push_back(T.Test);
  std::string Remark;
  if (Error E = writeOutput(Output, [&](raw_ostream &OS) {
        if (AsList)
          Remark = AsList->Write(OS, Choice);
        else
          AsSuite->Write(OS, {R, Suite, Ranked});
      }))
    return E;
  if (!Remark.empty())
    printNote(Remark);
  printNote("kept " +
            Twine(llvm::count_if(Ranked, [](auto &T) { return T.IsKept; })) +
            " of " + counted(Ranked.size(), "test") + ", for " +
            counted(Suite.numMet(), "obligation"));
  if (Suite.numNeedingOthers())
    printWarning("it takes runs without a name to meet " +
                 counted(Suite.numNeedingOthers(), "obligation") +
                 "; keep those runs, or name them");
  if (const std::optional<std::string> State =
          stateOfDropped(*Loaded->Recorded, R, Ranked))
    printWarning("dropped tests can leave state to kept ones in " +
                 printable(*State) +
                 "; run the kept tests alone, and compare their coverage");
  llvm::BuryPointer(std::make_unique<LoadedResults>(std::move(*Loaded)));
  return Success;
}

const Command MinimizeCommand = {
    "minimize", "List few tests that cover as much as all do",
    "[PATH...] [--metric NAME,...] [--format FORMAT] [OPTION...]",
    "Prints a set of tests with the coverage of the whole suite, from which "
    "none can be dropped. Those that add the most come first. Equal coverage "
    "does not mean that they find the same faults.",
    run};

} // namespace gbt
