// REQUIRES: cpputest
// RUN: cp %S/Inputs/library.c . && %clang -fplugin=%plugin -c library.c
// RUN: %clangxx -I%build/include %s library.o -lCppUTest && not ./a.out
// RUN: test "$(%outcomes)" = '=unknown|It.Fails=failed|It.Passes=passed'
// RUN: %calls first=1 second=0 -- --test 'It.Passes'
// RUN: %calls first=1 second=0 -- --exclude-failed

#include <CppUTest/CommandLineTestRunner.h>
#include <gbt/cpputest.h>

extern "C" int first(), second();

TEST_GROUP(It){};
TEST(It, Passes) { LONGS_EQUAL(1, first()); }
TEST(It, Fails) { LONGS_EQUAL(1, second()); }

int main(int Argc, char **Argv) { return RUN_ALL_TESTS(Argc, Argv); }
