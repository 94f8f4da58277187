// A program tells its tests apart, across its libraries, children and crashes.

// RUN: cp %s a.c && cp %S/Inputs/library.c .
// RUN: %clang -fplugin=%plugin -fplugin-arg-gbt-mode=hit -shared -fPIC library.c -o libhit.so
// RUN: %gbt-instrument %gcc -shared -fPIC library.c -o libcount.so
// DEFINE: %{flags} = -std=gnu89 -Wall -Wextra -Werror -I%build/include a.c -L. -Wl,-rpath,$PWD
// RUN: %clang -fplugin=%plugin -O2 %{flags} -lcount && ./a.out
// RUN: test "$(%outcomes)" = '=unknown|=a/b, "c" é=failed|child=skipped|one=passed|open=unknown'
// RUN: %calls first=2 second=0 between=0 -- --test one
// RUN: %calls first=1 second=1 -- --test '=a/b, "c" é'
// RUN: %calls third=1 main=1 first=0 -- --test child
// RUN: %calls between=2 main=1 first=0 -- --test ''
// RUN: %calls first=3 second=1 third=1 between=2 main=2
// RUN: %calls first=2 second=0 -- --exclude-failed
// RUN: %calls first=1 third=0 -- --exclude-test one --exclude-test 'ch*'
// RUN: %gbt check --conservation

// Runs add up, also side by side, and a session file keeps it all.
// RUN: (for run in 1 2 3 4; do ./a.out & done; wait) && %gbt merge -o all.gbt
// RUN: %calls first=10 second=0 between=0 -- all.gbt --test one
// RUN: test "$(%outcomes all.gbt)" = "$(%outcomes)"

// A test that crashes keeps its counts, and the next run does not add to them.
// RUN: %gbt reset && not --crash ./a.out crash && ./a.out
// RUN: %calls third=1 between=0 main=0 -- --test crash
// RUN: %outcomes | grep '|crash=unfinished|'
// RUN: %calls third=1 -- --exclude-failed

// The tests of a named run are within it. The caller needs no probes itself.
// RUN: %gbt reset && %gcc %{flags} -lhit -o plain && %gbt run --test unit ./plain
// RUN: %outcomes | grep '^unit=passed|.*|unit/one=passed|'
// RUN: %calls first=1 second=0 between=0 -- --test one
// RUN: %calls first=2 second=1 between=1 -- --test unit

// Without gbt, the calls leave nothing behind.
// RUN: rm -r gbt-data && %gcc -fsanitize=address,undefined %{flags} library.c -o plain
// RUN: ./plain && not ls gbt-data

// Damage to one record of the log costs no other.
// RUN: ./a.out && printf '\xff\xff' | dd of=gbt-data/tests.gbttests bs=1 seek=20 conv=notrunc
// RUN: %gbt report --format lcov --test one 2>&1 | FileCheck %s
// CHECK: tests.gbttests: warning: {{.*}}test log
// CHECK: FNDA:2,first
// RUN: %exits 1 %gbt check --min function=0

#include <errno.h>
#include <gbt/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int first(void), second(void), third(void), between(void);

int main(int argc, char **argv) {
  char command[4096];
  if (argc > 1 && strcmp(argv[1], "child") == 0)
    return third() - 3;
  if (argc > 1) {
    gbt_test_begin("crash");
    third();
    abort();
  }
  between();
  errno = EDOM;
  gbt_test_begin("one");
  first(), first();
  gbt_test_end(GBT_PASSED);
  if (errno != EDOM)
    return 1;
  between();
  gbt_test_begin("open");
  gbt_test_begin("=a/b, \"c\" \xc3\xa9");
  first(), second();
  gbt_test_end(GBT_FAILED);
  gbt_test_begin("child");
  sprintf(command, "%s child", argv[0]);
  if (system(command) != 0)
    return 1;
  gbt_test_end(GBT_SKIPPED);
  return 0;
}
