// An optimised build has fewer probes. It still counts nothing that did not
// run, and its straight loops still vectorise.
//
// RUN: %clang -O2 -fplugin=%plugin -Rpass=loop-vectorize %s -o few 2>&1 \
// RUN:   | FileCheck %s --check-prefix=VECTOR
// RUN: %clang -O2 -fplugin=%plugin -fplugin-arg-gbt-probes=all %s -o all
// RUN: %clang -O0 -fplugin=%plugin %s -o exact
// RUN: for build in few all exact; do GBT_DIR=$build.data not --crash ./$build; \
// RUN:   %gbt report $build.data --root %S --format lcov > $build.info; \
// RUN:   FileCheck %s < $build.info; done
// RUN: FileCheck %s --check-prefix=EXACT < exact.info

int numbers[1000];
int *volatile nowhere;

__attribute__((noinline)) void scale(int *to, int count) {
  // VECTOR: few-probes.c:[[@LINE+1]]:3: remark: vectorized loop
  for (int i = 0; i < count; i++)
    to[i] *= 3; // CHECK: DA:[[@LINE]],1000
}

int main(int count, char **words) {
  scale(numbers, 1000 * count); // CHECK: DA:[[@LINE]],1
  *(volatile int *)nowhere = 1; // EXACT: DA:[[@LINE]],1
  numbers[0] = 2;               // CHECK: DA:[[@LINE]],0
  return !words;                // CHECK: DA:[[@LINE]],0
}
