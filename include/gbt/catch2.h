// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Include this in one file of a Catch2 program, to record each test case under
// its name. With Catch2 2, that is the file with CATCH_CONFIG_MAIN or
// CATCH_CONFIG_RUNNER, and this header follows Catch2's own.

#ifndef GBT_CATCH2_H
#define GBT_CATCH2_H

#pragma GCC system_header

#include "runtime.h"

#if defined CATCH_VERSION_MAJOR && CATCH_VERSION_MAJOR < 3
#define __gbt1_catch_base Catch::TestEventListenerBase
#else
#include <catch2/catch_test_case_info.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#define __gbt1_catch_base Catch::EventListenerBase
#endif

namespace gbt_listeners {

using CatchBase = __gbt1_catch_base;

struct Catch2 : CatchBase {
  using CatchBase::CatchBase;

  void testCaseStarting(const Catch::TestCaseInfo &Test) override {
    CatchBase::testCaseStarting(Test);
    Name = Test.name;
    gbt_test_begin(Name.c_str());
  }
  void testCaseEnded(const Catch::TestCaseStats &Stats) override {
    const Catch::Counts &Cases = Stats.totals.testCases;
    gbt_test_end(Cases.failed                        ? GBT_FAILED
                 : Cases.passed || Cases.failedButOk ? GBT_PASSED
                                                     : GBT_SKIPPED);
    CatchBase::testCaseEnded(Stats);
  }

  std::string Name;
};

CATCH_REGISTER_LISTENER(Catch2)

} // namespace gbt_listeners

#endif // GBT_CATCH2_H
