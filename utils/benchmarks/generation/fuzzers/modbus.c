// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../modbus.c"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  struct device device = {0};
  uint16_t reply[REGISTERS];
  uint8_t frame[300];
  TAKE(&in, device.address);
  TAKE(&in, device.errors);
  int mends = take_byte(&in) & 1;
  size_t length = in.size < sizeof frame ? in.size : sizeof frame;
  take(&in, frame, length);
  // A fuzzer seldom guesses a CRC, so its users compute it.
  if (mends && length >= 2) {
    uint16_t crc = crc16(frame, length - 2);
    frame[length - 2] = crc & 0xFF;
    frame[length - 1] = crc >> 8;
  }
  modbus_serve(&device, frame, length, reply);
  return 0;
}
