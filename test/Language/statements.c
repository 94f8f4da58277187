// Each kind of statement, in C89, where a probe may not precede a declaration.
// RUN: sed -n '/^#include/,$p' %s > c89.c
// RUN: %measure c89.c -std=c89 -Wdeclaration-after-statement
// RUN: %measure c89.c -std=c2x -O2

#include <stdio.h>

static int declarations(int n) { /* FUNCTION: statement 6/6 */
  typedef int number;            /* COUNTS: none */
  extern int puts(const char *); /* COUNTS: none */
  number a = n, b;               /* COUNTS: primitive started=1 normal=1 */
  static int c = 1 ? 2 : 3;      /* COUNTS: primitive started=1 */
  b = a + c;
  ; /* COUNTS: none */
  { /* COUNTS: none */
    int d = b; /* COUNTS: primitive started=1 */
    int e = d; /* COUNTS: primitive started=1 */
    return e;  /* COUNTS: return started=1 return=1 */
  }
}

static int chain(int n) { /* FUNCTION: branch 5/6, block 6/7, empty-else 0/1 */
  int r = 0;
  if (n == 0) /* COUNTS: if started=3 normal=2 return=1 */
    r = 1;
  else if (n == 1) /* COUNTS: else started=2 normal=1; if started=2 return=1 */
    return 2;
  else if (n == 2) /* COUNTS: else started=1; if normal=1; else started=0 */
    r = 3;
  return r;
}

/* The else belongs to the inner if, whatever is added around them. */
static int dangling(int a, int b) {
  if (a) { /* COUNTS: if started=3; then started=2; else started=1 */
    if (b) /* COUNTS: term true=1 false=1 */
      return 1;
    else
      return 2;
  }
  if (a) { /* COUNTS: then started=0; else started=1 */
  }
  return 3;
}

static int loops(int n) {
  int i, sum = 0;
  for (i = 0; i < n; i++) { /* COUNTS: loop zero=1 one=1 many=1 normal=3 */
    if (i == 1)
      continue; /* COUNTS: continue started=1 */
    if (i == 3)
      break; /* COUNTS: break started=1 */
    sum += i;
  }
  do /* COUNTS: do-loop one=2 many=1 */
    sum++;
  while (--n > 0); /* COUNTS: term true=8 false=3 */
  while (sum-- > 100)
    ;
  return sum;
}

int main(void) {
  printf("%d\n", declarations(1));
  printf("%d %d %d\n", chain(0), chain(1), chain(2));
  printf("%d %d %d\n", dangling(1, 1), dangling(1, 0), dangling(0, 0));
  printf("%d %d %d\n", loops(0), loops(1), loops(9));
  return 0;
}
