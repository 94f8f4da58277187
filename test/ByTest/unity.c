// REQUIRES: unity
// RUN: cp %S/Inputs/library.c . && %clang -fplugin=%plugin -c library.c
// RUN: %gcc -I%unity %unity/unity.c -I%build/include %s library.o && not ./a.out
// RUN: test "$(%outcomes)" = '=unknown|fails=failed|passes=passed|skips=skipped'
// RUN: %calls first=1 second=0 -- --test 'passes'
// RUN: %calls first=1 second=0 -- --exclude-failed

#include <unity.h>

#include <gbt/unity.h>

int first(void), second(void);

void setUp(void) {}
void tearDown(void) {}
static void fails(void) { TEST_ASSERT_EQUAL(1, second()); }
static void passes(void) { TEST_ASSERT_EQUAL(1, first()); }
static void skips(void) { TEST_IGNORE(); }

int main(void) {
  UNITY_BEGIN();
  RUN_TEST(fails);
  RUN_TEST(passes);
  RUN_TEST(skips);
  return UNITY_END();
}
