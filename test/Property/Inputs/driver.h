// Runs the functions that utils/oracle generates: `a.out SEED CALLS` calls each
// up to CALLS times. utils/oracle/interpreter.py makes the same choices.

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef int (*Function)(void);
extern const Function functions[];

static uint32_t state;
static int sink;

static unsigned draw(unsigned bound) {
  state = state * 1103515245u + 12345u;
  return (state >> 16) % bound;
}

#ifdef __cplusplus
struct A {};
struct B {};

static void fail(unsigned fate) { fate == 0 ? throw A() : throw B(); }

static void call(Function function) {
  try {
    sink = function();
  } catch (...) {
  }
}
#else
static jmp_buf caller;

static void fail(unsigned fate) { longjmp(caller, (int)fate + 1); }

static void call(Function function) {
  if (setjmp(caller) == 0)
    sink = function();
}
#endif

static unsigned pick(unsigned bound) {
  unsigned fate = draw(40);
  if (fate < 2)
    fail(fate);
  return draw(bound);
}

static int flip(void) { return pick(2) == 1; }

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  state = (uint32_t)atoi(argv[1]);
  for (const Function *function = functions; *function; ++function)
    for (unsigned calls = draw((unsigned)atoi(argv[2]) + 1); calls; --calls) {
      call(*function);
      printf("%d %lu\n", sink, (unsigned long)state);
    }
  return 0;
}
