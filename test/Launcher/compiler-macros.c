// Each compiler defines these macros with builtins of its own, so they must stay
// calls even when their arguments take probes.
// RUN: %measure %s -std=c11 --back-ends plugin,launcher,launcher-clang

#include <stdatomic.h>
#include <stdio.h>

#define REPORT(c) if (c) printf("line %d\n", __LINE__)

static atomic_int shared;

int main(int argc, char **argv) {
  atomic_store(&shared, argc > 1 ? 3 : 4); // COUNTS: term true=0 false=1
  atomic_fetch_add(&shared, argc && argv); // COUNTS: term true=1; term true=1
  REPORT(atomic_load(&shared) == 5 &&
         ATOMIC_INT_LOCK_FREE);
  return 0;
}
