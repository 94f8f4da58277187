// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides whether to let an IPv4 packet in.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum ruling { ACCEPT, MALFORMED, CORRUPT, EXPIRED, SPOOFED, REFUSED };

static uint32_t read16(const uint8_t *at) { return at[0] << 8 | at[1]; }

static uint32_t read32(const uint8_t *at) {
  return read16(at) << 16 | read16(at + 2);
}

static uint16_t checksum(const uint8_t *bytes, size_t size) {
  uint32_t sum = 0;
  for (size_t i = 0; i + 1 < size; i += 2)
    sum += read16(bytes + i);
  if (size % 2)
    sum += bytes[size - 1] << 8;
  while (sum >> 16)
    sum = (sum & 0xFFFF) + (sum >> 16);
  return (uint16_t)~sum;
}

static enum ruling check_options(const uint8_t *options, size_t size) {
  for (size_t at = 0; at < size && options[at] != 0;) {
    if (options[at] == 1) {
      ++at;
      continue;
    }
    if (size - at < 2 || options[at + 1] < 2 || options[at + 1] > size - at)
      return MALFORMED;
    bool is_source_route = options[at] == 131 || options[at] == 137;
    if (is_source_route)
      return REFUSED;
    at += options[at + 1];
  }
  return ACCEPT;
}

static enum ruling check_payload(unsigned protocol, const uint8_t *payload,
                                 size_t size) {
  if (size < 8)
    return MALFORMED;
  switch (protocol) {
  case 1:
    if (checksum(payload, size) != 0)
      return CORRUPT;
    return payload[0] == 0 || payload[0] == 8 ? ACCEPT : REFUSED;
  case 6:
    if (size < 20 || (payload[13] & 3) == 3)
      return MALFORMED;
    bool opens = (payload[13] & 0x12) == 2;
    return !opens || read16(payload + 2) == 443 ? ACCEPT : REFUSED;
  case 17:
    if (read16(payload + 4) != size)
      return MALFORMED;
    return read16(payload) == 53 ? ACCEPT : REFUSED;
  default:
    return REFUSED;
  }
}

enum ruling ipv4_filter(const uint8_t *packet, size_t size, uint32_t self) {
  if (size < 20 || packet[0] >> 4 != 4)
    return MALFORMED;
  size_t header = (packet[0] & 15) * 4u, total = read16(packet + 2);
  if (header < 20 || total < header || total > size)
    return MALFORMED;
  if (checksum(packet, header) != 0)
    return CORRUPT;
  if (packet[8] == 0)
    return EXPIRED;
  uint32_t source = read32(packet + 12), target = read32(packet + 16);
  if (source == self || source >> 24 == 127 || source >> 28 == 14)
    return SPOOFED;
  if (target != self && target != UINT32_MAX)
    return REFUSED;
  enum ruling ruling = check_options(packet + 20, header - 20);
  if (ruling != ACCEPT)
    return ruling;
  if (read16(packet + 6) & 0x3FFF)
    return REFUSED;
  return check_payload(packet[9], packet + header, total - header);
}
