// What a machine may do after undefined behaviour is not called infeasible.
//
// RUN: %prove %s

#include <assert.h>
#include <limits.h>
#include <stdlib.h>

int overflow(int x) {
  int next = x + 1;
  if (x > 0 && next < 0)
    return 1; // => possible
  return 0;
}

int shift(unsigned by) {
  if (by == 32 && 1u << by == 1)
    return 1; // => possible
  if (by < 32 && 1u << by == 3)
    return 2; // => infeasible
  return 0;
}

int division(int a, int b) {
  if (b == 0 && a / b == 12)
    return 1; // => possible
  if (b > 0 && a % b >= b && b < 16)
    return 2; // => infeasible
  return 0;
}

int unset(int sets) {
  int x;
  if (sets)
    x = 1;
  if (x == 7)
    return 1; // => possible
  return 0;
}

int past_the_end(int i) {
  int cells[2] = {0, 0}, next[1] = {0};
  if (cells[i])
    return 1; // => possible
  cells[i] = 1;
  if (next[0])
    return 2; // => possible
  return 0;
}

int freed(void) {
  int *p = calloc(1, sizeof *p);
  if (!p)
    return 0;
  free(p);
  if (*p)
    return 1; // => possible
  return 0;
}

int checked_late(int *p) {
  int x = *p;
  if (!p)
    return 1; // => possible
  return x;
}

__attribute__((nonnull)) int promised(int *p, int n) {
  __builtin_assume(n > 0);
  if (!p)
    return 1; // => possible
  if (n < 0)
    return 2; // => possible
  return 0;
}

int too_large(double d) {
  if (d > 1e20 && (int)d == INT_MIN)
    return 1; // => possible
  return 0;
}

enum colour { RED, GREEN };

int no_enumerator(enum colour c) {
  if (c != RED && c != GREEN)
    return 1; // => possible
  return 0;
}

int asserted(int n) {
  assert(n > 0);
  if (n < 0)
    return 1; // => infeasible
  return 0;
}

static int state;
static int next(void) { return ++state; }
static int minus(int a, int b) { return a - b; }

// gcc evaluates these arguments from the right, and Clang from the left.
int order(void) {
  state = 0;
  if (minus(next(), next()) == 1)
    return 1; // => possible: the order of evaluation matters at undefined.c:105
  return 0;
}

int after_order(int n) {
  if (order())
    return 1; // => possible
  if (n > 5 && n < 3)
    return 2; // => infeasible
  return 0;
}
