// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Hands out a fuzzer's bytes. It stands in for FuzzedDataProvider, which is C++
// and would need a C++ library under KLEE.

#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct input {
  const uint8_t *data;
  size_t size;
};

// What the input no longer has is zero.
static inline void take(struct input *in, void *into, size_t size) {
  size_t have = size < in->size ? size : in->size;
  memset(into, 0, size);
  memcpy(into, in->data, have);
  in->data += have;
  in->size -= have;
}

#define TAKE(in, variable) take(in, &(variable), sizeof(variable))

static inline uint8_t take_byte(struct input *in) {
  uint8_t value;
  TAKE(in, value);
  return value;
}

static inline int32_t take_int(struct input *in) {
  int32_t value;
  TAKE(in, value);
  return value;
}

// Up to a zero byte, the end of the input or the end of the room.
static inline char *take_text(struct input *in, char *text, size_t room) {
  size_t length = 0;
  while (length + 1 < room && (text[length] = (char)take_byte(in)))
    ++length;
  text[length] = '\0';
  return text;
}

// Keeps the optimiser from dropping an inline function whose result is unused.
static inline void keep(long result) {
  volatile long kept = result;
  (void)kept;
}

#ifdef __cplusplus
extern "C"
#endif
    int
    LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
