// A macro call with probes inside is written out, and means what it did.
// DEFINE: %{flags} = -std=c11 -Wno-c2y-extensions
// RUN: %measure %s %{flags} --back-ends plugin,launcher,launcher-clang

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>

#define STRING_(x) #x
#define STRING(x) STRING_(x)
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define SHOW(c) do { if (c) puts(#c); } while (0)
#define SHOW_EXPANDED(c) SHOW(c)
#define WHERE(c) if (c) printf("%d %s %s\n", __LINE__, STRING(__LINE__), __FILE__)
#define NEXT(c) ((c) ? __COUNTER__ : __COUNTER__)
#define TWICE(x) x, x
#define PAIR(c, x) if (c) printf("%d %d\n", TWICE(x))
#define ALIAS SHOW
#define NOTHING

struct node { int value; LIST_ENTRY(node) link; };

static int sum(int n, ...) {
  va_list list;
  int total = 0;
#define TAKE while (n-- > 0) total += va_arg(list, int)
  va_start(list, n);
  TAKE; // COUNTS: loop started=1; body started=3
  va_end(list);
  return total;
}

static int depth = 5;
static int twice(int x) { return 2 * x; }
#define twice(x) ((x) > 0 ? twice(x) : 0)
#define depth (depth > 1 ? depth + 1 : 0)

int main(int argc, char **argv) {
  LIST_HEAD(, node) head = LIST_HEAD_INITIALIZER(head);
  struct node one = {1, {NULL, NULL}}, *n;
  bool yes = argc == 1;

  SHOW(argv != NULL   &&   errno < INT_MAX); // COUNTS: term true=1; term true=1
  SHOW_EXPANDED(yes == true && offsetof(struct node, link) > 0u * argc);
  ALIAS(yes && "a \"quoted\" \\ text"[0]);
  PAIR(yes, INT_MAX);
  PAIR(yes, JOIN(EXIT_, FAILURE) + JOIN(1, EXIT_SUCCESS));
  WHERE(yes);
  WHERE(yes &&
        argv
       );
  printf("%d\n", __LINE__);

  printf("%d\n", NEXT(yes));
  printf("%d\n", NEXT(!yes));
  printf("%d\n", __COUNTER__);

  printf("%d\n", twice(argc) + twice(twice(2 * argc)));
  printf("%d %d\n", depth, __LINE__);
  printf("%d\n", depth);

  if (yes) NOTHING puts(__BASE_FILE__) NOTHING;
  LIST_INSERT_HEAD(&head, &one, link);
  LIST_FOREACH(n, &head, link)
    if (n->value) // COUNTS: if started=1
      printf("%d\n", sum(3, 1, 2, 3));
  return 0;
}
