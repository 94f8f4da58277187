// The engine prints what the compiled program does.
//
// RUN: %clang -w %s -o native -lm && ./native > expected.txt
// RUN: %gbt-interpret %s | diff expected.txt -

#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct wide {
  long a, b, c;
};

static struct wide turn(struct wide w) { return (struct wide){w.c, w.a, w.b}; }

static double sum(int count, ...) {
  va_list rest;
  double total = 0;
  va_start(rest, count);
  while (count-- > 0) {
    total += va_arg(rest, int);
    total += va_arg(rest, double);
  }
  va_end(rest);
  return total;
}

static int duff(int n) {
  int steps = 0;
  switch (n % 2) {
    do {
    case 0:
      steps += 3, --n;
    case 1:
      steps += 5, --n;
    } while (n > 0);
  }
  static void *const labels[] = {&&even, &&odd};
  goto *labels[steps & 1];
even:
  return steps;
odd:
  return -steps;
}

static void numbers(int n, uint64_t big, double x) {
  struct { int low : 3; unsigned high : 9; } bits = {n, n};
  __int128 square = (__int128)big * (big >> 3);
  int rows[n][2], product;
  rows[n - 1][1] = __builtin_mul_overflow(n, 1 << 30, &product);
  printf("%d %u %lx %d %d\n", bits.low, bits.high, (long)(square >> 64),
         rows[n - 1][1], product);
  printf("%d %d %d %d %d %lx\n", -n / 4, -n % 4, __builtin_popcountl(big),
         __builtin_clzl(big), __builtin_ctzl(big), __builtin_bswap64(big));
  printf("%a %a %a %a %a %ld\n", sqrt(x), floor(-x), fmod(x, 0.7), pow(x, 3),
         (double)((long double)x / 3), lround(x));
  printf("%a %u %d %d\n", (float)big, (unsigned)x, !!isnan(x / 0 * 0),
         fpclassify(x * 1e-310) == FP_SUBNORMAL);
}

static int compare(const void *a, const void *b) {
  return *(const char *)a - *(const char *)b;
}

static void text(const char *s) {
  char copy[40], *end, *heap = strdup(s);
  strcat(strncpy(copy, s, sizeof copy), "!");
  printf("%zu %zu %zu %s %s %d %d\n", strlen(copy), strspn(s, " -"),
         strcspn(s, "x"), strrchr(copy, copy[1]), strstr(copy, "!"),
         strcmp(s, copy) < 0, strncasecmp(s, " -0X", 4) == 0);
  errno = 0;
  long number = strtol(s, &end, 0);
  printf("%ld %td %d %g\n", number, end - s, errno == ERANGE, atof(s));
  heap = realloc(heap, 100);
  qsort(heap, strlen(heap), 1, compare);
  memmove(heap + 1, heap, strlen(heap) + 1);
  snprintf(copy, 12, "%5.3s|%-4x|%s", s, 255, heap);
  puts(copy);
  free(heap);
}

static void scan(const char *s) {
  char word[8] = "", letter = '-', copy[40];
  int number = 0, used = 0;
  unsigned short hex = 0;
  double real = 0;
  int count = sscanf(s, "%d, %hx%c%lg %%%3s%n", &number, &hex, &letter, &real,
                     word, &used);
  printf("%d: %d %x %c %g %s %d\n", count, number, htons(hex), letter, real,
         word, used);
  for (char *at = strtok(strcpy(copy, s), ", "); at; at = strtok(NULL, ", "))
    puts(at);
}

int main(void) {
  struct wide w = turn(turn((struct wide){1, 2, 3}));
  printf("%ld %ld %g %d %d\n", w.a, w.c, sum(2, 1, 0.5, 2, 0.25), duff(5),
         duff(6));
  numbers(13, 0x123456789abcdef0, 2.5);
  numbers(1, 1ul << 63, 1e9 + 0.49);
  text(" -0x1fz");
  text("99999999999999999999");
  text("017.5e1");
  scan(" -12,  0x1f;2.5e3 % words");
  scan("7, ,");
  scan("x");
  scan("  ");
  for (int c = -1; c < 256; ++c)
    printf("%d%d%d%d%d%d%d%d %d %d\n", !isalpha(c), !isdigit(c), !isspace(c),
           !ispunct(c), !isxdigit(c), !isprint(c), !iscntrl(c), !isupper(c),
           tolower(c), toupper(c));
  return 0;
}
