// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FamilyFlags.h"
#include "ReconfigurationFlags.h"
#include "SequenceFlags.h"
#include "SuiteSummary.h"
#include "gbt/Support/SourceKind.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"
#include <csignal>

namespace gbt {

namespace fs = llvm::sys::fs;

/// As a shell reports a command that the user has interrupted.
constexpr ExitStatus Interrupted = ExitStatus(128 + SIGINT);

namespace {

struct GenerateFlags {
  cl::list<std::string> Files{cl::Positional, cl::desc("FILE...")};
  cl::opt<std::string> Output{"o", cl::value_desc("DIR"),
                              cl::desc("Write the tests and suite.json here")};
  cl::opt<std::string> Build{
      "p", cl::value_desc("BUILD"),
      cl::desc("Take the flags from this folder's compile_commands.json")};
  cl::list<std::string> Functions{
      "function", cl::value_desc("NAME..."), cl::CommaSeparated,
      cl::desc("The entry points, by name or glob (default: every function "
               "that the files define)")};
  SequenceFlags Sequences;
  cl::list<std::string> Cover{
      "cover", cl::value_desc("METRIC,..."), cl::CommaSeparated,
      cl::desc("The metrics whose obligations are the goals (default: "
               "decision,mcdc, or none with --goal)")};
  cl::list<std::string> Routes{
      "goal", cl::value_desc("PLACES"),
      cl::desc("Reach a line, or lines in order: 'a.c:12; a.c:30 if n > 2'")};
  FamilyFlags Family;
  ReconfigurationFlags Reconfiguration;
  cl::list<std::string> Missing{
      "missing", cl::value_desc("PATH"),
      cl::desc("Aim only at what the coverage data here lacks")};
  SourceFlags MeasuredSources;
  cl::list<std::string> Assumptions{
      "assume", cl::value_desc("'F: EXPR'"),
      cl::desc("A precondition of the function F, as in 'scale: n > 0'; with "
               "steps, F can be left out")};
  cl::list<std::string> References{
      "reference", cl::value_desc("F=G|FILE"),
      cl::desc("Look for inputs on which F differs from G, or a function from "
               "its namesake in FILE")};
  cl::list<std::string> Allowed{
      "allow", cl::value_desc("NAME,..."), cl::CommaSeparated,
      cl::desc("Let the code really call these functions of the system")};
  cl::opt<bool> Links{"link",
                      cl::desc("Have the tests link with your objects "
                               "and mocks, and not include the source")};
  cl::opt<std::string> Emit{
      "emit", cl::value_desc("FORMAT"),
      cl::desc("c (the default for C), gtest (for C++), unity or testcomp")};
  cl::opt<double> Time{"time", cl::value_desc("SECONDS"), cl::init(60),
                       cl::desc("The most that it may take (default: 60)")};
  cl::opt<uint64_t> Seed{"seed", cl::value_desc("N"),
                         cl::desc("Make other random choices (default: 0)")};
  cl::opt<unsigned> Jobs{
      "j", cl::value_desc("N"), cl::Prefix,
      cl::desc("Use N workers (default: one for each core)")};
  cl::opt<unsigned> Memory{"memory", cl::value_desc("MB"), cl::init(2048),
                           cl::desc("The most for a worker (default: 2048)")};
  cl::opt<std::string> Shard{
      "shard", cl::value_desc("I/N"),
      cl::desc("Work on the Ith of N parts of the goals; see --merge")};
  cl::list<std::string> Merged{
      "merge", cl::value_desc("DIR..."),
      cl::desc("Join the suites in these folders, and search no further")};
  cl::list<std::string> Resumed{
      "from", cl::value_desc("DIR"),
      cl::desc("Start from the tests of the suite in this folder")};
  cl::opt<bool> FailsOnFindings{"fail-on-findings",
                                cl::desc("Exit with 1 if it finds a fault")};
};

} // namespace

/// `--function f g` and `--merge a b` take the words after them that are no
/// sources. Returns the others.
static std::vector<std::string> takeSources(GenerateFlags &Flags) {
  std::vector<std::string> Sources;
  for (auto [Index, Word] : llvm::enumerate(Flags.Files)) {
    cl::list<std::string> *Owner = nullptr;
    unsigned Latest = 0;
    for (cl::list<std::string> *List :
         {std::addressof(Flags.Functions), std::addressof(Flags.Merged),
          std::addressof(Flags.Sequences.Steps),
          std::addressof(Flags.Sequences.Classes)})
      for (int Given = 0; Given < List->getNumOccurrences(); ++Given)
        if (const unsigned At = List->getPosition(Given);
            At > Latest && At < Flags.Files.getPosition(Index)) {
          Owner = List;
          Latest = At;
        }
    if (Owner && !sourceKind(Word))
      Owner->push_back(Word);
    else
      Sources.push_back(Word);
  }
  return Sources;
}

static Error readSources(ArrayRef<std::string> Sources, StringRef Build,
                         ArrayRef<std::string> CompilerFlags,
                         SubjectOptions &Input) {
  for (const std::string &File : Sources) {
    std::vector<std::string> Flags = CompilerFlags.vec();
    // A header says nothing of its language but by its extension.
    if (sourceKind(File) == SourceKind::Other &&
        !llvm::is_contained(Flags, "-x"))
      Flags.insert(
          Flags.begin(),
          {"-x", llvm::sys::path::extension(File) == ".h" ? "c" : "c++"});
    Expected<CompileCommand> Compile = Build.empty()
                                           ? makeCompileCommand(File, Flags)
                                           : findCompileCommand(File, Build);
    if (!Compile)
      return Compile.takeError();
    Input.Files.push_back(std::move(*Compile));
  }
  return Error::success();
}

static Error readBudget(const GenerateFlags &Flags, GenerateOptions &Options) {
  if (!(Flags.Time > 0 && Flags.Time < 1e7))
    return llvm::createStringError("--time takes a number of seconds above 0");
  if (Flags.Memory < 256)
    return llvm::createStringError("--memory takes megabytes, at least 256");
  if (Flags.Jobs.getNumOccurrences() && (Flags.Jobs < 1 || Flags.Jobs > 1024))
    return llvm::createStringError(
        "-j takes a number of workers, from 1 to 1024");
  Options.Time = std::chrono::milliseconds(int64_t(Flags.Time * 1000));
  Options.Seed = Flags.Seed;
  Options.Memory = uint64_t(Flags.Memory) << 20;
  Options.NumWorkers =
      llvm::hardware_concurrency(Flags.Jobs).compute_thread_count();
  if (Flags.Shard.empty())
    return Error::success();
  const auto [Part, Parts] = StringRef(Flags.Shard).split('/');
  if (Part.getAsInteger(10, Options.Shard) ||
      Parts.getAsInteger(10, Options.NumShards) || Options.NumShards == 0 ||
      Options.Shard > Options.NumShards)
    return llvm::createStringError(
        "--shard takes I/N with I at most N, as in 1/4, and not '" +
        Flags.Shard + "'");
  // Schedulers count from 0 or from 1.
  Options.Shard = (Options.Shard + Options.NumShards - 1) % Options.NumShards;
  return Error::success();
}

static Error readGoals(const GenerateFlags &Flags, GenerateOptions &Options) {
  if (Error E = parseMetrics(Flags.Cover).moveInto(Options.Metrics))
    return E;
  Options.CallsEveryFunction = Flags.Cover.empty() && Flags.Routes.empty() &&
                               !Options.Input.Sequences.isSpecific();
  if (Flags.Cover.empty())
    Options.Metrics = Options.CallsEveryFunction
                          ? std::vector{Metric::Decision, Metric::MCDC}
                          : std::vector<Metric>();
  if (llvm::is_contained(Options.Metrics, Metric::Variant))
    return llvm::createStringError(
        "no test can cover 'variant', which takes other builds; see 'gbt "
        "features sample'");
  for (const std::string &Folder :
       llvm::concat<const std::string>(Flags.Merged, Flags.Resumed))
    if (Error E = readSuite(Folder).moveInto(Options.Earlier.emplace_back()))
      return E;
  Options.OnlyMerges = !Flags.Merged.empty();
  return Error::success();
}

static Expected<LoadedResults> loadMeasured(const GenerateFlags &Flags) {
  Expected<Settings> Project = Flags.MeasuredSources.settings();
  if (!Project)
    return Project.takeError();
  return loadResults(Flags.Missing, *Project);
}

static Expected<Suite> generateAsAsked(const GenerateFlags &Flags,
                                       const GenerateOptions &Options) {
  if (!Flags.Family.areGiven() && !Flags.Reconfiguration.areGiven())
    return generate(Options);
  if (const SequenceOptions &Asked = Options.Input.Sequences;
      Asked.AllRuns || Asked.NumRandomRuns || Asked.AddsBoundaries)
    return llvm::createStringError(
        "--all-runs, --random-runs and --boundaries are for one product, and "
        "not for a family");
  auto ReadFamily = [&](ArrayRef<CompileCommand> Units) {
    return Flags.Family.read(Flags.MeasuredSources.settings(), Units);
  };
  if (Flags.Reconfiguration.areGiven())
    return Flags.Reconfiguration.generate(Options, ReadFamily);
  Expected<FamilyOptions> Products = ReadFamily(Options.Input.Files);
  if (!Products)
    return Products.takeError();
  return generateFamily(Options, *Products);
}

/// Counts each interrupt from now on. The third one ends the program.
static const std::atomic<int> &countInterrupts() {
  static std::atomic<int> Count;
  for (int Signal : {SIGINT, SIGTERM})
    std::signal(Signal, [](int Number) {
      if (++Count == 2)
        std::signal(Number, SIG_DFL);
    });
  return Count;
}

static Expected<ExitStatus> run(CommandLine &Line) {
  GenerateFlags Flags;
  const std::optional<std::vector<std::string>> CompilerFlags =
      Line.takeTrailing();
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  const std::vector<std::string> Sources = takeSources(Flags);
  if (Sources.empty() || Flags.Output.empty())
    return llvm::createStringError(
        "name a source and a folder for its tests: gbt generate FILE -o DIR");
  if (CompilerFlags && !Flags.Build.empty())
    return llvm::createStringError(
        "give either -p BUILD or flags after '--', and not both");

  GenerateOptions Options;
  Options.Input = {.Functions = Flags.Functions,
                   .Assumptions = Flags.Assumptions,
                   .Routes = Flags.Routes,
                   .References = Flags.References,
                   .Allowed = Flags.Allowed,
                   .Links = Flags.Links};
  if (Error E =
          Flags.Sequences.read(Options.Input, Flags.Reconfiguration.areGiven()))
    return E;
  if (Error E = readBudget(Flags, Options))
    return E;
  if (Error E = readGoals(Flags, Options))
    return E;
  if (!Flags.Emit.empty())
    if (Error E = parseTestFormat(Flags.Emit).moveInto(Options.Format))
      return E;
  if (Error E = readSources(Sources, Flags.Build,
                            CompilerFlags.value_or(std::vector<std::string>()),
                            Options.Input))
    return E;
  std::optional<LoadedResults> Measured;
  if (!Flags.Missing.empty()) {
    if (Error E = loadMeasured(Flags).moveInto(Measured))
      return E;
    Options.Measured = &Measured->Coverage;
  }

  llvm::SmallString<128> Folder(Flags.Output);
  fs::make_absolute(Folder);
  Options.Folder = Folder.str();
  const Installation Tools = findInstallation();
  Options.Launcher = Tools.Launcher;
  Options.Plugin = Tools.Plugin;
  Options.Warn = [](const Twine &Message) { printWarning(Message); };
  Options.Interrupts = &countInterrupts();

  Expected<Suite> Made = generateAsAsked(Flags, Options);
  if (!Made)
    return Made.takeError();
  if (Error E = writeSuite(*Made, Flags.Output))
    return E;
  printSummary(*Made, Flags.Output, llvm::outs());
  if (*Options.Interrupts > 0)
    return Interrupted;
  return Flags.FailsOnFindings && numFindings(*Made) ? CheckFailed : Success;
}

const Command GenerateCommand = {
    "generate", "Write tests that cover a source file, and find its faults",
    "FILE... -o DIR [OPTION...] [-p BUILD | -- FLAG...]",
    "Writes tests for the functions of each FILE, with no harness from you. "
    "Each goal comes out covered, infeasible or unknown, and each fault that "
    "it meets gets a reproducer in DIR/findings. Ctrl-C keeps what has been "
    "found.",
    run};

} // namespace gbt
