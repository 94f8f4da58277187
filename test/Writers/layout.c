// Little stands ahead of the tests, and nothing that they do not need.
//
// RUN: %generate %s -o tests
// RUN: FileCheck %s --input-file tests/layout_test.c --match-full-lines
// RUN: test $(grep -n -m1 'void test_' tests/layout_test.c | cut -d: -f1) -le 30
// CHECK:      {{.*}} The expected values record what{{.*}}
// CHECK:      #include "{{.*}}layout.c"
// CHECK:      /* layout.c:[[@LINE+7]]: `year == 2000` is true. */
// CHECK-NEXT: static void test_is_special_{{[a-z_0-9]+}}(void) {
// CHECK-NEXT:   CHECK_INT(is_special(2000), 1);
// CHECK-NEXT: }
// CHECK:      static void check_int({{.*}}

int is_special(int year) {
  if (year == 2000)
    return 1;
  return 0;
}

// The program runs the tests that it is given, and tells of a change.
//
// RUN: %gcc tests/layout_test.c -o tests/run
// RUN: name=$(tests/run | tail -n1 | cut -d' ' -f2)
// RUN: test "$(tests/run $name)" = "ok $name"
// RUN: %exits 2 tests/run absent | grep 'no test named absent'
// RUN: sed 's/return 1/return 2/' %s > changed.c
// RUN: sed 's/#include ".*"/#include "changed.c"/' tests/layout_test.c > again.c
// RUN: %gcc again.c && %exits 1 ./a.out | grep -F 'is_special(2000) is 2, not 1'
