// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../calculator.c"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  char text[256];
  int32_t result;
  calc_evaluate(take_text(&in, text, sizeof text), &result);
  return 0;
}
