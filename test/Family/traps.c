// Each of these groups looks like whole statements, and would mean something
// else within braces of its own.
//
// RUN: %generate %s -o tests --features A,B
// RUN: %family tests %s --products 4 --call 'shadows(0..3)' \
// RUN:   --call 'outlives(0..3)' --call 'dangles(0..3)' --call 'bare(0..3)' \
// RUN:   --call 'by_macro(0..3)'
// RUN: not ls tests/findings

int shadows(int x) {
  int limit = 1;
  {
#ifdef A
    int limit = x & 2;
#endif
    if (limit == 2)
      return 1;
  }
  return limit - 1;
}

int outlives(int x) {
  const int *p = &x;
#ifdef A
  const int copy = x & 1;
  p = &copy;
#endif
  return *p > 1 ? 1 : 0;
}

int dangles(int x) {
  int r = 0;
#ifdef A
  if (x == 1)
    r = 1;
#else
  if (x > 1)
    r = 2;
#endif
  else
    r = 3;
  return r == 2 ? 0 : r;
}

int bare(int x) {
  int r = 0;
  if (x > 1)
#ifdef B
    r = 1;
#endif
  r += 2;
  return r == 0 ? 7 : r;
}

#define BOUND bound
static const int bound = 9;

int by_macro(int x) {
#ifdef B
  int bound = x & 1;
#endif
  return BOUND > 5 ? x : 0;
}
