// A parent and its children are all counted, and what ran before the fork is
// counted once. Their other data stays their own.

// RUN: cp %s fork.c
// RUN: %clang -fplugin=%plugin -fplugin-arg-gbt-mode=atomic fork.c && ./a.out
// RUN: %calls before=1 child=4 both=500000 parent=1

// RUN: rm -r gbt-data a.out
// RUN: %gbt-instrument %gcc -O2 fork.c && ./a.out
// RUN: %calls before=1 parent=1 never=0

#include <sys/wait.h>
#include <unistd.h>

static volatile int initialised = 1, zero;

static void before(void) {}
static void child(void) { initialised = zero = 2; }
static void both(void) {}
static void parent(void) {}
static void never(void) {}

int main(void) {
  int is_child = 0;
  before();
  for (int i = 0; i < 4 && !is_child; ++i)
    is_child = fork() == 0;
  for (int i = 0; i < 100000; ++i)
    both();
  if (is_child) {
    child();
    _exit(0);
  }
  while (wait(0) > 0) {
  }
  parent();
  if (zero)
    never();
  return initialised - 1;
}
