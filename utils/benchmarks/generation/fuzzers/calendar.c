// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../calendar.c"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct input in = {data, size};
  struct date date;
  int16_t year;
  TAKE(&in, year);
  date.year = year;
  date.month = take_byte(&in) % 14;
  date.day = take_byte(&in) % 33;
  date_is_valid(date);
  is_business_day(date);
  week_of(date);
  add_business_days(&date, (int8_t)take_byte(&in));
  return 0;
}
