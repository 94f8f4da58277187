// Where the order of evaluation can show, nothing is proved, and a test must
// pass with gcc too. Stepping an iterator changes that variable alone.
//
// REQUIRES: jq, target-x86_64
// RUN: for workers in 1 2; do %gbt generate %s -o $workers -j $workers --time 10 \
// RUN:   --emit c --cover decision --function reads --function steps --function counts \
// RUN:   --function captures \
// RUN:   || exit; done
// RUN: for workers in 1 2; do \
// RUN:   jq -r '.verdicts[] | "\(.line) \(.verdict) \(.reason)"' $workers/suite.json \
// RUN:   | FileCheck %s || exit; done

#include <vector>

static int mixed(const std::vector<int> &numbers) {
  int all = 0;
  for (int each : numbers)
    all ^= each;
  return all;
}

bool reads(const std::vector<int> &numbers, const int &limit, int n) {
  if (n > 5 && n < 3) // CHECK-DAG: [[@LINE]] infeasible
    return false;
  return mixed(numbers) < limit;
}

bool steps(int n) {
  if (n > 5 && n < 3) // CHECK-DAG: [[@LINE]] unknown {{.*}}order of evaluation
    return false;
  const std::vector<int> numbers(3);
  auto at = numbers.begin();
  return *++at < *++at;
}

static int counter;
static int next() { return ++counter; }
static int digits(int high, int low) { return 10 * high + low; }

int captures(int start) {
  auto count = [n = start & 1]() mutable { return ++n; };
  if (digits(count(), count()) == 21) // CHECK-DAG: [[@LINE]] unknown {{.*}}order of evaluation
    return 1;
  return 0;
}

// On x86-64, gcc evaluates arguments from the right.
int counts(int n) {
  counter = 0;
  if (n == 7) // CHECK-DAG: [[@LINE]] covered
    return digits(next(), next()); // CHECK-DAG: [[@LINE-1]] unknown
  return 0;
}
