// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs git, in a way that changes nothing and that works from one of its hooks.

#ifndef GBT_SUPPORT_GIT_H
#define GBT_SUPPORT_GIT_H

#include "gbt/Support/LLVM.h"
#include <string>
#include <vector>

namespace gbt {

/// The output of git in \p Folder. An exit status of 1 without a message, which
/// is how git says "none", gives an empty text.
Expected<std::string> askGit(StringRef Folder, ArrayRef<std::string> Arguments,
                             StringRef Input = "");

/// The same for an answer of one line, without its end.
Expected<std::string> askGitForLine(StringRef Folder,
                                    ArrayRef<std::string> Arguments);

/// The same for a command with -z, whose records end with a zero byte.
Expected<std::vector<std::string>>
askGitForRecords(StringRef Folder, ArrayRef<std::string> Arguments,
                 StringRef Input = "");

} // namespace gbt

#endif // GBT_SUPPORT_GIT_H
