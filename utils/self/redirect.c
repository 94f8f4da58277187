// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Linked into the gbt that utils/self-coverage measures. The tests set GBT_DIR
// and GBT_TEST for their own programs, and read all data that they find. So
// while the runtime starts, at priority 101, it is shown another environment.

extern char **environ;

static char *Own[] = {"GBT_DIR=" DATA_FOLDER, 0};
static char **Usual;

__attribute__((constructor(100))) static void hide(void) {
  Usual = environ;
  environ = Own;
}

__attribute__((constructor(102))) static void restore(void) { environ = Usual; }
