// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ResultOptions.h"
#include "gbt/Coverage/Reset.h"
#include "llvm/Support/FileSystem.h"

namespace gbt {

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::list<std::string> Paths(cl::Positional);
  SettingsFlags File;
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  Expected<Settings> S = File.read(".");
  if (!S)
    return S.takeError();
  std::vector<std::string> Folders = dataPaths(Paths, *S);
  // Before the first run, the folder that the settings name may not exist.
  if (Paths.empty())
    llvm::erase_if(Folders,
                   [](StringRef Path) { return !llvm::sys::fs::exists(Path); });
  if (Error E = resetData(Folders))
    return E;
  return Success;
}

const Command ResetCommand = {
    "reset", "Forget the recorded runs", "[PATH...]",
    "Deletes gbt's data files in the data folders under each PATH, by default "
    "where 'gbt report' looks. Session files and all other files stay. A "
    "program that is running goes on recording, from zero.",
    run};

} // namespace gbt
