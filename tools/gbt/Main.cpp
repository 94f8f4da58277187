// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Picks the subcommand.

#include "Command.h"
#include "gbt/Support/Heap.h"
#include "gbt/Support/PlacedError.h"
#include "gbt/Support/Spelling.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace gbt;

static void printHelp(raw_ostream &OS, ArrayRef<Command> Commands) {
  OS << "usage: gbt COMMAND [ARGUMENT...]\n\n"
        "Glass-box testing for C and C++. Build with -fplugin=libgbt.so or "
        "behind\ngbt-instrument, run the tests, and read the results with "
        "these commands:\n\n";
  printCommands(OS, Commands);
  OS << "\n'gbt COMMAND --help' describes one; 'gbt --version' names the "
        "release.\n\nexit status: 0 success; 1 a check failed; 2 wrong usage, "
        "unreadable input, or\nno recorded run\n";
}

static Expected<ExitStatus> run(ArrayRef<const char *> Arguments) {
  const std::vector<Command> Commands = {
#define COMMAND(Name) Name##Command,
#include "Commands.def"
  };
  if (Arguments.empty()) {
    printHelp(llvm::errs(), Commands);
    return BadInput;
  }

  StringRef Name = Arguments.front();
  SmallVector<const char *> Rest(Arguments.drop_front());
  if (Name == "--version") {
    printVersion();
    return Success;
  }
  if (Name == "--help" || Name == "-h" || Name == "help") {
    if (Rest.empty()) {
      printHelp(llvm::outs(), Commands);
      return Success;
    }
    Name = Rest.front();
    Rest = {"--help"};
  }

  Expected<const Command &> Chosen =
      lookUpName<Command>("command", Name, Commands);
  if (!Chosen)
    return Chosen.takeError();
  CommandLine Line(*Chosen, Rest);
  return Chosen->Run(Line);
}

int main(int Argc, const char **Argv) {
  llvm::InitLLVM Init(Argc, Argv);
  llvm::setBugReportMsg("gbt crashed; please report this, with what follows\n");
  preferHugePages();
  Expected<ExitStatus> Status = run(ArrayRef(Argv + 1, Argv + Argc));
  if (Status)
    return *Status;
  llvm::handleAllErrors(
      Status.takeError(),
      [](const PlacedError &E) { printError(E.Cause, E.Where); },
      [](const llvm::ErrorInfoBase &E) { printError(E.message()); });
  return BadInput;
}
