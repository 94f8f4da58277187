// What a constant rules out leaves the denominator, with the code it guards.
// RUN: %measure %s -std=c11

#include <stdio.h>

#define ENABLE_LOG 0
#define TWICE(s)                                                               \
  do {                                                                         \
    s;                                                                         \
    s;                                                                         \
  } while (0)
#define GIVE(x)                                                                \
  do {                                                                         \
    return x;                                                                  \
  } while (0)

// Never defined: the program links only if dead calls are still dropped.
int missing(void);

static int guarded(int n) { // FUNCTION: statement 6/6, branch 3/3, mcdc 0/0
  if (sizeof(char) == 1)    // COUNTS: term true=1 false=0
    n++;
  else
    n = missing();
  if (ENABLE_LOG && missing()) // COUNTS: and-then false=1
    n = missing();
  while (ENABLE_LOG) // COUNTS: loop zero=1
    n++;
  n += ENABLE_LOG ? missing() : n; // COUNTS: conditional started=1
  return n;
}

static int idioms(int n) { // FUNCTION: branch 1/1, loop 0/0, statement 5/5
  TWICE(n++);
  GIVE(n);
}

static int endless(int n) { // FUNCTION: statement 3/3, branch 3/3, loop 1/2
  for (;;)                  // COUNTS: loop many=1; term implicit true=3
    if (n++ == 2)
      return n;
  return missing();
}

// Leaving by break is not the condition's false outcome.
static void broken(int n) {
  do { // COUNTS: do-loop one=2
    if (n)
      break;
  } while (0); // COUNTS: term false=1
  do {
    if (n++ == 2)
      break;
  } while (1); // COUNTS: term true=3
}

// Code that no constant hides stays in the denominator, though it is dead.
static int dead(int n) { // FUNCTION: statement 1/2
  return n;
  n++;
}

static int labelled(int n) { // FUNCTION: statement 4/6
  if (n)
    goto inside;
  if (0) {
  inside:
    n++;
  }
  n++;
  return n;
}

// Only a and b can have a pair; c cannot change the result.
static int mixed(int a, int b, int c) { // FUNCTION: mcdc 2/2
  return (a && 1 && b) || (c && ENABLE_LOG);
}

static int selected(void) { // FUNCTION: branch 1/1, statement 2/2
  switch (sizeof(char)) {
  case 1:
    return 1;
  case 2:
    return 2;
  default:
    return 3;
  }
}

static int counting(int n) { // FUNCTION: loop 3/9
  int sum = 0, k;
  for (int i = 0; i < 4; i++)
    sum += i;
  for (k = 8; k > 0; k -= 2)
    sum += k;
  for (int i = 0; i < n; i++)
    sum += i;
  for (int i = 0; i < 4; i++)
    i += n;
  for (int i = 0; i < 4; i++)
    if (i == n)
      break;
  return sum;
}

int main(void) {
  broken(0);
  broken(1);
  printf("%d %d %d %d\n", guarded(0), idioms(0), endless(0), dead(0));
  printf("%d %d %d\n", mixed(0, 0, 0), mixed(1, 0, 0), mixed(1, 1, 0));
  printf("%d %d %d\n", labelled(0), selected(), counting(1));
}
