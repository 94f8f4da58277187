// What a run prints and stores, on a function whose goals are all decided.
//
// RUN: %generate %s -o tests > summary 2> messages
// RUN: FileCheck %s --check-prefix SUMMARY --input-file summary
// RUN: not grep warning messages
// RUN: FileCheck %s --check-prefix JSON --input-file tests/suite.json
// RUN: FileCheck %s --check-prefix TESTS --input-file tests/suite_test.c
// RUN: %suite tests --quick
//
// Without any one of the tests, a goal is missed.
// RUN: %clang -fplugin=%plugin tests/suite_test.c -o program
// RUN: %python %S/Inputs/is-minimal.py %gbt %s function decision mcdc

int clamp(int x, int low, int high) {
  // TESTS-DAG: /* suite.c:[[@LINE+2]]: `x < low` is true. */
  // TESTS-DAG: static void test_clamp_when_x_lt_low(void)
  if (x < low)
    return low;
  // TESTS-DAG: static void test_clamp_when_x_gt_high(void)
  // TESTS-DAG: static void test_clamp_unless_x_gt_high(void)
  return x > high ? high : x;
}

int never(unsigned x) {
  // SUMMARY: suite.c:[[@LINE+1]]:3: infeasible: `x % 4 == 1 && x % 2 == 0` is true
  if (x % 4 == 1 && x % 2 == 0)
    return 1;
  return 0;
}

// A function without goals gets a test all the same.
// TESTS-DAG: CHECK_INT(zero(), 0);
int zero(void) { return 0; }

// Each of clamp's decisions has two outcomes and a pair. Those of never are two
// outcomes each of the `if` and of its left side, and two pairs. As the whole is
// never true, neither term has a pair.
// SUMMARY: tests/suite_test.c: 6 tests
// SUMMARY-NEXT: 12 goals: 9 covered, 3 infeasible, 0 unknown; 0 findings
// SUMMARY-NOT: {{.}}

// JSON:      "version": 1,
// JSON-NEXT: "goals": {
// JSON-NEXT:   "covered": 9,
// JSON-NEXT:   "infeasible": 3,
// JSON-NEXT:   "unknown": 0
// JSON-NEXT: },
// JSON-NEXT: "repeatable": true,
// JSON:      "function": "clamp",
// JSON-NEXT: "metric": "decision",
// JSON-NEXT: "event": "true",
// JSON-NEXT: "text": "x < low",
// JSON-NEXT: "verdict": "covered",
// JSON-NEXT: "tests": [
// JSON-NEXT:   "clamp_when_x_lt_low"
// JSON:      "name": "clamp_when_x_lt_low",
// JSON-NEXT: "file": "suite_test.c",
// JSON-NEXT: "function": "clamp",
