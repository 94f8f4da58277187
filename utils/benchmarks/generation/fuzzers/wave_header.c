// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../wave_header.c"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  struct wave wave;
  wave_read(in.data, in.size, &wave);
  return 0;
}
