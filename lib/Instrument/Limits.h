// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How large a unit gbt instruments. The limits lie far above real code. Beyond
// them, compilers need minutes or many gigabytes for the probes.

#ifndef GBT_LIB_INSTRUMENT_LIMITS_H
#define GBT_LIB_INSTRUMENT_LIMITS_H

#include "gbt/Model/Unit.h"
#include "llvm/Support/Error.h"

namespace gbt {

/// Fails if \p U exceeds a limit, and says which, where, and what to do.
Error checkLimits(const Unit &U);

} // namespace gbt

#endif // GBT_LIB_INSTRUMENT_LIMITS_H
