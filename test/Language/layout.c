// Layout changes no figure but that of lines, and braces ask for nothing.
// RUN: %measure %s -std=c99

// clang-format off
static int dense(int a, int b) { // FUNCTION: statement 3/4, branch 1/2, term 3/6, conditional 1/2
  if (a && b) a++; // COUNTS: if started=2; term true=1 false=1; term true=0 false=1
  a += b ? 1 : 2; // COUNTS: primitive started=2
  return a;
}

static int spread(int a, int b) { // FUNCTION: statement 3/4, branch 1/2, term 3/6, conditional 1/2
  if // COUNTS: if started=2
    (a // COUNTS: term true=1 false=1
     &&
     b) // COUNTS: term true=0 false=1
    a
      ++
      ;
  a // COUNTS: primitive started=2
    += b
    ? 1
    : 2;
  return
    a;
}
// clang-format on

static int braces(int n) { // FUNCTION: line 6/6, block 3/3
  switch (n) {
  case 0: {
    n++;
    break;
  }
  default: {
    n--;
    break;
  }
  }
  {
    return n;
  }
}

static void empty(int n) { // FUNCTION: branch 4/4, empty-else 2/2
  if (n > 0) { // COUNTS: then started=2; else started=1
  }
  if (n > 1) { // COUNTS: then started=1
  } else {     // COUNTS: else started=2
  }
}

int main(void) {
  for (int n = 0; n < 2; n++) {
    dense(n, 0);
    spread(n, 0);
    braces(n);
  }
  for (int n = 0; n < 3; n++)
    empty(n);
  return 0;
}
