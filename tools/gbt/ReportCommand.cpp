// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ResultOptions.h"
#include "gbt/Coverage/BareFiles.h"
#include "gbt/Coverage/TestCoverage.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Report/Report.h"
#include "gbt/Report/Wording.h"
#include "gbt/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace gbt {

namespace {
struct Request {
  const ReportFormat *Format;
  std::optional<std::string> Path;
};
} // namespace

/// Gives each -o to the --format before it, or else to the first.
static Expected<std::vector<Request>>
pairUp(const cl::list<std::string> &Names, const cl::list<std::string> &Paths) {
  std::vector<Request> Requests;
  for (const std::string &Name : Names) {
    Expected<const ReportFormat &> Format =
        lookUpName("format", Name, reportFormats());
    if (!Format)
      return Format.takeError();
    Requests.push_back({&*Format});
  }
  if (Requests.empty())
    Requests.push_back({&reportFormats().front()});

  size_t Owner = 0;
  for (auto [Index, Path] : llvm::enumerate(Paths)) {
    while (Owner + 1 < Names.size() &&
           Names.getPosition(Owner + 1) < Paths.getPosition(Index))
      ++Owner;
    if (Path.empty())
      return llvm::createStringError("-o needs a name");
    if (std::exchange(Requests[Owner].Path, Path))
      return llvm::createStringError("'-o " + Path +
                                     "' needs a --format of its own before it");
  }
  return Requests;
}

static Error checkDestinations(ArrayRef<Request> Requests) {
  std::set<std::string> Taken;
  for (const Request &R : Requests) {
    const std::string Path = R.Path.value_or("-");
    if (R.Format->WriteFolder && Path == "-")
      return llvm::createStringError("--format " + R.Format->Name +
                                     " writes a folder; name one with -o");
    llvm::SmallString<128> Absolute(Path);
    std::ignore = llvm::sys::fs::make_absolute(Absolute);
    llvm::sys::path::remove_dots(Absolute);
    if (!Taken.insert(Absolute.str().str()).second)
      return llvm::createStringError(
          "two formats would be written to " +
          (Path == "-" ? "standard output" : "'" + Path + "'") +
          "; follow each --format with an -o of its own");
  }
  return Error::success();
}

/// As Selection::Metrics wants them.
static std::vector<Metric> neededMetrics(ArrayRef<Request> Requests) {
  std::vector<Metric> Needed;
  for (const Request &R : Requests) {
    if (R.Format->OnlyMetrics.empty())
      return {};
    llvm::append_range(Needed, R.Format->OnlyMetrics);
  }
  return Needed;
}

/// Only the HTML report has a place for them.
static Expected<FamilySuites> familiesFor(ArrayRef<Request> Requests,
                                          ArrayRef<std::string> Paths,
                                          const Results &R) {
  if (llvm::none_of(Requests, [](const Request &Each) {
        return Each.Format->WriteFolder == writeHTML;
      }))
    return FamilySuites();
  Expected<FamilySuites> Found = findFamilySuites(Paths, R);
  if (Found)
    for (const Caveat &C : Found->Ignored)
      printNote(printable(C.Message), location(C));
  return Found;
}

static Error writeAll(std::vector<Request> Requests, const Results &R,
                      const ReportOptions &Options) {
  // A file may lie in a new folder, and standard output cannot be taken back.
  llvm::sort(Requests, [](const Request &A, const Request &B) {
    return std::pair(!A.Format->WriteFolder, A.Path.value_or("-") == "-") <
           std::pair(!B.Format->WriteFolder, B.Path.value_or("-") == "-");
  });
  Outputs Written;
  for (const Request &Each : Requests) {
    const ReportFormat &Format = *Each.Format;
    const std::string Path = Each.Path.value_or("-");
    auto Folder = [&](FileSink Add) { Format.WriteFolder(Add, R, Options); };
    auto File = [&](raw_ostream &OS) { Format.Write(OS, R, Options); };
    if (Error E = Format.WriteFolder ? Written.addFolder(Path, Folder)
                                     : Written.addFile(Path, File))
      return E;
  }
  return Written.commit();
}

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::list<std::string> Paths(cl::Positional);
  ResultFlags Flags;
  DiffFlag Diff;
  const std::string FormatHelp =
      "One of " +
      llvm::join(llvm::map_range(reportFormats(),
                                 [](const ReportFormat &F) { return F.Name; }),
                 ", ") +
      ". The default is text";
  cl::list<std::string> Formats("format", cl::value_desc("FORMAT"),
                                cl::desc(FormatHelp));
  cl::list<std::string> Destinations(
      "o", cl::value_desc("OUT"),
      cl::desc("Write the format before it there, not to standard output"));
  cl::alias LongOutput("output", cl::aliasopt(Destinations), cl::desc("-o"));
  cl::list<std::string> MetricNames(
      "metric", cl::CommaSeparated, cl::value_desc("NAME,..."),
      cl::desc("The columns of the text and Markdown tables. Naming "
               "strict-block also adds it to the totals, in JSON too"));
  cl::opt<bool> Functions("functions",
                          cl::desc("In text, add a row for each function"));
  cl::opt<bool> Items("items",
                      cl::desc("In JSON, add every item with its counters, "
                               "every obligation and every vector"));
  cl::opt<bool> ByTest("by-test",
                       cl::desc("In lcov, write records for each test. In "
                                "JSON, add the items with their tests"));
  cl::opt<std::string> Build(
      "p", cl::value_desc("BUILD"),
      cl::desc("In the audit, give the flags in BUILD/compile_commands.json"));
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;

  Expected<std::vector<Request>> Requests = pairUp(Formats, Destinations);
  if (!Requests)
    return Requests.takeError();
  if (Error E = checkDestinations(*Requests))
    return E;
  Expected<std::vector<Metric>> Metrics = parseMetrics(MetricNames);
  if (!Metrics)
    return Metrics.takeError();
  Expected<CompileCommands> Commands =
      Build.empty() ? CompileCommands() : readCompileCommands(Build);
  if (!Commands)
    return Commands.takeError();
  Expected<Settings> S = Flags.settings();
  if (!S)
    return S.takeError();
  Diff.keepRoot(S->Chosen);
  if (!Diff.isGiven())
    S->Chosen.Metrics = neededMetrics(*Requests);
  Expected<LoadedResults> Loaded = loadResults(Paths, *S);
  if (!Loaded)
    return Loaded.takeError();
  if (ByTest)
    if (Error E = requireNamedTests(Loaded->Coverage.Tests))
      return E;
  const bool StatesCaveats = llvm::any_of(
      *Requests, [](const Request &R) { return R.Format->StatesCaveats; });
  // The formats of other tools have no place for these files.
  if (StatesCaveats)
    if (Error E = findBareFiles(Loaded->Coverage, S->Chosen, lexFile))
      return E;
  if (Error E = Diff.narrow(Loaded->Coverage))
    return E;
  Expected<FamilySuites> Families =
      familiesFor(*Requests, dataPaths(Paths, *S), Loaded->Coverage);
  if (!Families)
    return Families.takeError();

  if (!StatesCaveats)
    printRemainingCaveats(Loaded->Coverage);
  if (Error E = writeAll(*Requests, Loaded->Coverage,
                         {*Metrics, Functions, Items || ByTest, Line.text(),
                          *Commands, ByTest, std::move(*Families)}))
    return E;
  // Freeing it piece by piece would take a tenth of the time.
  llvm::BuryPointer(std::make_unique<LoadedResults>(std::move(*Loaded)));
  return Success;
}

const Command ReportCommand = {
    "report", "Write the coverage figures, for people and for other tools",
    "[PATH...] [--format FORMAT [-o OUT]]... [OPTION...]",
    "Reports the coverage of the sources under the root. Each PATH is a folder "
    "to search, an instrumented binary or a session file; the default is the "
    "current folder. Formats, and options that select, can be given several "
    "times.",
    run};

} // namespace gbt
