// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What gbt-instrument does: it stands in front of a compiler, or writes
// instrumented source.

#ifndef GBT_INSTRUMENT_LAUNCH_H
#define GBT_INSTRUMENT_LAUNCH_H

#include "gbt/Instrument/Options.h"

namespace gbt {

/// Does what the compiler command \p Words asks, with probes in the code that
/// it generates, and returns the compiler's exit status. If it generates none
/// from C or C++, the command takes the place of this process.
Expected<int> launchCompiler(ArrayRef<std::string> Words,
                             const InstrumentOptions &Options);

struct SourceRequest {
  std::vector<std::string> Files;
  /// A folder, or "-" for the standard output.
  std::string Output;
  /// The folder of a compile_commands.json; if empty, Flags apply.
  std::string Build;
  std::vector<std::string> Flags;
  /// The one compiler that the result must suit, if any.
  std::string Compiler;
};

/// Writes an instrumented copy of each file.
Error writeInstrumentedSources(const SourceRequest &Request,
                               const InstrumentOptions &Options);

} // namespace gbt

#endif // GBT_INSTRUMENT_LAUNCH_H
