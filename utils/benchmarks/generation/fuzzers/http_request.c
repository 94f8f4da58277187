// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../http_request.c"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  char text[512];
  struct request request;
  http_parse(take_text(&in, text, sizeof text), &request);
  return 0;
}
