// What a constant rules out leaves the totals, and is shown as constant.
//
// RUN: %clangxx -std=c++20 -fplugin=%plugin %s -o program && ./program
// RUN: %gbt check --root %S --min function=100 line=100 block=100 branch=100 \
// RUN:   decision=100 term=100 mcdc=100 loop=100
// RUN: %gbt show %s | grep -v // | FileCheck %s

// CHECK:      const | consteval int square
// CHECK-NEXT: ^ constant: 'square' runs at compile time only [function]
consteval int square(int n) { return n * n; }

int main() {
  int n = square(0);
  // CHECK:      1 | if (sizeof(long) == 3)
  // CHECK-NEXT: ^ constant: 'sizeof(long) == 3' is never true [branch]
  // CHECK-NEXT: const | n++;
  if (sizeof(long) == 3)
    n++;
  // CHECK:     while (0);
  // CHECK-NOT: ^
  do {
    n *= 2;
  } while (0);
  return n;
}

// CHECK: metric covered total percent constant
// CHECK: branch 2 2 100.0% 2
