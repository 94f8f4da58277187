// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ResultOptions.h"
#include "gbt/Coverage/TestLog.h"

namespace gbt {

static Expected<ExitStatus> switchTests(ArrayRef<std::string> Paths,
                                        const SettingsFlags &File,
                                        TestOutcome Ended,
                                        const std::string &Next) {
  Expected<Settings> S = File.read(".");
  if (!S)
    return S.takeError();
  if (Error E = switchRunningTests(dataPaths(Paths, *S), Ended, Next))
    return E;
  return Success;
}

static Expected<ExitStatus> begin(CommandLine &Line) {
  cl::opt<std::string> Name(cl::Positional);
  cl::list<std::string> Paths(cl::Positional);
  SettingsFlags File;
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  if (Name.empty())
    return llvm::createStringError(
        "the test needs a name, as in 'gbt test begin login'");
  return switchTests(Paths, File, TestOutcome::Unknown, Name);
}

static Expected<ExitStatus> end(CommandLine &Line) {
  cl::list<std::string> Paths(cl::Positional);
  cl::opt<bool> Failed("failed", cl::desc("The test has failed"));
  cl::opt<bool> Skipped("skipped", cl::desc("The test was skipped"));
  SettingsFlags File;
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  if (Failed && Skipped)
    return llvm::createStringError("give --failed or --skipped, not both");
  const TestOutcome Ended = Failed    ? TestOutcome::Failed
                            : Skipped ? TestOutcome::Skipped
                                      : TestOutcome::Passed;
  return switchTests(Paths, File, Ended, "");
}

static Expected<ExitStatus> run(CommandLine &Line) {
  return Line.runSubcommand(
      {{"begin", "What the running programs do from now on is this test",
        "NAME [PATH...]",
        "Begins the test NAME in each running program that records under a "
        "PATH, by default where 'gbt report' looks. A test that is still "
        "running ends, with no outcome.",
        begin},
       {"end", "End that test, which has passed unless you say otherwise",
        "[PATH...] [--failed | --skipped]",
        "Ends the test in each running program that records under a PATH, by "
        "default where 'gbt report' looks.",
        end}});
}

const Command TestCommand = {
    "test", "Begin or end a named test in programs that are running",
    "begin|end [ARGUMENT...]",
    "Tells apart the tests of a server, or of any program that keeps running.",
    run};

} // namespace gbt
