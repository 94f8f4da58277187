// Four vectors give full term coverage, and yet no independence pair for d: its
// only candidates also differ in a.
//
// DEFINE: %{tests} = --run 1=T-T- --run 2=FTFT --run 3=FF-- --run 4=T-FF
// RUN: %measure %s %{tests}
// RUN: %measure %s %{tests} --option mode=hit

#include <stdio.h>

static int decide(int a, int b, int c, int d) {
  // FUNCTION[--test 1]: term 2/8, mcdc 0/4
  // FUNCTION[--test [1-2]]: term 4/8, mcdc 0/4
  // FUNCTION[--test [1-3]]: term 6/8, mcdc 2/4
  // FUNCTION[--test [1-4]]: term 8/8, mcdc 3/4
  return (a || b) && (c || d);
  // COUNTS[--test 1]: term effective-true=1; term; term effective-true=1; term
  // COUNTS[--test 2]: term; term effective-true=1; term; term effective-true=1
  // COUNTS[--test 3]: term effective-false=1; term effective-false=1
  // COUNTS[--test 4]: term; term; term effective-false=1; term effective-false=1
}

int main(int argc, char **argv) {
  const char *v = argv[argc - 1];
  printf("%d\n", decide(v[0] == 'T', v[1] == 'T', v[2] == 'T', v[3] == 'T'));
}
