// The reference program of Schmidberger (2014), section 6.6, in C++. The figures
// for statement, branch, block, loop and term are those of the thesis; the rest
// follow from its definitions. Every mode gives the same.
//
// DEFINE: %{run} = %measure %s --run '=42 7' --option exclude=unmeasured.h
// RUN: %{run}
// RUN: %{run} -O2 --option mode=atomic
// RUN: %{run} --option mode=hit --only-totals
//
// TOTALS: statement 27/43, branch 11/22, block 12/23, loop 2/6, term 7/12
// TOTALS: decision 11/22, catch 1/2, empty-else 1/2, mcdc 1/6, conditional 0/0
// TOTALS[--metric strict-block]: strict-block 11/23

#include "Inputs/unmeasured.h"
#include <stdlib.h>

int main(int, char **Argv) {
  int a = atoi(Argv[1]), b = atoi(Argv[2]);

  if (a == 42) // COUNTS: else started=0
    print("1");

  if (a == 42)
    print("2 then");
  else
    print("2 else");

  if (b == 42) // COUNTS: else started=1
    print("3");

  if (b != 7)
    print("4 then");
  else
    print("4 else");

  switch (a) {
  case 42: // COUNTS: case dispatched=1
    print("5 first");
    break; // COUNTS: break started=1
  case 9:
    print("5 second");
    break;
  case 1:
    print("5 third");
    break;
  default:
    print("5 default");
  }

  switch (a) {
  case 99:
    print("6 case");
    break;
  default: // COUNTS: default dispatched=1
    print("6 default");
  }

  switch (a) { // COUNTS: default dispatched=1
  case 99:
    print("7");
    break;
  }

  int x = b;
  while (x < a) { // COUNTS: loop zero=0 one=0 many=1; term true=35 false=1
    ++x;
    print("8");
  }

  x = b;
  while (x > a) { // COUNTS: loop zero=1 one=0 many=0
    ++x;
    print("9");
  }

  try { // COUNTS: try normal=1; protected started=1 normal=0 abrupt=1
    b = divide(b, b - 7);
    print("10 try");
  } catch (A &) { // COUNTS: handler started=1
    print("10 catch");
  }
  print("10 finally");

  try {
    b = divide(b, b - 2);
    print("11 try");
  } catch (A &) { // COUNTS: handler started=0
    print("11 catch");
  }
}
