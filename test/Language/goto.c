// What a goto skips is not covered, and the loops that it leaves are classed.
// RUN: %measure %s -std=gnu17 -Wno-pedantic

#include <stdio.h>

static int skip(int n) {
  if (n)
    goto out; // COUNTS: goto started=1 goto=1
  n = 5;      // COUNTS: primitive started=0 normal=0
out:
  return n; // COUNTS: return started=1
}

static int backwards(int n) {
  int steps = 0; // COUNTS: primitive started=1 normal=1
again:
  steps++; // COUNTS: primitive started=3
  if (--n)
    goto again;
  return steps;
}

static void label_at_the_end(int n) {
  for (int i = 0; i < n; i++) { // COUNTS: body started=2 normal=2
    if (i)
      goto next;
    puts("first"); // COUNTS: primitive started=1 normal=1
  next:;
  }
}

static int out_of_loops(int n) {
  for (int i = 0; i < n; i++)   // COUNTS: loop zero=0 one=1 many=0 goto=1
    for (int j = 0; j < n; j++) // COUNTS: loop zero=0 one=0 many=1
      if (j == 1)
        goto found;
  return 0;
found:
  return 1;
}

static int into_a_loop(int n) {
  goto middle;
  while (n < 2) { // COUNTS: loop started=0 zero=0 one=1 many=1
    n++;          // COUNTS: primitive started=1
  middle:
    n++; // COUNTS: primitive started=3
  }
  return n;
}

static int computed(const int *code) {
  static void *const table[] = {&&add, &&never, &&stop};
  int sum = 0;
  goto *table[*code++];
add:
  sum++; // COUNTS: primitive started=2
  goto *table[*code++];
never:
  sum--; // COUNTS: primitive started=0
stop:
  return sum; // COUNTS: return started=1
}

// The loop that is jumped into owes nothing to the one that is left.
static int computed_into_a_loop(int n) {
  static void *const table[] = {&&middle, &&end};
  for (int i = 0; i < n; i++) // COUNTS: loop started=1 zero=0 one=0 many=0
    if (i == 2)
      goto *table[n > 9];
  while (n < 0) { // COUNTS: loop started=0 zero=0 one=1 many=0
  middle:
    n++;
  }
end:
  return n;
}

static int label_before_case(int n) {
  switch (n) {
  case 0:
    goto shared;
  case 1:
    n = 7; // COUNTS: primitive started=0 normal=0
    /* fall through */
  shared:
  case 2: // COUNTS: case started=1 dispatched=0
    n++;
  }
  return n;
}

static int local_label(int n) {
  __label__ done, spare;
  if (n)
    goto done;
spare:
  __attribute__((unused));
  n++; // COUNTS: primitive started=0
done:
  return n;
}

int main(void) {
  label_at_the_end(2);
  printf("%d %d %d\n", skip(1), backwards(3), out_of_loops(2));
  printf("%d %d\n", into_a_loop(5), into_a_loop(0));
  printf("%d %d\n", computed((const int[]){0, 0, 2}), computed_into_a_loop(5));
  printf("%d %d\n", label_before_case(0), local_label(1));
}
