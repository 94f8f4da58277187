// Processes that are killed at any moment, even as they start, damage nobody's
// data. What they leave has no negative count, and covers nothing unexecuted.

// RUN: cp %s a.c && %clang -fplugin=%plugin -pthread a.c && ./a.out
// RUN: for delay in $(seq 30); do \
// RUN:   ./a.out spin & sleep ${delay}e-4; kill -KILL $!; ./a.out || exit 1; \
// RUN: done; wait
// RUN: %calls finish=31 never=0
// RUN: %gbt report --format json --items > report.json
// RUN: not grep -E ': *(-|[0-9]{12})' report.json
// RUN: %gbt report --format lcov | FileCheck %s

#include <pthread.h>

static void never(void) {}
static void finish(void) {}

static void *spin(void *unused) {
  for (;;)
    if (!unused)
      continue;
    else
      never(); // CHECK: DA:[[@LINE]],0
}

int main(int argc, char **argv) {
  pthread_t thread;
  if (argc > 1 && !pthread_create(&thread, 0, spin, 0))
    spin(0);
  finish();
}
