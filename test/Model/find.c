int find(const int *v, int n, int k) {
  for (int i = 0; i < n; i++) {
    if (v[i] < 0) continue;
    if (v[i] == k || k == 0)
      return i;
  }
  return -1;
}

// The example of a search, in each of the formats that need no other tool.
//
// RUN: %gbt model %s | FileCheck %s --match-full-lines
// CHECK:      // RPR, version 1
// CHECK:      // {{.*}}find.c:1:5: find
// CHECK-NEXT: P1: B1: {                                                   // line 1
// CHECK-NEXT:   S1: while (E1: expr []) B2: {                             // line 2
// CHECK-NEXT:     S2: if (E2: expr []) then B3: {                         // line 3
// CHECK-NEXT:       S3: continue S1 []                                    // line 3
// CHECK-NEXT:     } else B4: {} []
// CHECK-NEXT:     S4: if (E3: orElse(E4: expr [], E5: expr [])) then B5: { // line 4
// CHECK-NEXT:       S5: return []                                         // line 5
// CHECK-NEXT:     } else B6: {} []
// CHECK-NEXT:   } []
// CHECK-NEXT:   S6: return []                                             // line 7
// CHECK-NEXT: }
//
// RUN: %gbt model %s --format json -o find.json
// RUN: %python -m json.tool --compact find.json | FileCheck %s --check-prefix JSON
// JSON:      {"version":1,"functions":[{"name":"find","path":"{{[^"]*}}find.c","line":1,"column":5,"end-line":1,"end-column":9,"irregular":false,
// JSON-SAME: {"id":"S1","kind":"loop","role":"statement","parent":1,
// JSON-SAME: "counters":["started","normal","return","break","continue","goto","abrupt","unobserved","zero","one","many"]
// JSON-SAME: {"id":"S3","kind":"continue","role":"statement","parent":7,"target":2,
// JSON-SAME: {"id":"E5","kind":"term","role":"operand","parent":11,"path":"{{[^"]*}}","line":4,"column":22,"end-line":4,"end-column":28,"presence":"1","negated":false,"text":"k == 0",
// JSON-SAME: {"id":"S1.sCLN","item":2,"kind":"counter","meaning":"many"}
// JSON-SAME: {"id":"S3.t1","item":8,"name":"tIn","inputs":["S3.sIn"],"outputs":["S3.sE","S3.sCIn"]}
// JSON-SAME: "omissions":[]}
