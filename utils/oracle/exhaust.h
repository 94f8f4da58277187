// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs a random subject on every input, whatever becomes of a run. The driver
// defines COMBINATIONS, includes this and then the subject, and defines
// attempt(), which takes each of its choices from choose().

#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>
#endif

static void attempt(void);

// The digits of the number of this run that are still to be used.
static unsigned long digits;

static int choose(int among) {
  int digit = (int)(digits % among);
  digits /= among;
  return digit;
}

// A subject has one block at most. Here it can be overrun and used after its
// release with the same result on every run.
static int allocation_fails;
static void *allocate(size_t size) {
  static int arena[64];
  (void)size;
  return allocation_fails ? NULL : memset(arena, 1, sizeof arena);
}
#define malloc(size) allocate(size)
#define free(block) (void)(block)

// What a comparison has met on its left, and the constant on its right.
static struct site {
  unsigned long count;
  long double least, most, some, limit;
} sites[4096];

static inline long double observe(int index, long double value) {
  struct site *site = &sites[index];
  if (!isfinite(value))
    return value;
  if (!site->count || value < site->least)
    site->least = value;
  if (!site->count || value > site->most)
    site->most = value;
  if (rand() % ++site->count == 0)
    site->some = value;
  return value;
}

static sigjmp_buf escape;
static void on_crash(int number) { siglongjmp(escape, number); }

static void survive_attempt(void) {
  if (sigsetjmp(escape, 0))
    return;
#ifdef __cplusplus
  try {
    attempt();
  } catch (...) {
  }
#else
  attempt();
#endif
}

// Given the limits of the sites, it takes a sample and prints what they met.
int main(int argc, char **argv) {
  struct sigaction action;
  memset(&action, 0, sizeof action);
  action.sa_handler = on_crash;
  action.sa_flags = SA_NODEFER;
  sigaction(SIGFPE, &action, NULL);
  sigaction(SIGSEGV, &action, NULL);

  for (int i = 1; i < argc; ++i)
    sites[i - 1].limit = strtold(argv[i], NULL);
  unsigned long sample = 16384;
  int is_sample = argc > 1 && COMBINATIONS > sample;
  for (unsigned long run = 0; run < (is_sample ? sample : COMBINATIONS);
       ++run) {
    digits = is_sample ? (unsigned long)rand() % COMBINATIONS : run;
    survive_attempt();
  }
  for (struct site *site = sites; site < sites + argc - 1; ++site)
    printf("%lu %.21Lg %.21Lg %.21Lg\n", site->count, site->least, site->most,
           site->some);
  return 0;
}
