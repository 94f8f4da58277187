// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How figures, places and obligations are put into words, so that all reports
// say the same.

#ifndef GBT_REPORT_WORDING_H
#define GBT_REPORT_WORDING_H

#include "gbt/Conditions/Condition.h"
#include "gbt/Coverage/Results.h"

namespace gbt {

/// As in "62.8%", or "-" for 0/0. Only all is 100.0%, and only none is 0.0%.
std::string percent(const Tally &T);

/// A count that stands beside the covered obligations and the total.
struct Aside {
  StringRef Name;
  uint64_t Tally::*Count;
};
constexpr Aside Asides[] = {{"infeasible", &Tally::Infeasible},
                            {"justified", &Tally::Justified},
                            {"excluded", &Tally::Excluded},
                            {"constant", &Tally::Constant}};

/// Those that are not zero for all of \p Metrics.
SmallVector<Aside> asidesOf(const Totals &Figures, ArrayRef<Metric> Metrics);

/// As in "1 file" and "2 files".
std::string counted(uint64_t Count, StringRef Noun);

/// \p Text as valid UTF-8 that cannot start a line or steer a terminal.
std::string printable(StringRef Text);
/// The columns that the result of printable() takes up on a terminal.
size_t displayWidth(StringRef Printable);

/// As in "src/a.c:3:7", or just the path.
std::string location(const Range &At);
std::string location(const Caveat &C);

/// As in "main (1f9e83a57c)".
std::string describeBase(const BaseRevision &Base);

/// The text of a boolean expression, without its own negation. It is cut short
/// after \p Limit bytes.
std::string expressionText(const ItemResult &I,
                           size_t Limit = std::string::npos);

/// \p C simplified and in C syntax, unless it is too long to be of use.
std::optional<std::string> conditionText(const Condition &C);

/// Where a message about \p O should point.
const Range &gapRange(const FunctionResult &F, const ObligationResult &O);

/// What has not happened, as in "'n > 0' is never false".
std::string describeGap(const FunctionResult &F, const ObligationResult &O);

/// As in "justified: REASON" and "excluded by macro 'assert'".
std::string describeWaiver(const Waiver &W);

/// As in ", assuming 'n > 0' and 'p'", or nothing.
std::string describeAssumptions(const Proof &P);

/// What an obligation that is neither met nor waived lacks, as in
/// "infeasible: 'n < 0' is never true".
std::string describeUnmet(const FunctionResult &F, const ObligationResult &O);

} // namespace gbt

#endif // GBT_REPORT_WORDING_H
