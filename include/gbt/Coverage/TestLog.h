// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Records tests from outside the programs that run them.

#ifndef GBT_COVERAGE_TESTLOG_H
#define GBT_COVERAGE_TESTLOG_H

#include "gbt/Coverage/TestMarks.h"

namespace gbt {

/// Each writes to the data folder \p Folder, which it creates. A test that has
/// begun more often than it has ended is unfinished.
Error logBeginning(const std::string &Folder, const NamedTest &Test);
Error logEnd(const std::string &Folder, const NamedTest &Test);
Error logMark(const std::string &Folder, Mark Kind, StringRef Text);
/// Marks the commit that is checked out here, if there is one.
Error logCommit(const std::string &Folder);

/// In each running program with a data folder under \p Paths, ends the inner
/// test as \p Ended, and begins \p Next unless that is empty. It is an error if
/// no program is running.
Error switchRunningTests(ArrayRef<std::string> Paths, TestOutcome Ended,
                         const std::string &Next);

} // namespace gbt

#endif // GBT_COVERAGE_TESTLOG_H
