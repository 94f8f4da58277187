// Nothing after a call is covered unless the call came back.
// RUN: %measure %s -std=c11 --status 3
// RUN: %measure %s -std=c11 --status 3 -O2

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf back;

static int jump(int n) {
  if (n)
    longjmp(back, 1); // COUNTS: primitive started=3 normal=0 abrupt=3
  return 1;
}

static int in_a_statement(void) {
  jump(1);      // COUNTS: primitive started=1 abrupt=1
  puts("lost"); // COUNTS: primitive started=0
  return 0;
}

// The first term has a value, but the decision has none.
static int in_a_decision(int a) { // FUNCTION: condition 1/4, term 0/4
  return a && jump(1); // COUNTS: term true=1; term started=1 abrupt=1
}

// A return counts, and classes its loop, only once its operand has a value.
static int in_a_return(int n) {
  while (n < 5)     // COUNTS: loop started=2 one=1 abrupt=1
    return jump(n); // COUNTS: return started=2 return=1 abrupt=1
  return 0;
}

static void dispatched_again(void) { // FUNCTION: branch 2/3
  switch (setjmp(back)) {
  case 0: // COUNTS: case dispatched=1
    longjmp(back, 1);
  case 1: // COUNTS: case dispatched=1
    break;
  }
}

static void leave(void) { exit(3); }

int main(void) {
  for (volatile int round = 0; round < 3; round++) { // COUNTS: loop many=1
    if (setjmp(back)) // COUNTS: term true=3 false=3
      continue;
    if (round == 0)
      in_a_statement();
    if (round == 1)
      in_a_decision(1);
    in_a_return(in_a_return(0));
  }
  dispatched_again();
  leave();  // COUNTS: primitive started=1 normal=0
  return 0; // COUNTS: return started=0
}
