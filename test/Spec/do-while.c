// A do-while has no class for zero runs, and its first pass is no true branch.
//
// RUN: %measure %s
// RUN: %measure %s --option mode=hit

static void f(int n) {
  // FUNCTION: statement 2/2, block 2/2, branch 1/2, loop 1/2, term 1/2
  do
    n--;
  while (n > 0);
}

int main(void) { f(1); }
