// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../ipv4_filter.c"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  uint8_t packet[256];
  uint32_t self = (uint32_t)take_int(&in);
  int mends = take_byte(&in) & 1;
  size_t length = in.size < sizeof packet ? in.size : sizeof packet;
  TAKE(&in, packet);
  // A fuzzer seldom guesses a checksum, so its users compute it.
  if (mends) {
    packet[10] = packet[11] = 0;
    uint16_t sum = checksum(packet, (packet[0] & 15) * 4u);
    packet[10] = sum >> 8;
    packet[11] = sum & 0xFF;
  }
  ipv4_filter(packet, length, self);
  return 0;
}
