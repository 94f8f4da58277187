#include "limits_of.h"
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <stdlib.h>

int judge(level l) {
  assert(l < INT_MAX && l < DBL_MAX && UINT_MAX > LONG_MIN % 2u);
  if (l > LIMIT) // INFEASIBLE: true
    return -1;
  free(malloc(l));
  return 0;
}

int rate(int value) {
  if (clamp(value) > 9) // INFEASIBLE: true
    return -1;
  return 0;
}

int halve(int n) {
  if (n < 0) // INFEASIBLE: true
    return 0;
  return n / 2;
}
