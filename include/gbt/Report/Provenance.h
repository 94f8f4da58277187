// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//
// Where results come from, as far as the data itself does not tell. The audit
// report states it.

#ifndef GBT_REPORT_PROVENANCE_H
#define GBT_REPORT_PROVENANCE_H

#include "gbt/Support/LLVM.h"
#include <map>
#include <string>

namespace gbt {

/// By the absolute path of a source, the commands that compile it.
using CompileCommands = std::multimap<std::string, std::string>;

/// Reads the compile_commands.json of the folder \p Build.
Expected<CompileCommands> readCompileCommands(StringRef Build);

/// The commit that is checked out at \p Folder and whether files differ from
/// it, or why that is not known. \p Sources, relative to the folder, are the
/// files that the commit should account for.
std::string describeRevision(StringRef Folder, ArrayRef<StringRef> Sources);

} // namespace gbt

#endif // GBT_REPORT_PROVENANCE_H
