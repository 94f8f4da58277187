// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/Paths.h"
#include "llvm/Support/Path.h"

namespace gbt {

std::string inFolder(StringRef Folder, StringRef Name) {
  if (Folder.empty() || llvm::sys::path::is_absolute(Name))
    return Name.str();
  return (Folder + (Folder.ends_with("/") ? "" : "/") + Name).str();
}

} // namespace gbt
