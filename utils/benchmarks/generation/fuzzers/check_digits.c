// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../check_digits.c"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  char text[64];
  take_text(&in, text, sizeof text);
  card_kind(text);
  isbn_is_valid(text);
  iban_is_valid(text);
  return 0;
}
