// Only the calls that have probes inside are written out. System macros in them
// are left for the real compiler.
// RUN: %gbt-instrument %s -o - | FileCheck %s

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#define LIMIT 10
#define SQUARE(x) ((x) * (x))
#define REQUIRE(c) if (!(c)) return fputs(#c, stderr), errno = EINVAL

// CHECK: {{^}}#include <stdio.h>
// CHECK: {{^}}int f(int a, va_list list) {
int f(int a, va_list list) {
  // CHECK: {{^ *}}if ({{[^"]*}}va_arg(list, char *) != NULL
  // CHECK-SAME: fputs("va_arg(list, char *) != NULL", stderr), errno = EINVAL
  REQUIRE(va_arg(list, char *) != NULL);
  // CHECK: {{^ *}}return SQUARE(a) + LIMIT;
  return SQUARE(a) + LIMIT;
}
