// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What is known of how tests were run, as opposed to what they did.
//
// A session keeps each *mark* in Session::Tests, under a key that starts with a
// zero byte, as no test's name can. So marks merge and are stored as tests are.

#ifndef GBT_COVERAGE_TESTMARKS_H
#define GBT_COVERAGE_TESTMARKS_H

#include "gbt/Coverage/Session.h"

namespace gbt {

/// The test log has these numbers for their records.
enum class Mark : uint8_t {
  /// `gbt test` switched the tests of a program that ran under this name.
  Served = 3,
  /// CTest knows a test by this name.
  OfCTest,
  /// This git commit was checked out when tests ran.
  Commit,
};

void addMark(Session &S, Mark Kind, StringRef Text);
/// In order.
std::vector<StringRef> marksOf(const Session &S, Mark Kind);
inline bool isMark(StringRef Key) { return !Key.empty() && !Key.front(); }

/// The commit that is checked out around \p Folder, or else an empty text.
std::string currentCommit(StringRef Folder);

/// For the set-up "Parser.* (set-up)", "Parser.": how the names of the tests
/// that it serves start. Nothing if \p Test is no set-up.
std::optional<StringRef> servedPrefix(const NamedTest &Test);

} // namespace gbt

#endif // GBT_COVERAGE_TESTMARKS_H
