// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How the reports write lists of tests, and the names in them.

#ifndef GBT_LIB_REPORT_TESTWORDING_H
#define GBT_LIB_REPORT_TESTWORDING_H

#include "gbt/Coverage/Tests.h"
#include "llvm/Support/JSON.h"

namespace gbt {

/// The name for people, which that of no test is not.
StringRef testLabel(const NamedTest &Test);

/// The runs of consecutive tests in \p Tests, by their first and their last.
std::vector<std::pair<TestIndex, TestIndex>> runsOf(ArrayRef<TestIndex> Tests);

llvm::json::Value jsonText(StringRef Bytes);
llvm::json::Array jsonNames(ArrayRef<NamedTest> All, ArrayRef<TestIndex> Some);

/// One line of CSV as in RFC 4180. What a spreadsheet would take for a formula
/// gets an apostrophe before it.
void writeCSVRow(raw_ostream &OS, ArrayRef<std::string> Cells);

} // namespace gbt

#endif // GBT_LIB_REPORT_TESTWORDING_H
