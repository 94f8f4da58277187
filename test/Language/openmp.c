// REQUIRES: libomp
// RUN: %measure %s -std=c11 -fopenmp --option mode=atomic
// RUN: %gbt report plugin --root %S 2>&1 | FileCheck %s

#include <stdio.h>

int main(void) {
  int sum = 0, first = 0, second = 0;
#pragma omp parallel for default(none) reduction(+ : sum) collapse(2) num_threads(3)
  // CHECK: openmp.c:[[@LINE+1]]:{{.*}}header of an OpenMP loop
  for (int i = 0; i < 10; i++)
    for (int j = 0; j < 10; j++) {
      if ((i < 2 || j < 5) && i != 9) // COUNTS: and-then true=55 false=45
        continue;                     // COUNTS: goto started=55
      for (int k = 0; k < j % 3; k++) // COUNTS: loop zero=18 one=10 many=17
        sum++;
    }

#pragma omp parallel num_threads(3)
  {
#pragma omp atomic
    sum++; // COUNTS: primitive started=3 normal=3
#pragma omp barrier
#pragma omp single
    first++; // COUNTS: primitive started=3; primitive started=1
#pragma omp sections
    {
      first++; // COUNTS: primitive started=1
#pragma omp section
      second++; // COUNTS: primitive started=1
    }
  }

#pragma omp parallel num_threads(2)
#pragma omp for
  for (int i = 0; i < 4; i++)
#pragma omp critical
    second += i; // COUNTS: primitive started=4; primitive started=4
  printf("%d %d %d\n", sum, first, second);
}
