// Each way of searching finds each fault at its place, and no other.
//
// RUN: %gbt-interpret --search=nearby %s | FileCheck %s --implicit-check-not=with
// RUN: %gbt-interpret --search=everywhere %s | FileCheck %s --implicit-check-not=with

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void __gbt_mark(unsigned);

// CHECK: reached 1 with 111 112 101 110 0
void check_marker(const char *s) {
  if (strcmp(s, "open") == 0)
    __gbt_mark(1);
}

// CHECK: assertion [[@LINE+1]] with 1234
void check_assertion(int n) { assert(n != 1234); }

// CHECK: division-by-zero [[@LINE+1]] with 77
unsigned check_division(unsigned n) { return 100 / (n - 77); }

// CHECK: signed-overflow [[@LINE+1]] with 2147483647
int check_overflow(int n) { return n + 1; }

// CHECK: bad-shift [[@LINE+1]] with 32
unsigned check_shift(unsigned by) { return 1u << by % 33; }

// CHECK: out-of-bounds [[@LINE+1]] with {{.*}} 8{{$}}
char check_bounds(const char *eight, unsigned i) { return eight[i % 9]; }

int check_null(void) {
  int *p = malloc(sizeof *p);
  *p = 1; // CHECK: null-access [[@LINE]] with
  free(p);
  return 0;
}

int check_freed(int n) {
  int *p = calloc(1, sizeof *p);
  if (!p)
    return 0;
  free(p);
  return n == 5 ? *p : 0; // CHECK: use-after-free [[@LINE]] with 5
}

int check_unset(unsigned i) {
  int cells[3];
  cells[0] = cells[2] = 1;
  return cells[i % 3]; // CHECK: uninitialized-read [[@LINE]] with 1
}
