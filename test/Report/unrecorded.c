// A decision whose vectors outgrow their table keeps its MC/DC obligations, and
// every report says why they are uncovered.
//
// RUN: %clang -fplugin=%plugin -fplugin-arg-gbt-max-vectors=2 %s -o program
// RUN: ./program
// RUN: %gbt report --root %S | FileCheck %s --check-prefixes=TOTALS,CHECK
// RUN: %gbt report --root %S --format lcov 2>&1 > /dev/null | FileCheck %s
// RUN: %exits 1 %gbt check --root %S --min mcdc=1 2>&1 | FileCheck %s
// RUN: %gbt report --root %S --format json | FileCheck %s --check-prefix=JSON
// RUN: %gbt show %s | FileCheck %s --check-prefix=SHOW

// TOTALS: term 8 8
// TOTALS: mcdc 0 4
// CHECK: unrecorded.c:[[#@LINE+3]]:44: {{.*}}MC/DC is not measured{{.*}}max-vectors
// JSON: "kind":"no-vectors","path":"unrecorded.c","line":[[#@LINE+2]],"column":44
// SHOW: {{^ +}}: {{ *}}^ MC/DC is not measured
int f(int a, int b, int c, int d) { return (a || b) && (c || d); }

int main(void) {
  f(1, 0, 1, 0);
  f(0, 1, 0, 1);
  f(0, 0, 0, 0);
  f(1, 0, 0, 0);
}
