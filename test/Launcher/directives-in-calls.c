// Directives among the arguments of a macro are an extension that works.
// RUN: %measure %s -Wno-pedantic --back-ends plugin,launcher,launcher-clang

#include <stdio.h>

#define WHEN(c, action) if (c) action

int main(int argc, char **argv) {
  WHEN(argc && // COUNTS: then started=1
#ifdef UNDEFINED
       !argv,
#else
       argv,
#endif
       puts("taken"));
  printf("%d\n", __LINE__);
  return 0;
}
