// Pragmas keep their places, also those in a macro that is written out.
// RUN: %measure %s -std=c11 --back-ends plugin,launcher,launcher-clang

#include <stdio.h>

#define PRAGMA(text) _Pragma(#text)
#define QUIETLY(statement)                                                     \
  _Pragma("GCC diagnostic push")                                               \
  _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"")              \
  statement                                                                    \
  _Pragma("GCC diagnostic pop")
#define UNROLLED(i, n) PRAGMA(GCC unroll 2) for (i = 0; i < n; ++i)
#define PACKED_SIZE(c)                                                         \
  if (c) {                                                                     \
    _Pragma("pack(push, 1)") struct s { char a; int b; };                      \
    _Pragma("pack(pop)") printf("%d\n", (int)sizeof(struct s));                \
  }

__attribute__((deprecated)) static int old(void) { return 1; }

int main(int argc, char **argv) {
  int i;
  QUIETLY(if (old() && argv) puts("old");) // COUNTS: then started=1
  UNROLLED(i, argc + 2) puts("again"); // COUNTS: body started=3
  PACKED_SIZE(argc) // COUNTS: then started=1
  return 0;
}
