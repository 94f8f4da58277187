// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../tariffs.cpp"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  Basket basket;
  while (in.size) {
    char text[16];
    unsigned call = take_byte(&in) % 4;
    if (call == 0) {
      keep(basket.total(take_byte(&in) & 1));
    } else if (call == 1) {
      basket.redeem(take_text(&in, text, sizeof text));
    } else {
      take_text(&in, text, sizeof text);
      int cents = take_int(&in);
      try {
        basket.add(text, cents, (int8_t)take_byte(&in));
      } catch (const std::logic_error &) {
      }
    }
  }
  keep(basket.total(true));
  return 0;
}
