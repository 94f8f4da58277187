// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Assembly for another target neither parses nor assembles here. Macros take
// the text and the operands out of each `asm volatile (...)`, in gbt's unit as
// in the test file, and no run gets past what is left of it.

#ifndef GBT_LIB_GENERATE_SUBJECT_FOREIGNASM_H
#define GBT_LIB_GENERATE_SUBJECT_FOREIGNASM_H

#include "Passes.h"
#include "gbt/Generate/Harness.h"

namespace gbt {

/// Whether the file of \p Command is for another target, and needs the macros.
bool hasForeignAsm(const HostCommand &Command);

void hideAsm(HostCommand &Command);
void hideAsm(IncludedSource &Source);

/// Turns the user's assembly into calls that forbidCalls then lists.
void forbidAsm(GeneratedCode &Code);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_FOREIGNASM_H
