// The running example of Bürdek's dissertation (2018), section 4.1. Its suite
// for the addition, the multiplication and the increment has 4 tests.
//
// RUN: %generate %s -o tests --feature-model %S/Inputs/calc.uvl --cover statement
// RUN: %family tests %s --products 4 --most-tests 4 --call 'calc(-1..4, -1..4)' --call 'calc(1 << 30, 0x7fffffff)'

int calc(int x, int y) {
#ifdef SUM
  int r = 0; // REACHED: SUM
#elif defined(FAC)
  int r = 1; // REACHED: FAC
#endif
#ifdef CHK
  if (x < 1 || y < 1 || y < x)
    return -1; // REACHED: CHK
#endif
  while (x <= y) {
#ifdef SUM
    r = r + x; // REACHED: SUM
#elif defined(FAC)
    r = r * x; // REACHED: FAC
#endif
    x = x + 1; // REACHED: 1
  }
  return r; // REACHED: 1
}
