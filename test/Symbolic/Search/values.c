// Only a solver gets past scramble(), which leaves no distance to go by.
//
// RUN: %generate %s -o tests --cover decision | %all-covered
// RUN: %suite tests --checks goals

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static uint32_t scramble(uint32_t x) {
  x *= 2654435761u;
  return x ^ x >> 15;
}

int integers(uint32_t x, int8_t small, uint64_t wide) {
  if (scramble(x) == 0x12345678)
    return 1;
  if (small < 0 && scramble((uint32_t)(wide >> 20) / 3 + small) == 0xfeedface)
    return 2;
  return 0;
}

int floats(float f) {
  uint32_t bits;
  float twice = f + f;
  memcpy(&bits, &twice, sizeof bits);
  if (scramble(bits) == scramble(0x42f6e979))
    return 1;
  return 0;
}

struct packet {
  unsigned kind : 5, length : 11;
  union {
    uint16_t word;
    uint8_t bytes[2];
  } body;
};

int fields(struct packet p) {
  uint32_t all = p.kind | p.length << 5 | p.body.bytes[1] << 16;
  if (scramble(all) == scramble(0xabcdef))
    return 1;
  return 0;
}

struct row {
  uint32_t cells[8];
};

int indices(struct row r, unsigned i, unsigned j) {
  r.cells[i % 8] ^= 0x55555555;
  if (scramble(r.cells[j % 8] + i % 8) == 0xcafe0000)
    return 1;
  return 0;
}

uint32_t key;

int global_and_heap(uint32_t x) {
  uint32_t *cell = malloc(sizeof *cell);
  if (!cell)
    return -1;
  *cell = scramble(key);
  int matches = *cell == 0x0badf00d && x == 3;
  free(cell);
  if (matches)
    return 1;
  return 0;
}

static uint32_t fold(uint32_t x, int times) {
  return times > 0 ? fold(x ^ x << 7, times - 1) : x;
}

int recursion(uint32_t x) {
  if (scramble(fold(x, 5)) == 0x600dcafe)
    return 1;
  return 0;
}

static uint32_t flip(uint32_t x) { return ~x; }

int function_pointer(unsigned which, uint32_t x) {
  static uint32_t (*const steps[])(uint32_t) = {flip, scramble};
  if (scramble(steps[which % 2](x)) == 0x31415926)
    return 1;
  return 0;
}

int parsed(const char *text) {
  if (text && scramble((uint32_t)strtoul(text, NULL, 16)) == scramble(0xbeef42))
    return 1;
  return 0;
}

uint32_t device(void);

int stubbed(void) {
  if (scramble(device()) == 0x27182818)
    return 1;
  return 0;
}
