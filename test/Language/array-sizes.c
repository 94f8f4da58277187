// The size of a variable-length array is code like any other.
// RUN: %measure %s -std=gnu17 -Wno-pedantic
// RUN: %gbt report plugin --root %S | FileCheck %s

// CHECK: [[@LINE+1]]:{{.*}} not measured: a decision in a parameter's type
static int sizes(int n, int m, int given[n && m ? 1 : 2]) {
  typedef int Row[n && m ? 1 : 2];      // COUNTS: primitive started=1; and-then true=1
  int grid[2][n || m ? 3 : 4];          // COUNTS: or-else true=1
  int(*row)[n > 1 || m ? 3 : 4] = grid; // COUNTS: or-else true=1
  int size = sizeof(int[n && m ? 5 : 6]); // COUNTS: and-then true=1
  return size + sizeof(Row) + sizeof *row + (given != 0);
}

int main(void) {
  // CHECK: [[@LINE+1]]:{{.*}} not measured: a probe on this condition
  int *lasting = (int *){&(int){1}} ?: 0;
  return sizes(*lasting, 1, lasting) != 9 * sizeof(int) + 1;
}
