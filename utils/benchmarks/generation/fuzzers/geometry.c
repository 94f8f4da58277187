// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../geometry.c"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  struct point p[8];
  unsigned choice = take_byte(&in);
  TAKE(&in, p);
  switch (choice % 4) {
  case 0:
    classify_triangle(p[0].x, p[0].y, p[1].x);
    break;
  case 1:
    circle_contact((struct circle){p[0], p[1].x},
                   (struct circle){p[2], p[1].y});
    break;
  case 2:
    segment_contact(p[0], p[1], p[2], p[3]);
    break;
  default:
    polygon_contains(p + 1, choice / 4 % 8, p[0]);
  }
  return 0;
}
