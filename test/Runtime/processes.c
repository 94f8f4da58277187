// Processes that run side by side count exactly, each in a file of its own.
// Later ones use those files again.

// RUN: cp %s a.c && %clang -fplugin=%plugin a.c
// RUN: seq 200 | xargs -n 1 -P 8 ./a.out
// RUN: %calls main=200 step=2000000
// RUN: test $(ls gbt-data/*.gbtcounts | wc -l) -le 8

// RUN: seq 20 | xargs -I N -P 8 env GBT_TEST='test N' ./a.out
// RUN: %calls main=1 -- --test 'test 7'
// RUN: %calls main=220

static void step(void) {}

int main(void) {
  for (int i = 0; i < 10000; ++i)
    step();
}
