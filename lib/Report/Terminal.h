// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the reports for a terminal share.

#ifndef GBT_LIB_REPORT_TERMINAL_H
#define GBT_LIB_REPORT_TERMINAL_H

#include "gbt/Coverage/Results.h"

namespace gbt {

using Color = raw_ostream::Colors;

/// Writes \p Text, in \p C if \p OS has colours enabled. Colour only repeats
/// what the text says.
void writeColored(raw_ostream &OS, Color C, const Twine &Text);

/// Writes \p Printable, and spaces up to \p Width.
void writePadded(raw_ostream &OS, StringRef Printable, size_t Width);

/// Writes the percentage of \p T, aligned to the right of \p Width columns.
void writePercent(raw_ostream &OS, const Tally &T, size_t Width);

/// Writes a table with a row for each of \p Metrics.
void writeTotals(raw_ostream &OS, const Totals &Figures,
                 ArrayRef<Metric> Metrics);

} // namespace gbt

#endif // GBT_LIB_REPORT_TERMINAL_H
