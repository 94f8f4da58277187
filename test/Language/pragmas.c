// A pragma stays with the statement or block that it belongs to.
// RUN: %measure %s -std=c11 -O2 -Wno-unknown-pragmas

#include <stdio.h>

#define UNROLLED _Pragma("GCC unroll 2")

static double contracted(double a) {
#pragma STDC FP_CONTRACT OFF
  a = a * a + 1; // COUNTS: primitive started=1
  {
#pragma STDC FP_CONTRACT ON
    a = a * a + 1; // COUNTS: primitive started=1
  }
  return a;
}

static int unrolled(int n) {
  int sum = 0;
#pragma GCC unroll 2
  for (int i = 0; i < n; i++) // COUNTS: loop many=1
    sum += i;
  if (n)
    UNROLLED
  for (int i = 0; i < n; i++) // COUNTS: loop many=1
    sum += i;
  return sum;
}

#line 500 "elsewhere.y"
static int renumbered(void) {
  return __LINE__; // COUNTS: return started=1
}

int main(void) { printf("%g %d %d\n", contracted(1), unrolled(3), renumbered()); }
