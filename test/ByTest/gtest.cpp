// RUN: cp %S/Inputs/library.c . && %clang -fplugin=%plugin -c library.c
// RUN: %clangxx -Wall -Wextra -Werror -I%build/include -include gbt/gtest.h %s library.o -lgtest_main -lgtest
// RUN: %exits 1 ./a.out
// RUN: test "$(%outcomes)" = '=unknown|Fixed.* (set-up)=unknown|Fixed.Empty=passed|Plain.Fails=failed|Plain.Passes=passed|Plain.Skips=skipped'
// RUN: %calls first=1 second=0 between=0 -- --test Plain.Passes
// RUN: %calls first=0 between=1 third=1 -- --test 'Fixed.*'

// A test is kept for the sake of its suite's set-up.
// RUN: test "$(%gbt minimize --format gtest)" = Fixed.Empty:Plain.Fails:Plain.Passes
// RUN: test "$(%gbt minimize --format gtest-exclude)" = -Plain.Skips

// As under gtest_discover_tests, the run may have the name of its one test.
// RUN: %gbt reset && GBT_TEST=Fixed.Empty ./a.out --gtest_filter=Fixed.Empty
// RUN: test "$(%gbt minimize)" = Fixed.Empty

#include <gtest/gtest.h>

extern "C" int first(), second(), third(), between();

TEST(Plain, Passes) { EXPECT_EQ(first(), 1); }
TEST(Plain, Fails) { EXPECT_EQ(second(), 1); }
TEST(Plain, Skips) { GTEST_SKIP(); }

struct Fixed : testing::Test {
  static void SetUpTestSuite() { between(); }
  static void TearDownTestSuite() { third(); }
};
TEST_F(Fixed, Empty) {}
