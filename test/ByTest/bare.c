// On a bare target, each test's name travels with its counts.

// RUN: cp %s a.c && cp %S/Inputs/library.c .
// RUN: %gbt-instrument --runtime=bare %gcc -Wall -Wextra -Werror -I%build/include a.c library.c
// RUN: ./a.out > log && not grep -E '.{121}' log && %gbt import log --elf a.out
// RUN: %outcomes | grep -E '^=unknown\|a name, .* é=failed\|one=passed$'
// RUN: %calls first=2 second=0 between=0 -- --test one
// RUN: %calls first=1 second=1 -- --test 'a name, which is * é'
// RUN: %calls first=3 second=1 between=2 main=1

// If a part of a name is lost, no test gets those counts.
// RUN: %gbt reset && grep -v '^@gbt2:0:4:' log > cut
// RUN: %exits 2 %gbt import cut --elf a.out --test board
// RUN: test "$(%outcomes)" = 'board=unknown|board/one=passed'

#include <gbt/runtime.h>
#include <stdio.h>

int first(void), second(void), between(void);
static void put(char byte) { putchar(byte); }

int main(void) {
  gbt_set_output(put);
  between();
  gbt_test_begin("one");
  first();
  gbt_dump(put);
  first();
  gbt_test_end(GBT_PASSED);
  gbt_test_begin("a name, which is longer than what fits into one record of the "
                 "log \xc3\xa9");
  first(), second();
  gbt_test_end(GBT_FAILED);
  between();
  gbt_dump(put);
}
