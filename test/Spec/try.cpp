// Each handler is a branch, and the protected block is none. A block that only
// ends by an exception is covered, unless blocks are judged strictly.
//
// RUN: %measure %s --option exclude=unmeasured.h
// RUN: %measure %s --option exclude=unmeasured.h --option mode=hit

#include "Inputs/unmeasured.h"

static void f() {
  // FUNCTION: statement 3/4, branch 1/2, catch 1/2, block 3/4
  // FUNCTION[--metric strict-block]: strict-block 2/4
  try {
    divide(1, 0);
    print("not reached");
  } catch (A &) {
    print("caught");
  } catch (...) {
  }
}

int main() { f(); }
