// A test that dies in a forked process stays unfinished, whoever comes next.

// RUN: cp %s a.c && %clang -fplugin=%plugin -I%build/include a.c && ./a.out
// RUN: test "$(%outcomes)" = '=unknown|crash=unfinished|fine=passed|group=unknown|judged=failed|within=unfinished'
// RUN: %calls crash=2 -- --exclude-test judged
// RUN: %calls crash=0 -- --exclude-failed

// The switch's raw system calls are no uninitialised reads.
// RUN: %clang -fsanitize=memory -fplugin=%plugin -I%build/include a.c
// RUN: %gbt reset && ./a.out && %outcomes | grep '|fine=passed|'

#include <gbt/runtime.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void crash(void) { raise(SIGKILL); }
static void fine(void) {}

static void run(const char *name, void (*test)(void)) {
  if (!fork()) {
    gbt_test_begin(name);
    test();
    gbt_test_end(GBT_PASSED);
    _exit(0);
  }
  wait(0);
}

int main(void) {
  run("crash", crash);
  run("fine", fine);
  // A parent without a test of its own may give the verdict.
  run("judged", crash);
  gbt_test_end(GBT_FAILED);
  gbt_test_begin("group");
  run("within", crash);
  gbt_test_end(GBT_PASSED);
}
