// Code from a macro belongs to the place of use.
// RUN: %measure %s %S/Inputs/colours.def.h %S/Inputs/twice.h -std=gnu17 -Wno-pedantic
// RUN: %measure %s %S/Inputs/colours.def.h %S/Inputs/twice.h -std=gnu17 -Wno-pedantic -O2

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <sys/queue.h>
#include <sys/select.h>

#define BETWEEN(x, low, high) ((x) >= (low) && (x) <= (high))
#define ALL(first, ...) ((first) && (__VA_ARGS__))
#define BOTH_WAYS(s) s s
#define CASE(n)                                                                \
  case n:                                                                      \
    return #n
#define CHECK(c)                                                               \
  if (!(c))                                                                    \
  printf("%s at %d, %d\n", #c, __LINE__, __COUNTER__)
#define GETTERS(a, b)                                                          \
  static int a(void) { return 1; }                                             \
  static int b(void) { return 2; }

GETTERS(one, two) // COUNTS: return started=1; return started=0

#define NAME first_copy
#include "Inputs/twice.h"
#define NAME second_copy
#include "Inputs/twice.h"

static int each_use(int n) {   // FUNCTION: condition 9/12
  int a = BETWEEN(n, 0, 9);    // COUNTS: term true=2 false=0; term true=1 false=1
  int b = BETWEEN(n, 20, 29);  // COUNTS: term true=1 false=1; term true=1 false=0
  return ALL(a, b);            // COUNTS: term true=1 false=1; term true=0 false=1
}

static int argument_twice(int n) { // FUNCTION: statement 3/5
  BOTH_WAYS(if (n++) return n;)    // COUNTS: then started=0; then started=1
  return 0;
}

static const char *cases(int n) {
  switch (n) {
    CASE(1); // COUNTS: case dispatched=0
    CASE(2); // COUNTS: case dispatched=1
  }
  return "";
}

static int x_macro(int n) {
#define COLOUR(value) if (n == value) n += 10;
#include "Inputs/colours.def.h"
#include "Inputs/colours.def.h"
  return n;
}

// A system header's macro is as opaque as a call, but for the user's own parts.
static int system_macros(int c) { // FUNCTION: statement 4/4, branch 0/0, mcdc 0/4
  fd_set set;
  FD_ZERO(&set);
  assert(c > 0 && isalpha(c));    // COUNTS: primitive; term true=1; term true=1
  return tolower(c) && isdigit(c); // COUNTS: term true=1; term false=1
}

struct node {
  SLIST_ENTRY(node) link;
};
SLIST_HEAD(list, node);

static int system_loop(struct list *list) {
  int length = 0;
  struct node *n;
  SLIST_FOREACH(n, list, link) // COUNTS: loop one=1
    length++;                  // COUNTS: primitive started=1
  return length;
}

int main(int argc, char **argv) {
  (void)argv;
  CHECK(argc == 7 && argc != __LINE__);
  CHECK(argc == 8);
  struct node node = {{NULL}};
  struct list list = {&node};
  printf("%d %d %d\n", each_use(5), each_use(25), argument_twice(0));
  printf("%s %d %d\n", cases(2), x_macro(1), system_macros('a'));
  printf("%d %d %d\n", system_loop(&list), first_copy(1), second_copy(0));
  return argc > 5 ? two() : one() - 1;
}
