// RUN: %prove %s

#include <math.h>
#include <stdint.h>
#include <string.h>

int unordered(double x) {
  if (x > 1 && x < 0)
    return 1; // => infeasible
  if (!(x < 0) && !(x >= 0))
    return 2; // => possible
  if (fabs(x) < 0)
    return 3; // => infeasible
  return 0;
}

int absorbed(float x) {
  if (x + 1 == x && x < 1e30f && x > 0)
    return 1; // => possible
  if (x > 0 && x / 2 == 0)
    return 2; // => possible
  if (x > 0 && x + 1 < 1)
    return 3; // => infeasible
  return 0;
}

int zeros(float x) {
  if (x == 0 && signbit(x))
    return 1; // => possible
  return 0;
}

int rounded(int n) {
  if (n > 0 && n < 1 << 30 && (int)(float)n != n)
    return 1; // => possible
  if (n > 0 && (float)n < 1)
    return 2; // => infeasible
  return 0;
}

int narrowed(double d) {
  if (d > 0 && (float)d == 0)
    return 1; // => possible
  return 0;
}

// x86 gives a NaN with its sign set, and Arm one without.
int payload(float zero) {
  float nan = zero / zero;
  uint32_t bits;
  memcpy(&bits, &nan, sizeof bits);
  if (zero == 0 && bits == 0xffc00000)
    return 1; // => possible
  if (zero == 0 && bits == 0x7fc00000)
    return 2; // => possible
  return 0;
}

// The library need not round as this machine's does.
int library(void) {
  double half = 0.5;
  if (sin(half) != 0.479425538604203)
    return 1; // => possible
  return 0;
}
