// A function with jumps that a proof cannot follow has no proofs, and its
// callers take it for unknown code.
//
// RUN: %prove %s
// RUN: %prove %s -- -ffreestanding

#include <setjmp.h>

static jmp_buf back;
static int stage;

int again(void) {
  stage = 0;
  int result = setjmp(back);
  if (stage)
    return result; // => possible: a call that may return twice at jumps.c:14
  stage = 1;
  longjmp(back, 1);
}

int computed(int which) {
  static void *const labels[] = {&&first, &&second};
  goto *labels[which & 1];
first:
  return 1; // => possible: a computed goto at jumps.c:
second:
  return 2; // => possible
}

int into_loop(int n) {
  int steps = 0;
  if (n & 1)
    goto middle;
  while (steps < n) {
    ++steps;
  middle:
    ++steps;
  }
  if (steps == 1001)
    return 1; // => possible: a loop with several entries at jumps.c:
  return 0;
}

int from_assembly(void) {
  __asm__ goto("" : : : : elsewhere);
  return 0;
elsewhere:
  return 1; // => possible: a jump from inline assembly at jumps.c:45
}

int caller(int n) {
  if (into_loop(n))
    return 1; // => possible
  if (n > 5 && n < 3)
    return 2; // => infeasible
  return 0;
}

typedef int four __attribute__((vector_size(16)));

int vectors(int n) {
  four v = {n, n, n, n};
  if ((v + v)[2] == 6)
    return 1; // => possible: the instruction 'insertelement' at jumps.c:62
  return 0;
}
