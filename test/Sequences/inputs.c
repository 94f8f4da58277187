// Inputs that are no arguments: a variable for each step, and a stub. The alarm
// takes both to be high for 40 steps in a row.
//
// RUN: %generate %s -o tests --step tick --input enabled | %all-covered
// RUN: %suite tests --quick
// RUN: FileCheck %s --input-file tests/inputs_test.c
// CHECK:      for ([[I:.*]] = 0; [[I]] < 39; [[I]]++) {
// CHECK-NEXT:   enabled = 1;
// CHECK-NEXT:   tick();
// CHECK-NEXT: }
// CHECK:      CHECK_INT(alarm_on, 1);
//
// Without --input a test sets the variable once, and no proof may count on that.
// DEFINE: %{changes} = --reach 'hot == 1 && gbt_previous(enabled) != enabled'
// RUN: %generate %s -o once --step tick --time 2 %{changes} --reach 'hot > 40'
// RUN: %python %S/Inputs/verdicts.py once | FileCheck %s --check-prefix ONCE
// ONCE: goal `hot == 1 {{.*}}` unknown
// ONCE: goal `hot > 40` infeasible: {{.*}} that 'read_celsius' changes no variable

int read_celsius(void);
int enabled, alarm_on;
static int hot;

void tick(void) {
  if (!enabled || read_celsius() <= 90)
    hot = 0;
  else if (hot < 40)
    ++hot;
  alarm_on = hot == 40;
}
