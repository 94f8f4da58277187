// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the plugin adds to the optimiser's pipeline. Until functions have been
// inlined and simplified, probes are marks. Only then does the unit get its
// counters, which count paths, and with them its model and its hash.

#ifndef GBT_LIB_INSTRUMENT_PASSES_H
#define GBT_LIB_INSTRUMENT_PASSES_H

#include "gbt/Instrument/Options.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace gbt {

using PipelineHook = std::function<void(llvm::PassBuilder &)>;

/// For the unit whose plan has the \p DraftHash.
PipelineHook makePathPasses(Unit Model, uint64_t DraftHash,
                            const InstrumentOptions &Options);

/// Lets the linker keep one copy of the runtime, which C cannot ask for.
void addRuntimePass(llvm::PassBuilder &Pipeline);

} // namespace gbt

#endif // GBT_LIB_INSTRUMENT_PASSES_H
