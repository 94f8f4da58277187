// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Include this in any files of a CppUTest program, to record each test as
// "Group.Name".

#ifndef GBT_CPPUTEST_H
#define GBT_CPPUTEST_H

#pragma GCC system_header

#include "runtime.h"
#include <CppUTest/TestHarness.h>
#include <CppUTest/TestPlugin.h>
#include <CppUTest/TestRegistry.h>

namespace gbt_listeners {

class CppUTest : public TestPlugin {
public:
  CppUTest() : TestPlugin("gbt"), EarlierFailures(0) {
    TestRegistry::getCurrentRegistry()->installPlugin(this);
  }

  static bool install() {
    static CppUTest Plugin;
    return true;
  }

  // Nothing stays on the heap, which the framework watches for leaks.
  void preTestAction(UtestShell &Test, TestResult &Result) {
    (Test.getGroup() + "." + Test.getName()).copyToBuffer(Name, sizeof Name);
    EarlierFailures = Result.getFailureCount();
    gbt_test_begin(Name);
  }
  void postTestAction(UtestShell &, TestResult &Result) {
    gbt_test_end(size_t(Result.getFailureCount()) > EarlierFailures
                     ? GBT_FAILED
                     : GBT_PASSED);
  }

private:
  char Name[512];
  size_t EarlierFailures;
};

static const bool HasCppUTest = CppUTest::install();

} // namespace gbt_listeners

#endif // GBT_CPPUTEST_H
