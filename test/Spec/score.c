// Every metric for three tests, alone and together, in every mode. Branch and
// decision count a case only where the switch jumps straight to it.
//
// DEFINE: %{tests} = --run 't1=1 3 4' --run 't2=0 -5' --run 't3=2 200'
// DEFINE: %{run} = %measure %s -Wno-implicit-fallthrough %{tests}
// RUN: %{run}
// RUN: %{run} -O2 --option mode=atomic
// RUN: %{run} --option mode=hit

#include <stdio.h>
#include <stdlib.h>

static int score(const int *v, int n, int mode) {
  // FUNCTION[--test t1]: statement 9/10, block 5/7, branch 4/7, decision 7/11
  // FUNCTION[--test t1]: loop 1/3, term 5/8, mcdc 1/4
  // FUNCTION[--test t1]: empty-else 1/1, conditional 1/2
  //
  // FUNCTION[--test t2]: statement 4/10, block 2/7, branch 2/7, decision 4/11
  // FUNCTION[--test t2]: loop 1/3, term 2/8, mcdc 0/4
  // FUNCTION[--test t2]: empty-else 0/1, conditional 1/2
  //
  // FUNCTION[--test t3]: statement 4/10, block 3/7, branch 2/7, decision 3/11
  // FUNCTION[--test t3]: loop 1/3, term 3/8, mcdc 0/4
  // FUNCTION[--test t3]: empty-else 0/1, conditional 0/2
  //
  // FUNCTION[--test t[12]]: statement 9/10, block 6/7, branch 5/7
  // FUNCTION[--test t[12]]: decision 9/11, loop 2/3, term 7/8, mcdc 3/4
  // FUNCTION[--test t[12]]: empty-else 1/1, conditional 2/2
  //
  // FUNCTION: statement 10/10, block 7/7, branch 6/7, decision 10/11
  // FUNCTION: loop 3/3, term 8/8, mcdc 4/4, empty-else 1/1, conditional 2/2
  //
  // FUNCTION[--metric strict-block --test t1]: strict-block 5/7
  // FUNCTION[--metric strict-block --test t2]: strict-block 2/7
  // FUNCTION[--metric strict-block --test t3]: strict-block 3/7
  // FUNCTION[--metric strict-block --test t[12]]: strict-block 6/7
  // FUNCTION[--metric strict-block]: strict-block 7/7
  int s = 0, i = 0;
  while (i < n && v[i] >= 0) {
    // COUNTS[--test t1]: loop zero=0 one=0 many=1
    // COUNTS[--test t2]: loop zero=1 one=0 many=0
    // COUNTS[--test t3]: loop zero=0 one=1 many=0
    if (v[i] > 100)
      return -1;
    s += v[i++];
  }
  switch (mode) {
  case 1:
    s *= 2;
  case 2: // COUNTS: case started=1 dispatched=0
  case 3:
    s += 1;
    break;
  }
  return s > 9 ? 9 : s;
}

// The arguments are the mode and the values.
int main(int argc, char **argv) {
  int v[2] = {0, 0};
  for (int i = 2; i < argc; i++)
    v[i - 2] = atoi(argv[i]);
  printf("%d\n", score(v, argc - 2, atoi(argv[1])));
}
