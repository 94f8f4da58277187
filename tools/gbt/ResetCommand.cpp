// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Command.h"
#include "gbt/Coverage/Reset.h"

namespace gbt {

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::list<std::string> Paths(cl::Positional);
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  if (Paths.empty())
    Paths.push_back(".");
  if (Error E = resetData(Paths))
    return E;
  return Success;
}

const Command ResetCommand = {
    "reset", "Forget the recorded runs", "[PATH...]",
    "Deletes gbt's data files in the data folders under each PATH, by default\n"
    "the current folder. Session files and all other files stay. A program "
    "that\n"
    "is running goes on recording, from zero.",
    run};

} // namespace gbt
