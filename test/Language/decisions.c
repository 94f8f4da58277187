// What is a decision, and what is a term.
// RUN: %measure %s -std=gnu17 -Wno-pedantic

#include <stdio.h>

static int same(int x) { return x; }

static int negated(int a, int b, int c) { // FUNCTION: mcdc 3/3
  return !(a && b) && !!c; // COUNTS: and-then true=2; and-then negated true=1
}

static int nested(int p, int q, int r) { // FUNCTION: condition 4/8
  return p && same(q || r); // COUNTS: and-then; term; term; or-else true=1
}

static int no_decisions(int a, int b) { // FUNCTION: condition 0/0
  int compared = a < b, inverted = !a, bits = a & b;
  int unevaluated = sizeof(a && b) + _Generic(a || b, int: 1, default: a && b);
  return compared + inverted + bits + unevaluated;
}

// Both sides run, so each masks the other.
static int eager(int a, int b) { // FUNCTION: condition 2/4, term 0/4
  return (a > 0) & (b > 0);      // COUNTS: and false=1
}

static int chosen(int a, int b) { // FUNCTION: conditional 3/4
  return a ? 1 : b ? 2 : 3; // COUNTS: conditional started=2; conditional started=1
}

static int calls;
static const char *find(const char *s) { return calls++, s; }

static const char *elvis(const char *s) {
  return find(s) ?: "none"; // COUNTS: term true=1 false=1
}

static int values(double d, const int *p, long long wide) {
  struct {
    unsigned bit : 1;
  } s = {1};
  int sizes[d > 0 && p ? 2 : 1]; // COUNTS: and-then true=1
  return (d && p && wide && s.bit) + (int)sizeof sizes; // COUNTS: and-then true=1
}

// Each call has its own vector.
static int recursive(int n) {
  return (n <= 0 || recursive(n - 1)) && n != 1; // COUNTS: and-then true=1 false=2
}

int main(void) {
  printf("%d %d %d %d\n", negated(0, 0, 1), negated(1, 0, 1), negated(1, 1, 1),
         negated(0, 0, 0));
  printf("%d %d %d\n", nested(1, 0, 1), no_decisions(1, 2), eager(0, 0));
  printf("%d %d %s %s\n", chosen(1, 0), chosen(0, 1), elvis("a"), elvis(NULL));
  printf("%d %d %d\n", calls, values(0.5, &calls, 1LL << 40), recursive(2));
}
