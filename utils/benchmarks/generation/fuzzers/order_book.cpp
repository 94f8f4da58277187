// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../order_book.cpp"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  OrderBook book;
  while (in.size) {
    unsigned call = take_byte(&in);
    if (call % 8 == 0) {
      book.cancel(take_byte(&in));
    } else if (call % 8 == 1) {
      book.resume();
    } else {
      int16_t price, quantity;
      TAKE(&in, price);
      TAKE(&in, quantity);
      try {
        book.submit({take_byte(&in), take_byte(&in) % 4, Side(call / 8 % 2),
                     Validity(call / 16 % 3), price, quantity});
      } catch (const std::exception &) {
      }
    }
    keep(book.spread());
  }
  return 0;
}
