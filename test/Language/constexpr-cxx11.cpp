// In C++11 the body of a constexpr function must stay a single expression.
// RUN: %measure %s -std=c++11
// RUN: %gbt report plugin --root %S 2>&1 | FileCheck %s

#include <cstdio>

constexpr int factorial(int n) { // FUNCTION: statement 1/1, conditional 2/2
  return n > 1 ? n * factorial(n - 1) : 1; // COUNTS: return return=3
}
static_assert(factorial(4) == 24, "");

constexpr bool chain(int n) { return n > 0 && n < 9; } // FUNCTION: mcdc 1/2

constexpr int sign(int n) { return n < 0 ? -1 : 1; } // COUNTS: term true=0 false=1
constexpr int choose(bool b) { return b ? sign(1) : sign(-1); }

// CHECK-DAG: constexpr-cxx11.cpp:[[@LINE+1]]:{{.*}}no place to keep its vector
constexpr bool tree(int n) { return (n < 0 || n > 9) && n != 20; }

// CHECK-DAG: constexpr-cxx11.cpp:[[@LINE+1]]:{{.*}}no room for a probe
constexpr const int *null() { return 0; }

struct Point {
  int x;
  // CHECK-DAG: constexpr-cxx11.cpp:[[@LINE+1]]:{{.*}}no room for a probe
  constexpr Point(int x) : x(x) {}
};

int main(int argc, char **) {
  std::printf("%d %d %d %d\n", factorial(argc + 2), chain(argc), chain(-argc),
              tree(argc));
  return Point(argc).x - choose(argc) + (null() != nullptr);
}
