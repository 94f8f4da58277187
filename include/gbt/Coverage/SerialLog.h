// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads what gbt_dump() of <gbt/runtime.h> sent, out of a log that also holds
// the program's other output and whatever the terminal added:
//
//   [12.003] 14 tests passed
//   [12.004] @gbt1:0:5d0c6f1e8a7b3924:0:0:1,1,,e,2*7c1f0b52
//   [12.009] @gbt1:1*0e4d93a7

#ifndef GBT_COVERAGE_SERIALLOG_H
#define GBT_COVERAGE_SERIALLOG_H

#include "gbt/Coverage/Session.h"

namespace gbt {

/// Adds the counts in \p Log to \p Test or its inner tests in \p S, which holds
/// just the units of the program. Where records are garbled or missing, the
/// others are kept and
/// \p Path is listed as damaged. A log without records, or from another
/// program, is an error.
Error readSerialLog(Session &S, StringRef Log, StringRef Path,
                    const std::string &Test);

} // namespace gbt

#endif // GBT_COVERAGE_SERIALLOG_H
