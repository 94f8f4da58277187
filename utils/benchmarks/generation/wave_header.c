// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads the chunks of a RIFF WAVE file.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum wave_status {
  WAVE_OK,
  WAVE_NOT_WAVE,
  WAVE_TRUNCATED,
  WAVE_UNSUPPORTED,
  WAVE_INCONSISTENT,
  WAVE_NO_DATA
};

struct wave {
  uint32_t channels, rate, bits, frames, cues;
  bool is_float;
};

static uint32_t read16(const uint8_t *at) { return at[0] | at[1] << 8; }

static uint32_t read32(const uint8_t *at) {
  return read16(at) | read16(at + 2) << 16;
}

static enum wave_status read_format(const uint8_t *body, size_t size,
                                    struct wave *wave) {
  if (size < 16)
    return WAVE_TRUNCATED;
  uint32_t tag = read16(body);
  if (tag == 0xFFFE) {
    if (size < 40 || read16(body + 16) != 22)
      return WAVE_INCONSISTENT;
    tag = read16(body + 24);
  }
  wave->channels = read16(body + 2);
  wave->rate = read32(body + 4);
  wave->bits = read16(body + 14);
  wave->is_float = tag == 3;
  if (tag == 1) {
    if (wave->bits != 8 && wave->bits != 16 && wave->bits != 24)
      return WAVE_UNSUPPORTED;
  } else if (tag != 3 || wave->bits != 32) {
    return WAVE_UNSUPPORTED;
  }
  if (wave->channels == 0 || wave->channels > 8)
    return WAVE_UNSUPPORTED;
  if (wave->rate < 8000 || wave->rate > 192000)
    return WAVE_UNSUPPORTED;
  uint32_t frame = wave->channels * wave->bits / 8;
  if (read16(body + 12) != frame || read32(body + 8) != frame * wave->rate)
    return WAVE_INCONSISTENT;
  return WAVE_OK;
}

enum wave_status wave_read(const uint8_t *file, size_t size,
                           struct wave *wave) {
  memset(wave, 0, sizeof *wave);
  if (size < 12 || memcmp(file, "RIFF", 4) || memcmp(file + 8, "WAVE", 4))
    return WAVE_NOT_WAVE;
  if (read32(file + 4) > size - 8)
    return WAVE_TRUNCATED;
  for (size_t at = 12; at + 8 <= size;) {
    const uint8_t *name = file + at, *body = name + 8;
    size_t length = read32(name + 4);
    if (length > size - at - 8)
      return WAVE_TRUNCATED;
    if (!memcmp(name, "fmt ", 4)) {
      enum wave_status status = read_format(body, length, wave);
      if (status != WAVE_OK)
        return status;
    } else if (!memcmp(name, "cue ", 4)) {
      if (length < 4 || (length - 4) / 24 != read32(body))
        return WAVE_INCONSISTENT;
      wave->cues = read32(body);
    } else if (!memcmp(name, "data", 4)) {
      uint32_t frame = wave->channels * wave->bits / 8;
      if (frame == 0 || length % frame != 0)
        return WAVE_INCONSISTENT;
      wave->frames = (uint32_t)(length / frame);
      return WAVE_OK;
    }
    at += 8 + length + length % 2;
  }
  return WAVE_NO_DATA;
}
