// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../utf8.c"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  uint16_t units[64];
  uint8_t bytes[64];
  size_t room = take_byte(&in) % 65;
  utf8_to_utf16(in.data, in.size, units, room);
  size_t count = in.size / 2 < 64 ? in.size / 2 : 64;
  TAKE(&in, units);
  utf16_to_utf8(units, count, bytes, room);
  return 0;
}
