// A function stays one where #if gives it several heads or several ends.
//
// RUN: %clang -fplugin=%plugin %s -o one && ./one
// RUN: %clang -fplugin=%plugin %s -o two -DWIDE && ./two
// RUN: %gbt report --root %S | FileCheck %s --match-full-lines
//
// CHECK:      function 3 3 100.0%
// CHECK-NEXT: line 5 5 100.0%
// CHECK-NEXT: statement 5 5 100.0%
// CHECK:      variant 4 4 100.0%

#ifdef WIDE
static long twice(long n)
#else
static int twice(int n)
#endif
{
  return 2 * n;
}

static int size(void) {
  int bytes = 2;
#ifdef WIDE
  return 2 * bytes;
}
#else
  return bytes;
}
#endif

int main(void) { return twice(size()) > 8; }
