// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the subcommands of gbt share. Each has a file of its own and a line in
// Commands.def, and declares its options as local variables:
//
//   static Expected<ExitStatus> run(CommandLine &Line) {
//     cl::opt<std::string> Name("name", cl::value_desc("NAME"), cl::desc(...));
//     if (std::optional<ExitStatus> Done = Line.parse())
//       return *Done;
//     ...
//   }
//   const Command GreetCommand = {"greet", Summary, Usage, Description, run};
//
// An Error that it returns is printed, and ends gbt with BadInput.

#ifndef GBT_TOOLS_GBT_COMMAND_H
#define GBT_TOOLS_GBT_COMMAND_H

#include "gbt/Support/LLVM.h"
#include "llvm/Support/CommandLine.h"
#include <optional>

namespace gbt {

namespace cl = llvm::cl;

/// `gbt run` also passes on any other value.
enum ExitStatus : int {
  Success = 0,
  CheckFailed = 1,
  /// Wrong usage, unreadable input, or no recorded run at all.
  BadInput = 2,
};

class CommandLine;

struct Command {
  StringRef Name;
  /// One line for the list of commands.
  StringRef Summary;
  /// What follows the name in the usage line.
  StringRef Usage;
  /// The paragraph of --help between the usage and the options.
  StringRef Description;
  Expected<ExitStatus> (*Run)(CommandLine &Line);
};

#define COMMAND(Name) extern const Command Name##Command;
#include "Commands.def"

class CommandLine {
public:
  /// \p Arguments follow the command's name, and must outlive this.
  CommandLine(const Command &Chosen, ArrayRef<const char *> Arguments);

  /// Removes the first `--` and returns what follows it, if there is one. Call
  /// it before parse(), to which `--` otherwise just ends the options.
  std::optional<std::vector<std::string>> takeTrailing();

  /// Removes and returns another program's command, which follows `--` or
  /// starts at the first word that is no option. Call it before parse().
  std::vector<std::string> takeCommand();

  /// Fills in the options that have been declared. Returns a status if nothing
  /// is left to do: after --help, --version or wrong usage.
  std::optional<ExitStatus> parse();

  /// Runs the one of \p Commands that the first argument names.
  Expected<ExitStatus> runSubcommand(ArrayRef<Command> Commands);

  /// The whole command, quoted as for a shell.
  std::string text() const;

private:
  void printHelp() const;

  const Command &Chosen;
  ArrayRef<const char *> Arguments;
};

void printVersion();
void printCommands(raw_ostream &OS, ArrayRef<Command> Commands);

/// Each writes one message in Clang's format to standard error. \p Where is a
/// file or a position in one.
void printError(const Twine &Message, StringRef Where = "gbt");
void printWarning(const Twine &Message, StringRef Where = "gbt");
void printNote(const Twine &Message, StringRef Where = "gbt");

/// Writes the file \p Path whole or not at all; "-" is standard output. The
/// stream has colours enabled only on a terminal.
Error writeOutput(StringRef Path,
                  llvm::function_ref<void(raw_ostream &)> Write);

} // namespace gbt

#endif // GBT_TOOLS_GBT_COMMAND_H
