// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ResultOptions.h"
#include "gbt/Report/Report.h"

namespace gbt {

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::opt<std::string> File(cl::Positional);
  cl::list<std::string> Paths(cl::Positional);
  ResultFlags Flags;
  cl::list<std::string> MetricNames(
      "metric", cl::CommaSeparated, cl::value_desc("NAME,..."),
      cl::desc("Mark every gap of these metrics, and no other"));
  cl::opt<bool> All("all",
                    cl::desc("Also mark the gaps that follow from others, and "
                             "show the vectors of every decision"));
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;

  if (File.empty())
    return llvm::createStringError(
        "no source file to show; write 'gbt show FILE'");
  Expected<std::vector<Metric>> Metrics = parseMetrics(MetricNames);
  if (!Metrics)
    return Metrics.takeError();
  Expected<Settings> S = Flags.settings();
  if (!S)
    return S.takeError();
  Expected<LoadedResults> Loaded = loadResultsOf(File, Paths, *S);
  if (!Loaded)
    return Loaded.takeError();

  const Results &R = Loaded->Coverage;
  if (Error E = writeOutput("-", [&](raw_ostream &OS) {
        for (const FileResult &Shown : R.Files)
          writeAnnotated(OS, R, Shown,
                         {.Metrics = *Metrics, .IsDetailed = All});
      }))
    return E;
  return Success;
}

const Command ShowCommand = {
    "show", "Print a source file with its counts and gaps",
    "FILE [PATH...] [OPTION...]",
    "Prints FILE with a count beside each line that starts a statement, and "
    "under it what the tests have left uncovered. A decision of several terms "
    "shows the vectors seen, and those that MC/DC still needs. Each PATH is a "
    "folder to search, an instrumented binary or a session file; the default "
    "is the current folder.",
    run};

} // namespace gbt
