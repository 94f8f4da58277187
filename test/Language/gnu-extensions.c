// RUN: %measure %s -std=gnu17 -Wno-pedantic
// RUN: %measure %s -std=gnu17 -Wno-pedantic -O2

#include <stdarg.h>
#include <stdio.h>

static int same(int x) { return x; }

static int statement_expression(int n) {
  return 1 + ({
           int doubled = 2 * n; // COUNTS: primitive started=2
           if (doubled > 4)     // COUNTS: term true=1 false=1
             doubled = 4;
           doubled; // COUNTS: primitive started=2 normal=2
         });
}

static int value_from_a_call(int n) {
  return ({
    same(n); // COUNTS: primitive started=1 unobserved=1 abrupt=0
  });
}

static int jump_out_of_an_expression(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) // COUNTS: loop many=1 return=1
    sum += ({                 // COUNTS: primitive started=3 normal=1
      if (i == 1)
        continue;
      if (i == 2)
        return sum;
      i;
    });
  return -1;
}

static int assembly(int n) {
  __asm__ volatile("" : "+r"(n)); // COUNTS: primitive started=1 normal=1
  __asm__ goto("" : : : : other);
  return n;
other:
  return 0; // COUNTS: return started=0
}

// The operand of an immediate constraint must stay a constant.
static int folded(int n) {
  __asm__ volatile("" : : "i"(sizeof(long) > 4 ? 1 : 2));
  return __builtin_constant_p(n) ? 1 : 1;
}

static void release(int *n) { printf("released %d\n", *n); }

static int cleanup(int n) {
  __attribute__((cleanup(release))) int held = n;
  return same(held); // COUNTS: return return=1
}

static int variadic(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  int sum = 0;
  while (count-- && va_arg(arguments, int)) // COUNTS: and-then true=2 false=1
    sum++;
  va_end(arguments);
  return sum;
}

struct flags {
  unsigned low : 3;
  char name[4];
};
static struct flags *flags(void) {
  static struct flags all[] = {[0 ... 1] = {5, "abc"}};
  return all;
}
static unsigned bit_field(void) { return flags()->low; }
static const char *array(void) { return flags()->name; }
static struct flags record(void) { return *flags(); }

// Without `static` or `extern`, this may not refer to anything static.
inline int external(int n) { return n > 0 && n < 9; }
extern int external(int n);

int main(void) {
  printf("%d %d\n", statement_expression(1), statement_expression(3));
  printf("%d %d\n", value_from_a_call(1), jump_out_of_an_expression(5));
  printf("%d %d %d\n", assembly(1), folded(1), cleanup(1));
  printf("%d %d\n", variadic(2, 1, 1), external(1));
  printf("%u %s %u\n", bit_field(), array(), record().low);
}
