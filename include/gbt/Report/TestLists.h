// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes what `gbt minimize` and `gbt select` have chosen, for people and for
// the programs that run tests.

#ifndef GBT_REPORT_TESTLISTS_H
#define GBT_REPORT_TESTLISTS_H

#include "gbt/Coverage/Impact.h"
#include "gbt/Coverage/Minimize.h"

namespace gbt {

struct TestChoice {
  const Session &Recorded;
  ArrayRef<NamedTest> Tests;
  /// Of those that can be run by name. The chosen ones may be in any order.
  std::vector<TestIndex> Chosen, Others;
  /// Tests that are not among Tests are to run too: any, or only inner ones.
  bool WantsUnknown = false, WantsUnknownInner = false;
  /// So are the unknown ones, if all others are.
  bool PrefersAll = false;
  /// So are CTest's tests without data, which may start others that have some.
  bool WantsUnmeasured = false;
};

struct TestListFormat {
  StringRef Name;
  /// A filter never leaves a chosen test out. Where it has to take others too,
  /// the result says why, and otherwise it is empty.
  std::string (*Write)(raw_ostream &OS, const TestChoice &Choice);
};

/// The first is the default.
ArrayRef<TestListFormat> testListFormats();

struct SuiteListing {
  const Results &Of;
  const SuiteCoverage &Suite;
  ArrayRef<RankedTest> Ranked;
};

struct SuiteFormat {
  StringRef Name;
  void (*Write)(raw_ostream &OS, const SuiteListing &Listing);
};

ArrayRef<SuiteFormat> suiteFormats();

void writeImpactJSON(raw_ostream &OS, const Impact &I);

} // namespace gbt

#endif // GBT_REPORT_TESTLISTS_H
