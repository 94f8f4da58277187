// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../hash_table.c"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  struct table *table = table_new();
  while (in.size) {
    char key[24];
    unsigned call = take_byte(&in);
    take_text(&in, key, 2 + call / 4 % 20);
    if (call % 4 == 0)
      table_remove(table, key);
    else if (call % 4 == 1)
      table_get(table, key, 0);
    else
      table_put(table, key, (int)call);
  }
  table_free(table);
  return 0;
}
