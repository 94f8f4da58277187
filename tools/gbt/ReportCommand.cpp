// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ResultOptions.h"
#include "gbt/Report/Report.h"
#include "gbt/Support/Spelling.h"

namespace gbt {

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::list<std::string> Paths(cl::Positional);
  ResultFlags Flags;
  cl::opt<std::string> FormatName("format", cl::init("text"),
                                  cl::value_desc("FORMAT"),
                                  cl::desc("text (default), json or lcov"));
  cl::opt<std::string> Output("o", cl::init("-"), cl::value_desc("FILE"),
                              cl::desc("Write there, not to standard output"));
  cl::alias LongOutput("output", cl::aliasopt(Output), cl::desc("-o"));
  cl::list<std::string> MetricNames(
      "metric", cl::CommaSeparated, cl::value_desc("NAME,..."),
      cl::desc("The columns of the text table. Naming strict-block also adds "
               "it to the totals, in JSON too"));
  cl::opt<bool> Functions("functions",
                          cl::desc("In text, add a row for each function"));
  cl::opt<bool> Items("items",
                      cl::desc("In JSON, add every item with its counters, "
                               "every obligation and every vector"));
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;

  Expected<const ReportFormat &> Format =
      lookUpName("format", FormatName, reportFormats());
  if (!Format)
    return Format.takeError();
  Expected<std::vector<Metric>> Metrics = parseMetrics(MetricNames);
  if (!Metrics)
    return Metrics.takeError();
  Expected<LoadedResults> Loaded = Flags.load(Paths);
  if (!Loaded)
    return Loaded.takeError();

  if (!Format->StatesCaveats)
    printRemainingCaveats(Loaded->Coverage);
  if (Error E = writeOutput(Output, [&](raw_ostream &OS) {
        Format->Write(OS, Loaded->Coverage, {*Metrics, Functions, Items});
      }))
    return E;
  return Success;
}

const Command ReportCommand = {
    "report", "Write the coverage figures as text, JSON or lcov",
    "[PATH...] [OPTION...]",
    "Reports the coverage of the sources under the root. Each PATH is a folder "
    "to search, an instrumented binary or a session file; the default is the "
    "current folder. Options that select can be given several times.",
    run};

} // namespace gbt
