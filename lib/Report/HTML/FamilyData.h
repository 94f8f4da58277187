// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The data that Family.js reads. Each function writes fields of an object.

#ifndef GBT_LIB_REPORT_HTML_FAMILYDATA_H
#define GBT_LIB_REPORT_HTML_FAMILYDATA_H

#include "gbt/Coverage/FamilySuites.h"

namespace gbt {

/// For the front page: all but the goals that are decided.
void writeFamilies(raw_ostream &OS, const FamilySuites &Suites);

/// The goals in the file that reports call \p Path.
void writeGoals(raw_ostream &OS, const FamilySuites &Suites, StringRef Path);

} // namespace gbt

#endif // GBT_LIB_REPORT_HTML_FAMILYDATA_H
