// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Running.h"
#include "gbt/Coverage/TestLog.h"

namespace gbt {

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::opt<std::string> Name(
      "test", cl::value_desc("NAME"),
      cl::desc("Record the run, and whether it succeeds, under this name"));
  cl::opt<bool> IsGenerated(
      "generated",
      cl::desc("Mark the test as generated, for --exclude-generated"));
  std::vector<std::string> Words = Line.takeCommand();
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  if (Words.empty())
    return llvm::createStringError(
        "no command to run; give one, as in 'gbt run ./tests'");
  if (IsGenerated && Name.empty())
    return llvm::createStringError("--generated needs --test NAME");

  Expected<std::string> Folder = exportDataFolder();
  if (!Folder)
    return Folder.takeError();
  if (Name.getNumOccurrences() > 0)
    ::setenv("GBT_TEST", Name.c_str(), /*overwrite=*/1);
  if (Name.empty())
    return execute(Words);

  NamedTest Test{Name, {.IsGenerated = IsGenerated}};
  if (Error E = logBeginning(*Folder, Test)) {
    printWarning(llvm::toString(std::move(E)));
    return execute(Words);
  }
  if (Error E = logCommit(*Folder))
    printWarning(llvm::toString(std::move(E)));
  return supervise(Words, [&](bool HasPassed) {
    Test.Info.Ended = HasPassed ? TestOutcome::Passed : TestOutcome::Failed;
    if (Error E = logEnd(*Folder, Test))
      printWarning(llvm::toString(std::move(E)));
  });
}

const Command RunCommand = {
    "run", "Run a command, and gather its coverage in one folder",
    "[--test NAME] [--] COMMAND [ARGUMENT...]",
    "Runs COMMAND with GBT_DIR set to an absolute path, so that every program "
    "that it starts records there, in whichever folder it runs. The path is "
    "that of $GBT_DIR, or else of gbt-data in the current folder. The exit "
    "status is the command's.",
    run};

} // namespace gbt
