// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Include this in any files of a GoogleTest program, or give the compiler
// `-include gbt/gtest.h`, to record each test as "Suite.Name".

#ifndef GBT_GTEST_H
#define GBT_GTEST_H

#pragma GCC system_header

#include "runtime.h"
#include <gtest/gtest.h>

namespace gbt_listeners {

class GoogleTest : public testing::EmptyTestEventListener {
public:
  static bool install() {
    static const bool IsDone =
        (testing::UnitTest::GetInstance()->listeners().Append(new GoogleTest),
         true);
    return IsDone;
  }

private:
  // SetUpTestSuite and TearDownTestSuite run only with a test of their suite.
  void OnTestSuiteStart(const testing::TestSuite &Suite) override {
    Left = Suite.test_to_run_count();
    SetUp = std::string(Suite.name()) + ".* (set-up)";
    gbt_test_begin(SetUp.c_str());
  }
  void OnTestStart(const testing::TestInfo &Test) override {
    Name = std::string(Test.test_suite_name()) + "." + Test.name();
    gbt_test_begin(Name.c_str());
  }
  void OnTestEnd(const testing::TestInfo &Test) override {
    gbt_test_end(Test.result()->Failed()    ? GBT_FAILED
                 : Test.result()->Skipped() ? GBT_SKIPPED
                                            : GBT_PASSED);
    if (--Left == 0)
      gbt_test_begin(SetUp.c_str());
  }
  void OnTestSuiteEnd(const testing::TestSuite &Suite) override {
    gbt_test_end(Suite.ad_hoc_test_result().Failed() ? GBT_FAILED
                                                     : GBT_UNKNOWN);
  }

  std::string SetUp, Name;
  int Left = 0;
};

static const bool HasGoogleTest = GoogleTest::install();

} // namespace gbt_listeners

#endif // GBT_GTEST_H
