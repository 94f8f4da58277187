#include "board.h"
#include "pump.h"
#include <gbt/runtime.h>

static int tests_left = 3;

static void print(const char *text) {
  while (*text)
    board_put(*text++);
}

static void check(const char *name, bool has_passed) {
  print(has_passed ? "pass: " : "FAIL: ");
  print(name);
  print("\r\n");
  tests_left -= has_passed;
}

/* The report will show what these forget: a dry well, and a full tank. */
int main(void) {
  check("starts when low", pump_should_run(10, false, false));
  check("rests when half full", !pump_should_run(50, false, false));
  check("goes on when half full", pump_should_run(50, true, false));
  gbt_dump(board_put);
  print(tests_left == 0 ? "all passed\r\n" : "FAILED\r\n");
  return 0;
}
