// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ResultOptions.h"
#include "gbt/Coverage/Justify.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Report/Report.h"
#include "gbt/Report/Wording.h"

namespace gbt {

/// Removes ":LINE" or ":LINE:COLUMN" from the end of \p Place.
static Position takePosition(StringRef &Place) {
  Place.consume_back(":");
  Position At;
  for (uint32_t Number = 0; !At.Column;) {
    auto [Before, Last] = Place.rsplit(':');
    if (Last.getAsInteger(10, Number) || !Number)
      break;
    At = {Number, At.Line};
    Place = Before;
  }
  return At;
}

static std::vector<const FileObligation *>
gapsAt(const FileResult &File, Position Wanted, ArrayRef<Metric> Metrics) {
  std::vector<const FileObligation *> Gaps;
  for (const FileObligation &O : File.Obligations) {
    if (O.status() != Status::Uncovered || !llvm::is_contained(Metrics, O.Of))
      continue;
    const Position At = gapRange(*O.Function, O).begin();
    if ((!Wanted.Line || At.Line == Wanted.Line) &&
        (!Wanted.Column || At.Column == Wanted.Column))
      Gaps.push_back(&O);
  }
  return Gaps;
}

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::opt<std::string> Place(cl::Positional);
  cl::list<std::string> Paths(cl::Positional);
  ResultFlags Flags;
  cl::opt<std::string> Reason(
      "reason", cl::value_desc("TEXT"),
      cl::desc("Why no test can close the gap (default: left to fill in)"));
  cl::list<std::string> MetricNames(
      "metric", cl::CommaSeparated, cl::value_desc("NAME,..."),
      cl::desc("Look only at the gaps of these metrics"));
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;

  StringRef File = Place;
  const Position Wanted = takePosition(File);
  if (File.empty())
    return llvm::createStringError(
        "no gap to justify; write 'gbt justify FILE:LINE'");
  Expected<std::vector<Metric>> Metrics = parseMetrics(MetricNames);
  if (!Metrics)
    return Metrics.takeError();
  if (Metrics->empty())
    *Metrics = ReportOptions().defaultAndChosen();
  Expected<Settings> S = Flags.settings();
  if (!S)
    return S.takeError();
  Expected<LoadedResults> Loaded = loadResultsOf(File, Paths, *S);
  if (!Loaded)
    return Loaded.takeError();
  const Results &R = Loaded->Coverage;
  printRemainingCaveats(R);

  const std::vector<DraftJustification> Drafts = draftJustifications(
      R, gapsAt(R.Files.front(), Wanted, *Metrics), lexFile);
  if (Drafts.empty())
    return llvm::createStringError("no open gap at '" + Place +
                                   "'; 'gbt show' marks those of a file");

  const std::string Written = S->relative(R.Files.front().File->name());
  ExitStatus Status = Success;
  StringRef Key =
      S->Chosen.Waivers.Justifications.empty() ? "justifications:\n" : "";
  if (Error E = writeOutput("-", [&](raw_ostream &OS) {
        for (const DraftJustification &D : Drafts) {
          const FileObligation &Gap = *D.Gap;
          if (D.Target) {
            writeYAML(OS << std::exchange(Key, ""), {.File = Written,
                                                     .Target = *D.Target,
                                                     .Never = D.Never,
                                                     .Reason = Reason});
            continue;
          }
          Status = CheckFailed;
          printWarning(describeGap(*Gap.Function, Gap) +
                           ", but no entry can tell this code from its like; "
                           "use a gbt-justify comment",
                       location(gapRange(*Gap.Function, Gap)));
        }
      }))
    return E;
  return Status;
}

const Command JustifyCommand = {
    "justify", "Print the entry of .gbt.yaml that justifies a gap",
    "FILE[:LINE[:COLUMN]] [PATH...] [--reason TEXT] [OPTION...]",
    "Prints entries for the list 'justifications' of .gbt.yaml: one for each "
    "open gap at the place that does not follow from another. They name the "
    "code by its function and tokens, and so follow it through edits. Exits "
    "with 1 if some gap can have no entry. Each PATH is a folder to search, an "
    "instrumented binary or a session file; the default is the current folder.",
    run};

} // namespace gbt
