// The fourth plausibility rule: some program and suite meet every metric.
//
// RUN: %measure %s --run 'one=1' --run 'zero=0' --run 'many=3' --run 'odd=5 x'
//
// TOTALS: function 2/2, line 8/8, statement 8/8, block 7/7, branch 5/5
// TOTALS: decision 9/9, condition 8/8, term 8/8, mcdc 4/4, loop 3/3
// TOTALS: catch 1/1, empty-else 1/1, conditional 2/2

#include <cstdlib>

static void require(bool IsChecked, int N) {
  // MC/DC breaks the fifth rule. Each of these two tests is needed for their
  // coverage, yet alone it covers no more than the empty suite.
  // FUNCTION[--test many --test odd]: mcdc 1/2
  // FUNCTION[--test many]: mcdc 0/2
  // FUNCTION[--test odd]: mcdc 0/2
  if (N > 2 && IsChecked)
    throw N;
}

int main(int Argc, char **Argv) {
  int N = std::atoi(Argv[1]);
  try {
    require(Argc > 2, N);
  } catch (int) {
    return 0;
  }
  while (N > 0)
    N -= N % 2 ? 1 : 2;
}
