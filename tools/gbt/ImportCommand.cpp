// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Command.h"
#include "gbt/Coverage/DataFiles.h"
#include "gbt/Coverage/Import.h"
#include "llvm/Support/Process.h"

namespace gbt {

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::opt<std::string> Log(cl::Positional);
  cl::opt<std::string> Program("elf", cl::value_desc("PROGRAM"),
                               cl::desc("The ELF file that was running"));
  cl::opt<std::string> Test(
      "test", cl::value_desc("NAME"),
      cl::desc("Record the run under this name (default: $GBT_TEST)"),
      cl::init(llvm::sys::Process::GetEnv("GBT_TEST").value_or("")));
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  if (Log.empty() || Program.empty())
    return llvm::createStringError(
        "name a log and a program, as in 'gbt import serial.log --elf a.elf'");

  Expected<std::vector<DamagedFile>> Damaged =
      importLog({Log, Program, Test, dataFolder()});
  if (!Damaged)
    return Damaged.takeError();
  if (Damaged->empty())
    return Success;
  for (const DamagedFile &File : *Damaged)
    printError(File.Cause, File.Path);
  printNote("the intact records were imported; for complete results, run 'gbt "
            "reset' and capture the log again");
  return BadInput;
}

const Command ImportCommand = {
    "import", "Read a bare target's coverage out of a serial log",
    "LOG --elf PROGRAM [--test NAME]",
    "Finds the records that gbt_dump() sent in LOG, or with '-' in standard "
    "input, and stores them in $GBT_DIR, or else in gbt-data.",
    run};

} // namespace gbt
