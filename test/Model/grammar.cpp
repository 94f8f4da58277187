// Each production of RPR text.
//
// RUN: %gbt model %s -- -std=c++17 | sed 's| *// line.*||' \
// RUN:   | FileCheck %s --match-full-lines

bool g(bool);

void expressions(bool a, bool b) {
  g(!(a && !b) || g(a & b));
  g(a ? b || a : b);
}
// CHECK:      P1: B1: {
// CHECK-NEXT:   S1: stmt [E1: orElse(E2: not andThen(E3: expr [], E4: not expr []), E5: expr [E6: and(E7: expr [], E8: expr []);]);]
// CHECK-NEXT:   S2: stmt [E9: E10: expr [] ? [E11: orElse(E12: expr [], E13: expr []);] : [];]
// CHECK-NEXT: }

void statements(int n) {
  do {
    switch (n) {
    case 1:
    case 2:
      continue;
    case 3:
      break;
    }
  } while (0);
  try {
    throw n;
  } catch (...) {
  }
}
// CHECK:      P2: B2: {
// CHECK-NEXT:   S3: do B3: {
// CHECK-NEXT:     S4: switch
// CHECK-NEXT:     case B4: {
// CHECK-NEXT:       S5: continue S3 []
// CHECK-NEXT:     }
// CHECK-NEXT:     case B5: {
// CHECK-NEXT:       S6: break S4 []
// CHECK-NEXT:     }
// CHECK-NEXT:     default B6: {} []
// CHECK-NEXT:   } while (E14: false []) []
// CHECK-NEXT:   S7: try B7: {
// CHECK-NEXT:     S8: throw []
// CHECK-NEXT:   } catch B8: {} []
// CHECK-NEXT: }

void jumps() {
again:
  goto again;
}
// CHECK:      // {{.*}}: jumps (irregular)
// CHECK-NEXT: P3: B9: {
// CHECK-NEXT:   S9: goto []
