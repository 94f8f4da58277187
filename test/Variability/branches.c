// Which branches count for `variant`, and what each asks of the macros.
//
// RUN: %clang -fplugin=%plugin %s -w -DENABLE_A=0 -DLEVEL=1 -o p && ./p
// RUN: %gbt show %s --root %S --metric variant | grep -v '| *//' \
// RUN:   | FileCheck %s --implicit-check-not 'no build compiles'

#include <assert.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>

#define ENABLE_B false
#define VERBOSE 0
#define TRACE(n)                                                               \
  do {                                                                         \
    if (VERBOSE)                                                               \
      sum += n;                                                                \
  } while (0)

#define LOG(level, n) if (LEVEL >= (level)) sum += n

void after_return(int sum) {
  if (!LEVEL)
    return;
  // CHECK: no build compiles the code for '!LEVEL'
  if (ENABLE_A)
    sum++;
  // CHECK: no build compiles the code for 'LEVEL && ENABLE_A'
}

void after_exit(int sum) {
  if (!ENABLE_A)
    // CHECK: no build compiles the code for 'ENABLE_A'
    exit(0);
  sum++;
}

void parameters(int sum) {
  LOG(1, 1);
  LOG(3, 1);
  // CHECK: no build compiles the code for 'LEVEL >= 3'
  assert(LEVEL < 5);
}

int main(int argc, char **argv) {
  int sum = 0;
  if (ENABLE_A && argv[0][0] == 'a') {
    // CHECK: no build compiles the code for 'ENABLE_A'
    if (argc > 1 && (LEVEL >= 2 || ENABLE_B))
      sum++;
    // CHECK: no build compiles the code for 'ENABLE_A && (LEVEL >= 2 || ENABLE_B)'
  } else {
    sum--;
  }
  TRACE(1);
  // CHECK: no build compiles the code for 'VERBOSE'

  // No configuration of the user's has a say in these.
  if (CHAR_BIT == 9 || false)
    sum++;
  if (0) {
    if (ENABLE_A)
      sum++;
  }
  if (ENABLE_A || argc)
    sum++;

  if (!ENABLE_B)
    // CHECK: no build compiles the code for 'ENABLE_B'
    return 0;
  return sum;
}
