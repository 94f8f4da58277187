// A constexpr function stays one, and counts only what happens at run time.
// RUN: %measure %s -std=c++14
// RUN: %measure %s -std=c++17
// RUN: %measure %s -std=c++20

#include <array>
#include <cstdio>

constexpr int both_times(int n) { // FUNCTION: statement 7/8
  int sum = 0;
  for (int i = 0; i < n; i++) // COUNTS: loop started=1 one=1 many=0
    switch (i) {
    case 0:
      if ((n > 0 || i) && n < 9)
        sum++;
      break;
    default:
      sum += 2;
    }
  return sum;
}
static_assert(both_times(3) == 5, "");

constexpr int size(int n) { // FUNCTION: function 0/0, statement 0/0
  return n + 1;
}
static std::array<int, size(2)> table;

struct Point {
  int x;
  constexpr Point(int x) : x(x > 0 ? x : 0) {} // FUNCTION: function 0/0
};
constexpr Point origin(0);

// Nothing calls these, but something could.
constexpr int unused() { return 1; }    // FUNCTION: function 0/1
constexpr int by_address() { return 1; } // FUNCTION: function 0/1
constexpr int (*callbacks[])() = {by_address};
constexpr int behind_a_branch() { return 1; } // FUNCTION: function 0/1

// Clang would run both calls, and choose between their results.
constexpr int sign(int n) {
  return n < 0 ? -1 : 1; // COUNTS: term true=0 false=1
}

struct Pair {
  int a, b;
};
constexpr Pair braced(int n) {
  return {size(0) * 0 + n, 1}; // COUNTS: return started=0
}

int main(int argc, char **) {
  if (argc > 5)
    return callbacks[0]() + behind_a_branch();
  constexpr Pair p = braced(1);
  std::printf("%d %d %d\n", both_times(argc), table[0] + origin.x + p.a,
              argc > 0 ? sign(1) : sign(-1));
}
