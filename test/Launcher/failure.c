// What Clang cannot parse is compiled plain, and the gate knows.
// RUN: echo 'int other(void) { return 0; }' > other.c
// RUN: %gbt-instrument %gcc %s other.c -o p 2>&1 | FileCheck %s
// RUN: ./p
// RUN: %gbt report --root / --format json | FileCheck %s --check-prefix=REPORT
// RUN: not %gbt check --root / --min statement=0
// REPORT: "kind":"uninstrumented"

// CHECK: gbt: warning: {{.*}}failure.c is compiled without coverage
// CHECK-SAME: Clang cannot parse {{.*}}failure.c:[[#@LINE+2]]:
int main(void) {
  int nested(void) { return 0; }
  return nested();
}
