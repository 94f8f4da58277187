// The generated tests and their proofs together meet a gate of 100 %, although
// the test file renames what the source calls.
//
// RUN: %generate %s -o tests
// RUN: %gbt-instrument %gcc tests/generated_test.c && ./a.out
// DEFINE: %{check} = %gbt check --root %S --filter generated.c --min decision=100 mcdc=100
// RUN: %exits 1 %{check}
// RUN: %{check} --proofs tests --fail-on-discarded | grep 'of which 1 infeasible'

#include <stdlib.h>
#include <time.h>

int minute(void) {
  unsigned char now = (unsigned char)time(NULL);
  if (now % 60 > 59)
    return -1;
  void *block = malloc(1);
  if (!block)
    exit(1);
  free(block);
  return now % 60;
}

int main(void) { return minute(); }
