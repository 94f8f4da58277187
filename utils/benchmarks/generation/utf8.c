// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Converts between UTF-8 and UTF-16.

#include <stddef.h>
#include <stdint.h>

enum { UTF_INVALID = -1, UTF_TRUNCATED = -2, UTF_NO_ROOM = -3 };

// Returns the length of the first character.
static int decode(const uint8_t *bytes, size_t size, uint32_t *point) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  int length;
  if (bytes[0] < 0x80) {
    *point = bytes[0];
    return 1;
  }
  if ((bytes[0] & 0xE0) == 0xC0)
    length = 2;
  else if ((bytes[0] & 0xF0) == 0xE0)
    length = 3;
  else if ((bytes[0] & 0xF8) == 0xF0)
    length = 4;
  else
    return UTF_INVALID;
  if (size < (size_t)length)
    return UTF_TRUNCATED;
  *point = bytes[0] & (0x7F >> length);
  for (int i = 1; i < length; ++i) {
    if ((bytes[i] & 0xC0) != 0x80)
      return UTF_INVALID;
    *point = *point << 6 | (bytes[i] & 0x3F);
  }
  if (*point < least[length] || *point > 0x10FFFF)
    return UTF_INVALID;
  return *point >= 0xD800 && *point <= 0xDFFF ? UTF_INVALID : length;
}

long utf8_to_utf16(const uint8_t *bytes, size_t size, uint16_t *units,
                   size_t room) {
  size_t count = 0;
  for (size_t at = 0; at < size;) {
    uint32_t point;
    int length = decode(bytes + at, size - at, &point);
    if (length < 0)
      return length;
    int is_order_mark = at == 0 && point == 0xFEFF;
    at += length;
    if (is_order_mark)
      continue;
    if (room - count < (point > 0xFFFF ? 2u : 1u))
      return UTF_NO_ROOM;
    if (point > 0xFFFF) {
      units[count++] = 0xD800 | (point - 0x10000) >> 10;
      point = 0xDC00 | (point & 0x3FF);
    }
    units[count++] = (uint16_t)point;
  }
  return (long)count;
}

long utf16_to_utf8(const uint16_t *units, size_t count, uint8_t *bytes,
                   size_t room) {
  static const uint8_t leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
  size_t size = 0;
  for (size_t i = 0; i < count; ++i) {
    uint32_t point = units[i];
    if (point >= 0xDC00 && point <= 0xDFFF)
      return UTF_INVALID;
    if (point >= 0xD800 && point < 0xDC00) {
      if (++i == count)
        return UTF_TRUNCATED;
      if ((units[i] & 0xFC00) != 0xDC00)
        return UTF_INVALID;
      point = 0x10000 + ((point & 0x3FF) << 10 | (units[i] & 0x3FF));
    }
    size_t length = point < 0x80      ? 1
                    : point < 0x800   ? 2
                    : point < 0x10000 ? 3
                                      : 4;
    if (room - size < length)
      return UTF_NO_ROOM;
    for (size_t k = length - 1; k > 0; --k, point >>= 6)
      bytes[size + k] = 0x80 | (point & 0x3F);
    bytes[size] = (uint8_t)(leads[length] | point);
    size += length;
  }
  return (long)size;
}
