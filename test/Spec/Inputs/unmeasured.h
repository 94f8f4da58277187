// Helpers that the worked examples call, and that their figures leave out.

#include <stdio.h>

struct A {};

inline void print(const char *Text) { puts(Text); }

inline int divide(int Dividend, int Divisor) {
  if (Divisor == 0)
    throw A();
  return Dividend / Divisor;
}
