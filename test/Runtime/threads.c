// mode=atomic is exact under threads. In no mode does ThreadSanitizer find a
// race, or does a race cover code that did not run.

// RUN: cp %s a.c
// DEFINE: %{atomic} = -fplugin=%plugin -fplugin-arg-gbt-mode=atomic
// RUN: %clang %{atomic} -O2 -pthread a.c && ./a.out
// RUN: %clang %{atomic} -fsanitize=thread a.c && ./a.out
// RUN: %gbt-instrument --mode=atomic %gcc -fsanitize=thread a.c && ./a.out
// RUN: %calls step=1200000 never=0

// RUN: rm -r gbt-data
// RUN: %clang -fplugin=%plugin -fsanitize=thread a.c && ./a.out
// RUN: %gbt-instrument --mode=hit %gcc -fsanitize=thread a.c && ./a.out
// RUN: %clang -fplugin=%plugin -pthread a.c && ./a.out
// RUN: %calls never=0

#include <pthread.h>

static void never(void) {}

static void step(int i) {
  if (i < 0)
    never();
}

static void *work(void *unused) {
  for (int i = 0; i < 100000; ++i)
    step(i);
  return unused;
}

int main(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; ++i)
    pthread_create(&threads[i], 0, work, 0);
  for (int i = 0; i < 4; ++i)
    pthread_join(threads[i], 0);
}
