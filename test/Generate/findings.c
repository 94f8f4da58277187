// Each kind of fault is a finding with a reproducer, and no passing test.
//
// RUN: %generate %s -o tests --cover function > summary
// RUN: FileCheck %s --input-file summary
// RUN: grep '; 10 findings$' summary
// RUN: %suite tests --quick
// RUN: %exits 1 %generate %s -o gate --function ratio --fail-on-findings
// RUN: %generate %s -o gate --function is_empty --fail-on-findings
// RUN: not ls gate/findings/*.c

#include <assert.h>
#include <stdlib.h>

int half(int n) {
  // CHECK-DAG: findings.c:[[@LINE+1]]:{{.*}} failed assertion in 'half'
  assert(n != 4711);
  return n / 2;
}

int days_in(unsigned month) {
  static const int days[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  // CHECK-DAG: findings.c:[[@LINE+1]]:{{.*}} out-of-bounds access in 'days_in'
  return month <= 12 ? days[month] : 0;
}

int *boxed(int value) {
  int *box = malloc(sizeof *box);
  // CHECK-DAG: findings.c:[[@LINE+1]]:{{.*}} use of a null pointer in 'boxed'
  *box = value;
  return box;
}

int late(int n) {
  int *cell = calloc(1, sizeof *cell);
  if (!cell)
    return 0;
  if (n == 7 || n == 8)
    free(cell);
  // CHECK-DAG: findings.c:[[@LINE+1]]:{{.*}} use after free in 'late'
  int result = n == 8 ? 0 : *cell;
  // CHECK-DAG: findings.c:[[@LINE+1]]:{{.*}} invalid free in 'late'
  free(cell);
  return result;
}

// CHECK-DAG: findings.c:[[@LINE+1]]:{{.*}} division by zero in 'ratio'
unsigned ratio(unsigned a, unsigned b) { return a / (b - 300); }

// CHECK-DAG: findings.c:[[@LINE+1]]:{{.*}} signed overflow in 'next'
int next(int n) { return n + 1; }

// CHECK-DAG: findings.c:[[@LINE+1]]:{{.*}} invalid shift in 'bit'
unsigned bit(unsigned n) { return n <= 32 ? 1u << n : 0; }

int pick(unsigned n) {
  int values[4];
  values[0] = values[1] = values[3] = 1;
  // CHECK-DAG: findings.c:[[@LINE+1]]:{{.*}} uninitialised read in 'pick'
  return values[n % 4] ? 2 : 3;
}

void give_in(int code) {
  if (code == 99)
    // CHECK-DAG: findings.c:[[@LINE+1]]:{{.*}} abort in 'give_in'
    abort();
}

// None of these has a fault of its own: a helper gets what its callers give it,
// and a buffer is as long as its length says.
static int first(const char *text) { return text[0]; }
int is_empty(const char *text) { return !text || !first(text); }
int last(const unsigned char *bytes, size_t size) {
  return bytes && size ? bytes[size - 1] : 0;
}
