// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Serves Modbus RTU frames, each of which ends in a CRC.

#include <stddef.h>
#include <stdint.h>

enum { REGISTERS = 32, READ_ONLY = 4, COILS = 16 };
enum { IGNORED = -1, DONE, BAD_FUNCTION, BAD_ADDRESS, BAD_VALUE };

struct device {
  uint8_t address;
  uint16_t coils, errors;
  uint16_t registers[REGISTERS];
};

static uint16_t crc16(const uint8_t *bytes, size_t size) {
  uint16_t crc = 0xFFFF;
  for (size_t i = 0; i < size; ++i) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; ++bit)
      crc = crc & 1 ? (crc >> 1) ^ 0xA001 : crc >> 1;
  }
  return crc;
}

static unsigned word(const uint8_t *at) { return at[0] << 8 | at[1]; }

static int write_coil(struct device *device, unsigned coil, unsigned value) {
  if (coil >= COILS)
    return BAD_ADDRESS;
  if (value == 0xFF00)
    device->coils |= 1u << coil;
  else if (value == 0)
    device->coils &= ~(1u << coil);
  else
    return BAD_VALUE;
  return DONE;
}

static int write_registers(struct device *device, unsigned first,
                           unsigned count, const uint8_t *values) {
  if (first < READ_ONLY || first + count > REGISTERS)
    return BAD_ADDRESS;
  for (unsigned i = 0; i < count; ++i)
    device->registers[first + i] = (uint16_t)word(values + 2 * i);
  return DONE;
}

int modbus_serve(struct device *device, const uint8_t *frame, size_t size,
                 uint16_t reply[REGISTERS]) {
  if (size < 8 || size > 256)
    return IGNORED;
  if (crc16(frame, size - 2) != (frame[size - 2] | frame[size - 1] << 8)) {
    if (device->errors < UINT16_MAX)
      ++device->errors;
    return IGNORED;
  }
  if (frame[0] != 0 && frame[0] != device->address)
    return IGNORED;

  unsigned first = word(frame + 2), operand = word(frame + 4);
  switch (frame[1]) {
  case 3:
    if (frame[0] == 0)
      return IGNORED;
    if (operand == 0 || operand > 125)
      return BAD_VALUE;
    if (first + operand > REGISTERS)
      return BAD_ADDRESS;
    for (unsigned i = 0; i < operand; ++i)
      reply[i] = device->registers[first + i];
    return DONE;
  case 5:
    return write_coil(device, first, operand);
  case 6:
    return write_registers(device, first, 1, frame + 4);
  case 16:
    if (frame[6] != 2 * operand || size != 9u + frame[6])
      return BAD_VALUE;
    return write_registers(device, first, operand, frame + 7);
  default:
    return BAD_FUNCTION;
  }
}
