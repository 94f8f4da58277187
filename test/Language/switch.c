// A block of a switch is a branch only when the switch jumps straight to it.
// RUN: %measure %s -std=gnu17 -Wno-pedantic -Wimplicit-fallthrough

#include <stdio.h>

enum colour { red, green };

static int falls(int n) { // FUNCTION: branch 3/4, block 5/5
  int r = 0;
  switch (n) { // COUNTS: switch started=3 normal=3
  case 0:      // COUNTS: case started=1 dispatched=1 normal=1
    r++;
    __attribute__((fallthrough));
  case 1: // COUNTS: case started=1 dispatched=0 break=1
  case 2: {
    r++;
    break;
  }
  default: // COUNTS: default started=1 dispatched=1
    r--;
    __attribute__((fallthrough));
  case 5 ... 9: // COUNTS: case started=2 dispatched=1 normal=2
    r += 2;
  }
  return r;
}

// Falling out of the last case is not the missing default.
static int no_default(int n) {
  switch (n) { // COUNTS: switch normal=3; default implicit dispatched=1
    int unused;
  case 1:
    unused = n;
    n += unused;
  }
  return n;
}

static int exhaustive(enum colour c) { // FUNCTION: branch 2/3
  switch (c) {
  case red:
    return 1;
  case green:
    return 2;
  }
  return 0; // COUNTS: return started=0
}

static int no_braces(int n) {
  switch (n) // COUNTS: switch started=2; default dispatched=1
  case 1:    // COUNTS: case dispatched=1
    return 5;
  return n;
}

static int annotated_within(int n) {
  switch (n) {
  case 0: // COUNTS: case started=1 normal=1
    if (n < 0) {
      break;
    } else {
      n++;
      __attribute__((fallthrough));
    }
  case 1:
    n++;
  }
  return n;
}

// Duff's device: the rest of a body that is jumped into counts as a run.
static int duff(int n) {
  int sum = 0, rounds = (n + 2) / 3;
  switch (n % 3) {
  case 0: // COUNTS: case dispatched=0
    do {  // COUNTS: do-loop started=0 one=1 many=1
      sum++;
      __attribute__((fallthrough));
    case 2: // COUNTS: case started=2 dispatched=1
      sum++;
      __attribute__((fallthrough));
    case 1: // COUNTS: case started=3 dispatched=1
      sum++;
    } while (--rounds > 0);
  }
  return sum;
}

static int nested(int a, int b) {
  switch (a) {
  case 0:
    switch (b) { // COUNTS: switch started=1; default dispatched=1
    case 1:
      return 1;
    }
    __attribute__((fallthrough));
  case 1: // COUNTS: case started=1 dispatched=0
    return 2;
  }
  return 3;
}

int main(void) {
  printf("%d %d %d\n", falls(0), falls(3), falls(7));
  printf("%d %d %d\n", no_default(1), no_default(1), no_default(2));
  printf("%d %d\n", exhaustive(red), exhaustive(green));
  printf("%d %d %d\n", no_braces(1), no_braces(2), annotated_within(0));
  printf("%d %d %d\n", duff(2), duff(4), nested(0, 0));
}
