// What cannot take a probe is left as it is, and the report says why.
// REQUIRES: target-x86_64
// RUN: %measure %s -std=c++17 -Wno-pedantic
// RUN: %gbt report plugin --root %S | FileCheck %s

#include <cstdio>
#include <cstdlib>

// CHECK: [[@LINE+1]]:{{.*}} not measured: a naked function
__attribute__((naked)) static int naked() { __asm__("mov $7, %eax; ret"); }

// CHECK: [[@LINE+1]]:{{.*}} not measured: its target attribute
__attribute__((target("general-regs-only"))) static int narrow(int n) { return n ? 1 : 2; }

// CHECK: [[@LINE+1]]:{{.*}} not measured: a decision in a global's initialiser
static int global = std::rand() >= 0 ? 1 : 2;

struct Defaults {
  // CHECK: [[@LINE+1]]:{{.*}} not measured: a decision in a default member initialiser
  bool member = global && global < 5;
  // CHECK: [[@LINE+1]]:{{.*}} not measured: a decision in a default argument
  int get(int n = global ? 1 : 2) const { return n + member; }
};

typedef int Lanes __attribute__((vector_size(16)));

static int lanes(Lanes a, Lanes b) { // FUNCTION: statement 2/2, condition 0/0
  // CHECK: [[@LINE+1]]:{{.*}} not measured: a probe on this condition
  Lanes larger = a > b ? a : b;
  return (larger && !a)[0];
}

int main() {
  std::printf("%d %d %d %d\n", naked(), narrow(1), Defaults().get(),
              lanes(Lanes{1, 2, 3, 4}, Lanes{4, 3, 2, 1}));
}
