// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How `gbt run` and `gbt ctest` start the user's commands.

#ifndef GBT_TOOLS_GBT_RUNNING_H
#define GBT_TOOLS_GBT_RUNNING_H

#include "Command.h"

namespace gbt {

/// Sets GBT_DIR to the absolute path of the data folder, which it returns.
Expected<std::string> exportDataFolder();

/// Becomes \p Words, so that signals, the terminal and the way in which the
/// command ends are just as they would be without gbt.
ExitStatus execute(std::vector<std::string> Words);

/// Comes as close to that as it can while staying to tell \p Ended whether the
/// command succeeded: it passes signals on, and then ends as the command did.
Expected<ExitStatus> supervise(std::vector<std::string> Words,
                               llvm::function_ref<void(bool)> Ended);

} // namespace gbt

#endif // GBT_TOOLS_GBT_RUNNING_H
