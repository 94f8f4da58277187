// A decision is shown whole, with its own value, where it is used.
//
// RUN: %clang -fplugin=%plugin %s -o program && ./program
// RUN: %gbt show %s --all | grep -v // | FileCheck %s

#define IN_RANGE(x) ((x) > 0 && (x) < 9)
#define ENABLED 0

// CHECK-LABEL: int negated
// CHECK:       decision !(A && B)
// CHECK-DAG:   F* - T 1
// CHECK-DAG:   T* T* F 1
int negated(int a, int b) { return !(a && b); }

// CHECK-LABEL: return IN_RANGE(n);
// CHECK:       A (n) > 0
// CHECK-NEXT:  B (n) < 9
int from_macro(int n) { return IN_RANGE(n); }

// CHECK-LABEL: int never_true
// CHECK:       constant: 'ENABLED' is never true
// CHECK:       A a {{.*}}constant
int never_true(int a) { return a && ENABLED; }

// CHECK-LABEL: int ten
// CHECK:       decision ((A && B) || (C && D) || !(E || F)) && (G || H) && !(I && J)
int ten(const int *t) {
  return ((t[0] && t[1]) || (t[2] && t[3]) || !(t[4] || t[5])) &&
         (t[6] || t[7]) && !(t[8] && t[9]);
}

int main(void) {
  int zeros[10] = {0};
  return negated(0, 0) + negated(1, 1) - from_macro(1) + never_true(1) +
         ten(zeros);
}
