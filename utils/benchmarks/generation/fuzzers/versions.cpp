// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../versions.cpp"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  char first[64], second[64];
  take_text(&in, first, sizeof first);
  take_text(&in, second, sizeof second);
  // It calls both other public functions.
  satisfies(first, second);
  return 0;
}
