// Behind the launcher, Clang need not be the version that gbt is built on.
// REQUIRES: clang-14, clang-22
// RUN: %gbt-instrument clang-14 %s -o old 2>&1 | count 0
// RUN: %gbt-instrument clang-22 %s -o new 2>&1 | count 0
// RUN: ./old && ./new && %gbt report --root %S --format lcov | FileCheck %s

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#if __clang_major__ == 14 && !__has_builtin(__builtin_clzg)
int version(void) { return 14; } // CHECK: FN:[[#@LINE]],version
#elif __clang_major__ == 22 && __has_builtin(__builtin_clzg)
int version(void) { return 22; } // CHECK: FN:[[#@LINE]],version
#endif

int main(void) { return version() == __clang_major__ ? 0 : EXIT_FAILURE; }
