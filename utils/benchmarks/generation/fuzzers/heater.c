// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../heater.c"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  struct heater heater;
  float values[3];
  TAKE(&in, values);
  if (!heater_init(&heater, values[0], values[1], values[2]))
    heater_init(&heater, 1, 0.1f, 1);
  while (in.size) {
    unsigned call = take_byte(&in) % 4;
    take(&in, values, 2 * sizeof *values);
    if (call == 0)
      heater_set_target(&heater, values[0]);
    else if (call == 1)
      heater_clear_fault(&heater);
    else
      heater_step(&heater, values[0], values[1]);
  }
  return 0;
}
