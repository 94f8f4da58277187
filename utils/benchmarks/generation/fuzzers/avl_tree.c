// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../avl_tree.c"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  struct node *root = NULL;
  while (in.size) {
    unsigned call = take_byte(&in) % 4;
    int key = take_byte(&in);
    if (call == 0)
      root = avl_remove(root, key);
    else if (call == 1)
      avl_count_between(root, key, take_byte(&in));
    else
      root = avl_insert(root, key);
  }
  avl_free(root);
  return 0;
}
