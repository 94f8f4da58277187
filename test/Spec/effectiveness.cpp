// Which operands are effective, for each operator and each pair of values. The
// name of a test is the values of X and Y.
//
// DEFINE: %{run} = %measure %s --run FF=FF --run FT=FT --run TF=TF --run TT=TT
// RUN: %{run}
// RUN: %{run} --option mode=hit

#include <stdio.h>

static bool both(bool X, bool Y) {
  // FUNCTION[--test FF]: term 0/4
  // FUNCTION[--test FT]: term 1/4
  // FUNCTION[--test TF]: term 1/4
  // FUNCTION[--test TT]: term 2/4
  return X & Y;
  // COUNTS[--test FT]: term effective-false=1; term
  // COUNTS[--test TF]: term; term effective-false=1
  // COUNTS[--test TT]: term effective-true=1; term effective-true=1
}

static bool andThen(bool X, bool Y) {
  // FUNCTION[--test FF]: term 1/4
  // FUNCTION[--test FT]: term 1/4
  // FUNCTION[--test TF]: term 1/4
  // FUNCTION[--test TT]: term 2/4
  return X && Y;
  // COUNTS[--test FF]: term effective-false=1; term
  // COUNTS[--test FT]: term effective-false=1; term
  // COUNTS[--test TF]: term; term effective-false=1
  // COUNTS[--test TT]: term effective-true=1; term effective-true=1
}

static bool either(bool X, bool Y) {
  // FUNCTION[--test FF]: term 2/4
  // FUNCTION[--test FT]: term 1/4
  // FUNCTION[--test TF]: term 1/4
  // FUNCTION[--test TT]: term 0/4
  return X | Y;
  // COUNTS[--test FF]: term effective-false=1; term effective-false=1
  // COUNTS[--test FT]: term; term effective-true=1
  // COUNTS[--test TF]: term effective-true=1; term
}

static bool orElse(bool X, bool Y) {
  // FUNCTION[--test FF]: term 2/4
  // FUNCTION[--test FT]: term 1/4
  // FUNCTION[--test TF]: term 1/4
  // FUNCTION[--test TT]: term 1/4
  return X || Y;
  // COUNTS[--test FF]: term effective-false=1; term effective-false=1
  // COUNTS[--test FT]: term; term effective-true=1
  // COUNTS[--test TF]: term effective-true=1; term
  // COUNTS[--test TT]: term effective-true=1; term
}

int main(int, char **Argv) {
  bool X = Argv[1][0] == 'T', Y = Argv[1][1] == 'T';
  printf("%d%d%d%d\n", both(X, Y), andThen(X, Y), either(X, Y), orElse(X, Y));
}
