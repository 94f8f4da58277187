// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Dates of the Gregorian calendar, and a bank's business days.

#include <stdbool.h>

struct date {
  int year, month, day;
};

static bool is_leap(int year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static int days_in(int year, int month) {
  if (month == 2)
    return is_leap(year) ? 29 : 28;
  return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}

bool date_is_valid(struct date d) {
  return d.year >= 1583 && d.year <= 9999 && d.month >= 1 && d.month <= 12 &&
         d.day >= 1 && d.day <= days_in(d.year, d.month);
}

// Day 1 is a Monday, the first of January of the year 1.
static int day_number(struct date d) {
  int years = d.year - 1;
  int days = years * 365 + years / 4 - years / 100 + years / 400;
  for (int month = 1; month < d.month; ++month)
    days += days_in(d.year, month);
  return days + d.day;
}

// The Sunday after the first full moon of spring, by the epact.
static int easter(int year) {
  int golden = year % 19 + 1, century = year / 100 + 1;
  int skipped = 3 * century / 4 - 12, drift = (8 * century + 5) / 25 - 5;
  int epact = ((11 * golden + 20 + drift - skipped) % 30 + 30) % 30;
  if (epact == 24 || (epact == 25 && golden > 11))
    ++epact;
  int moon = 44 - epact < 21 ? 74 - epact : 44 - epact;
  int full = day_number((struct date){year, 3, 1}) + moon - 1;
  return full + 7 - full % 7;
}

bool is_business_day(struct date d) {
  if (!date_is_valid(d))
    return false;
  int number = day_number(d);
  if (number % 7 == 6 || number % 7 == 0)
    return false;
  if (d.day == 1 && (d.month == 1 || d.month == 5))
    return false;
  if (d.month == 12 && (d.day == 25 || d.day == 26))
    return false;
  int from_easter = number - easter(d.year);
  if (from_easter == -2 || from_easter == 1)
    return false;
  return true;
}

// The week of ISO 8601, or 0.
int week_of(struct date d) {
  if (!date_is_valid(d))
    return 0;
  int number = day_number(d), thursday = number - (number + 6) % 7 + 3;
  int year = d.year;
  if (thursday < day_number((struct date){year, 1, 1}))
    --year;
  else if (thursday > day_number((struct date){year, 12, 31}))
    ++year;
  return (thursday - day_number((struct date){year, 1, 1})) / 7 + 1;
}

bool add_business_days(struct date *d, int days) {
  if (!date_is_valid(*d) || days < 0 || days > 30)
    return false;
  while (days > 0) {
    if (++d->day > days_in(d->year, d->month)) {
      d->day = 1;
      if (++d->month > 12) {
        d->month = 1;
        if (++d->year > 9999)
          return false;
      }
    }
    days -= is_business_day(*d);
  }
  return true;
}
