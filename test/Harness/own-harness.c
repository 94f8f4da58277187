// RUN: %generate %s -o tests --function drive | FileCheck %s
// RUN: %suite tests --quick -Itests
// CHECK: infeasible: `level > 100` is true
// CHECK: 0 unknown; 0 findings
//
// The installed header serves as well.
// RUN: %generate %s -o found --function drive -- -I %checkout/include
// RUN: not test -e found/gbt
// RUN: grep 'gbt_nondet_int_values.* = {73};' found/own-harness_test.c

#include <gbt/harness.h>

struct limits {
  int low, high;
};
struct limits gbt_nondet_limits(void);

static int is_critical(int level, struct limits l) {
  if (level > 100)
    return -1;
  return level == 73 && l.high == 2 ? 1 : 0;
}

int drive(void) {
  int level = gbt_nondet_int();
  gbt_assume(level >= 0);
  gbt_assume(level <= 100);
  return is_critical(level, gbt_nondet_limits());
}
