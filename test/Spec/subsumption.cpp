// Full coverage in one metric, which does not carry over to statements or
// blocks.
//
// RUN: %measure %s --option exclude=unmeasured.h
// RUN: %measure %s --option exclude=unmeasured.h --option mode=hit

#include "Inputs/unmeasured.h"

static int allBlocks(bool C) { // FUNCTION: block 2/2, statement 2/3
  while (C)
    return 1;
  return 0;
}

static void allBranches(bool C) { // FUNCTION: branch 2/2, statement 3/4
  if (C)
    print("true");
  divide(1, 0);
  print("not reached");
}

static void allStatements(bool C) { // FUNCTION: statement 2/2, block 2/3
  if (C)
    print("true");
}

int main() {
  allBlocks(true);
  allStatements(true);
  for (int I = 0; I < 2; ++I)
    try {
      allBranches(I == 1);
    } catch (A &) {
    }
}
