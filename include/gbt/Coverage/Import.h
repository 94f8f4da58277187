// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Brings the run of a program without an operating system into a data folder.

#ifndef GBT_COVERAGE_IMPORT_H
#define GBT_COVERAGE_IMPORT_H

#include "gbt/Coverage/Session.h"

namespace gbt {

struct ImportOptions {
  /// "-" is standard input.
  std::string Log;
  /// The ELF file, which has the models.
  std::string Program;
  std::string Test;
  std::string DataFolder;
};

/// Importing the same counts again, from a log of the same text, changes
/// nothing. Returns what was found damaged, which is stored for the gate too.
Expected<std::vector<DamagedFile>> importLog(const ImportOptions &Options);

} // namespace gbt

#endif // GBT_COVERAGE_IMPORT_H
