// --goal aims at a line, or at lines in order, with predicates.
//
// RUN: cp %s meter.c
// RUN: %generate meter.c -o line --goal meter.c:31 | %all-covered
// RUN: grep -F 'CHECK_INT(meter(0, 1), -1);' line/meter_test.c
//
// RUN: %generate meter.c -o when --goal 'meter.c:34 if total == 1234' | %all-covered
// RUN: grep -E 'CHECK_INT.meter.*, 1234.;' when/meter_test.c
// RUN: %suite when --checks gcc-O0
//
// RUN: %generate meter.c -o both --goal 'meter.c:25; meter.c:33' | %all-covered
// RUN: grep -E 'meter.25, [0-9]+., [0-9]{4}' both/meter_test.c
//
// The early return cannot be followed by anything.
// RUN: %generate meter.c -o order --goal 'meter.c:31; meter.c:34' | FileCheck %s
// CHECK: infeasible: the goal `meter.c:31; meter.c:34` is reached
// CHECK: 1 goal: 0 covered, 1 infeasible
//
// RUN: %exits 2 %generate meter.c -o no --goal meter.c:1 2>&1 | grep meter.c:1
// RUN: %exits 2 %generate meter.c -o no --goal 'meter.c:34 if totl' 2>&1 | grep totl

int meter(unsigned char hours, unsigned char rate) {
  int total = 0;
  if (hours > 24)
    hours = 24;
  if (rate == 0)
    return 0;
  for (int hour = 0; hour < hours; ++hour)
    total += rate;
  if (hours == 0)
    return -1;
  if (total > 1000)
    total += 10;
  return total;
}

// An expression runs within the code, and must not change what is said of that.
// RUN: %exits 2 %generate meter.c -o no --goal 'meter.c:34 if total = 3' 2>&1 | grep "mean '=='"
// RUN: %exits 2 %generate meter.c -o no --goal 'meter.c:34 if total' --cover line
// RUN: %generate meter.c -o quoted --goal "meter.c:34 if 1 / total + '=' == 62" > said
// RUN: grep '1 covered, .* 0 findings' said
