// Each kind of scalar takes the values that the code asks for.
//
// RUN: %generate %s -o tests -- -std=gnu2x | %all-covered
// RUN: %suite tests -std=gnu2x
// RUN: FileCheck %s --input-file tests/scalars_test.c

#include <stdbool.h>
#include <stdint.h>

enum mode { OFF, IDLE, RUNNING };
typedef enum { READ = 1, WRITE = 2, APPEND = 4 } permission;

// CHECK: CHECK_INT(next_mode(RUNNING, true), OFF);
enum mode next_mode(enum mode now, bool stops) {
  return now == RUNNING && stops ? OFF : now;
}

// CHECK: may_extend(({{.*}})(WRITE | APPEND))
int may_extend(permission granted) {
  return granted == (WRITE | APPEND) ? 1 : 0;
}

// CHECK: CHECK_INT(is_lowest(INT64_MIN), 1);
int is_lowest(int64_t value) { return value == INT64_MIN ? 1 : 0; }

// CHECK: is_magic(0xdeadbeefu)
int is_magic(uint32_t magic) { return magic == 0xdeadbeef ? 1 : 0; }

// CHECK: CHECK_INT(unescape('n'), '\n');
char unescape(char letter) { return letter == 'n' ? '\n' : letter; }

// CHECK: CHECK_FLOAT(or_zero(NAN), 0.0f);
float or_zero(float value) { return value != value ? 0 : value; }

long double magnitude(long double value) { return value < 0 ? -value : value; }

__int128 doubled(__int128 value) { return value == -3 ? 2 * value : 0; }

_Atomic int level;
int is_full(void) { return level == 100 ? 1 : 0; }

// Only the named parameters get arguments.
int report(int severity, ...) { return severity > 2 ? 1 : 0; }

[[deprecated]] int outdated(int n) { return n ? 1 : 0; }

static inline int twice(int n) { return n == 21 ? 42 : 0; }
inline int thrice(int n) { return n == 14 ? 42 : 0; }
