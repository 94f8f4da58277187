// Goals behind a checksum need input and checksum to change together.
//
// RUN: %generate %s -o tests --cover decision --function serve | %all-covered
// RUN: %suite tests --checks goals

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static uint32_t crc32(const uint8_t *bytes, size_t size) {
  uint32_t crc = ~0u;
  while (size-- > 0) {
    crc ^= *bytes++;
    for (int bit = 0; bit < 8; ++bit)
      crc = crc & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1;
  }
  return ~crc;
}

int serve(const uint8_t *frame, size_t size) {
  uint32_t sent;
  if (!frame || size < 8)
    return -1;
  memcpy(&sent, frame + size - 4, 4);
  if (crc32(frame, size - 4) != sent)
    return -2;
  if (memcmp(frame, "PING", 4) == 0)
    return 1;
  if (frame[0] == 'W' && frame[1] > 200)
    return 2;
  return 0;
}
