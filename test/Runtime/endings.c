// However a program ends, what ran before is recorded, and nothing after.

// RUN: cp %s endings.c
// RUN: %clang -fplugin=%plugin -O2 endings.c -o plugin
// RUN: %gbt-instrument %gcc -O2 endings.c -o launcher
// RUN: bash %S/Inputs/each-ending.sh ./plugin
// RUN: bash %S/Inputs/each-ending.sh ./launcher

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int is(const char *how, const char *name) { return !strcmp(how, name); }

__attribute__((noinline)) static int overflow(volatile char *outer) {
  volatile char frame[4096];
  frame[0] = *outer;
  return frame[0] ? overflow(frame) + frame[1] : 0;
}

__attribute__((noinline)) static void end(const char *how) {
  if (is(how, "exit"))
    exit(3);
  if (is(how, "_exit"))
    _exit(4);
  if (is(how, "quick_exit"))
    quick_exit(5);
  if (is(how, "exec"))
    execlp("false", "false", (char *)0);
  if (is(how, "abort"))
    abort();
  if (is(how, "segv"))
    *(volatile int *)8 = 0;
  if (is(how, "overflow"))
    overflow(&(char){1});
  if (is(how, "term"))
    raise(SIGTERM);
  if (is(how, "kill"))
    raise(SIGKILL);
}

static void before(void) { getpid(); }
static void after(void) { getpid(); }

int main(int argc, char **argv) {
  before();
  end(argv[argc - 1]);
  after();
  return 0;
}
