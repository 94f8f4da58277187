// gbt test begins and ends tests in a program that keeps running.

// RUN: cp %s a.c && cp %S/Inputs/library.c . && %clang -fplugin=%plugin a.c library.c
// RUN: %exits 2 %gbt test begin early 2>&1 | grep 'no instrumented program is running'
// RUN: mkfifo in out && (./a.out < in > out &) && exec 3> in 4< out
// RUN: ask() { echo $1 >&3 && read -r <&4; }
// RUN: ask 0 && %gbt test begin 'log in' && ask 1 && %gbt test end && ask 0
// RUN: %gbt test begin other gbt-data && ask 2 && %gbt test end --failed
// RUN: %gbt test begin last && ask 1 && ask 1
// RUN: test "$(%outcomes)" = '=unknown|last=unfinished|log in=passed|other=failed'
// RUN: %calls first=1 second=0 between=0 -- --test 'log in'
// RUN: %calls first=2 second=0 -- --test last
// RUN: %calls first=0 between=2 -- --test ''

// A reset forgets the tests that have ended, and the running one goes on.
// RUN: %gbt reset && ask 2 && %gbt test end
// RUN: test "$(%outcomes)" = '=unknown|last=passed' && %calls first=0 second=1 -- --test last
// RUN: %exits 2 %gbt test begin 2>&1 | grep 'needs a name'

#include <stdio.h>

int first(void), second(void), between(void);

int main(void) {
  int request;
  while (scanf("%d", &request) == 1) {
    printf("%d\n", request == 1 ? first() : request == 2 ? second() : between());
    fflush(stdout);
  }
}
