// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../connection.c"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  struct connection c;
  bool is_active = take_byte(&in) & 1;
  connection_open(&c, is_active, (uint32_t)take_int(&in));
  while (in.size) {
    struct segment segment;
    switch (take_byte(&in) % 4) {
    case 0:
      TAKE(&in, segment.length);
      connection_send(&c, segment.length);
      break;
    case 1:
      connection_close(&c);
      break;
    case 2:
      connection_time_out(&c);
      break;
    default:
      TAKE(&in, segment);
      connection_receive(&c, segment);
    }
  }
  return 0;
}
