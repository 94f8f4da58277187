// An optimised build counts paths. Whatever the optimiser does, the report is
// that of an unoptimised build, which has a counter for each probe.
//
// RUN: %clang -O0 -fplugin=%plugin -fplugin-arg-gbt-probes=all %s -o exact
// RUN: GBT_DIR=exact.data ./exact
// RUN: %gbt report exact.data --root %S --format lcov > exact.info
// RUN: FileCheck %s < exact.info
// RUN: for flags in -O1 -O2 -O3 -Oz '-O2 -fno-inline' '-O2 -g -fPIC' \
// RUN:     '-O2 -fno-integrated-as' '-O2 -xc++ -std=c++20' \
// RUN:     '-O2 -fsanitize=address,undefined' '-O2 -fplugin-arg-gbt-mode=atomic'; do \
// RUN:   rm -rf gbt-data && %clang $flags -fplugin=%plugin %s -o few && ./few && \
// RUN:   %gbt report gbt-data --root %S --format lcov | diff exact.info - || exit; done
//
// Two builds of one file that differ in their paths keep their counters apart.
// RUN: for level in 1 3; do %clang -O$level -fplugin=%plugin -c %s -o $level.o && \
// RUN:   llvm-objcopy --redefine-sym main=main$level -L grade $level.o || exit; done
// RUN: echo 'int main1(), main3(); int main() { return main1() + main3(); }' > both.c
// RUN: %clang both.c 1.o 3.o -o both && GBT_DIR=both.data ./both
// RUN: GBT_DIR=exact.data ./exact
// RUN: %gbt report exact.data --root %S --format lcov > twice.info
// RUN: %gbt report both.data --root %S --format lcov | diff twice.info -
//
// The linker keeps one copy of the runtime.
// RUN: llvm-readelf --section-groups 1.o | grep 'COMDAT.*__gbt1_start'
//
// RUN: %clang -O2 -fplugin=%plugin -fplugin-arg-gbt-mode=atomic -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=IR

#include <setjmp.h>

static int sign(int x) {
  if (x < 0)
    return -1; // CHECK: DA:[[@LINE]],5
  return x > 0;
}

// Its branches and those of what it inlines take one increment between them.
// IR-LABEL: define {{.*}} @grade(
// IR:       atomicrmw
// IR-NOT:   atomicrmw
// IR:       {{^}}}
__attribute__((noinline)) int grade(int a, int b) {
  int result = sign(a);
  if (b & 1)
    result += 2; // CHECK: DA:[[@LINE]],6
  return result;
}

static jmp_buf back;

static void leave(int n) {
  if (n % 3 == 0)
    longjmp(back, 1);
}

static int abrupt(int n) {
  int sum = n > 2 ? 1 : 2;
  leave(n);
  return sum; // CHECK: DA:[[@LINE]],8
}

__attribute__((optnone, noinline)) static int unoptimised(int n) {
  for (int i = 0; i < n; ++i)
    if (i == 2 || (n > 7 && i == 1))
      return i; // CHECK: DA:[[@LINE]],9
  return 0;
}

// Its loop has two entries, and its jumps have addresses.
static int tangled(int n) {
  static void *const targets[] = {&&even, &&odd};
  int steps = 0;
  goto *targets[n & 1];
even:
  if (--n <= 0)
    return steps;
  ++steps;
odd:
  switch (n % 4) {
  case 1:
    ++steps;
  case 2:
    break;
  default:
    --n;
  }
  goto even;
}

int main(void) {
  static volatile int n, sum;
  for (n = 0; n < 12; n = n + 1) {
    sum = grade(n - 5, n) + unoptimised(n) + tangled(n);
    if (!setjmp(back))
      sum = abrupt(n);
  }
  return 0;
}
