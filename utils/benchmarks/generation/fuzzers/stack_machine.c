// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../stack_machine.c"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  int16_t cells[CELLS];
  TAKE(&in, cells);
  machine_run(in.data, in.size, cells);
  return 0;
}
