// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Command.h"
#include "gbt/Coverage/DataFiles.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"
#include <unistd.h>

namespace gbt {

/// As a shell has them.
constexpr auto CannotExecute = ExitStatus(126), NotFound = ExitStatus(127);

/// Becomes \p Words, so that signals, the terminal and the way in which the
/// command ends are just as they would be without gbt.
static ExitStatus execute(std::vector<std::string> &Words) {
  std::vector<char *> Arguments;
  for (std::string &Word : Words)
    Arguments.push_back(Word.data());
  Arguments.push_back(nullptr);
  // A signal that our caller ignores must stay ignored.
  llvm::sys::unregisterHandlers();
  ::execvp(Arguments.front(), Arguments.data());
  int Cause = errno;
  printError("cannot run '" + Words.front() +
             "': " + llvm::sys::StrError(Cause));
  return Cause == ENOENT ? NotFound : CannotExecute;
}

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::opt<std::string> Test("test", cl::value_desc("NAME"),
                            cl::desc("Record the run under this name"));
  std::vector<std::string> Words = Line.takeCommand();
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  if (Words.empty())
    return llvm::createStringError(
        "no command to run; give one, as in 'gbt run ./tests'");

  llvm::SmallString<128> Folder(dataFolder());
  if (std::error_code EC = llvm::sys::fs::make_absolute(Folder))
    return llvm::createFileError(Folder, EC);
  ::setenv("GBT_DIR", Folder.c_str(), /*overwrite=*/1);
  if (Test.getNumOccurrences() > 0)
    ::setenv("GBT_TEST", Test.c_str(), /*overwrite=*/1);
  return execute(Words);
}

const Command RunCommand = {
    "run", "Run a command, and gather its coverage in one folder",
    "[--test NAME] [--] COMMAND [ARGUMENT...]",
    "Runs COMMAND with GBT_DIR set to an absolute path, so that every program\n"
    "that it starts records there, in whichever folder it runs. The path is "
    "that\n"
    "of $GBT_DIR, or else of gbt-data in the current folder. The exit status "
    "is\n"
    "the command's.",
    run};

} // namespace gbt
