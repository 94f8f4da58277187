// The obligations of any metric can be goals.
//
// DEFINE: %{all} = function,line,statement,block,branch,decision,condition
// RUN: %generate %s -o all --cover %{all},term,mcdc,loop,empty-else,conditional \
// RUN:   | %all-covered
// RUN: %suite all --checks goals
//
// A loop is skipped, runs once, or runs more often.
// RUN: %generate %s -o loops --cover loop | FileCheck %s
// CHECK: 3 goals: 3 covered
// RUN: FileCheck %s --check-prefix LOOPS --input-file loops/metrics_test.c
// LOOPS-DAG: void test_count_skips_loop(
// LOOPS-DAG: void test_count_loops_once(
// LOOPS-DAG: void test_count_loops_repeatedly(
//
// Goals lie in the entry points and in what they call.
// RUN: %generate %s -o named --cover function --function count | \
// RUN:   FileCheck %s --check-prefix NAMED
// NAMED: 2 goals: 2 covered
//
// RUN: %exits 2 %generate %s -o none --cover variant 2>&1 | grep 'other builds'
// RUN: %exits 2 %generate %s -o none --cover mcd 2>&1 | grep "did you mean 'mcdc'"

static int is_wanted(int value, int low, int high) {
  return (value >= low && value <= high) || value == -1;
}

int count(const int *values, unsigned length, int low, int high) {
  int found = 0;
  for (unsigned i = 0; i < length; ++i)
    if (is_wanted(values[i], low, high))
      ++found;
  return found;
}

int sign(int x) { return x < 0 ? -1 : x != 0; }
