// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Instruments a compilation from within Clang, as the plugin does.
//
// A first, syntax-only pass over the unit gives the user's warnings and the
// plan. The real compilation then receives the probes as tokens, so macros,
// __LINE__, dependency files and debug information stay as they were. Should it
// fail where the first pass did not, the unit is compiled again without probes.

#ifndef GBT_INSTRUMENT_TOKENBACKEND_H
#define GBT_INSTRUMENT_TOKENBACKEND_H

#include "gbt/Instrument/Options.h"

namespace gbt {

/// Whether \p CI makes code from C or C++ source.
bool canInstrument(const clang::CompilerInstance &CI);

/// Call this from a plugin action that runs before the main action of \p CI.
std::unique_ptr<clang::ASTConsumer>
instrumentCompilation(clang::CompilerInstance &CI,
                      const InstrumentOptions &Options);

} // namespace gbt

#endif // GBT_INSTRUMENT_TOKENBACKEND_H
