// The goal lies behind flags, which give no distance. Each is set by a counter
// that any other key resets, so no test has fewer than 90 + 120 + 150 + 1 steps.
// Best-first search alone finds it, although the tick makes each state new.
//
// RUN: %generate %s -o tests --step step --search best --reach 'result'
// RUN: %python %S/Inputs/verdicts.py tests | FileCheck %s
// CHECK: goal `result` covered by 361 calls

struct safe {
  unsigned tick;
  int a, b, c;
  _Bool first, second, third;
};

int step(struct safe *s, int key) {
  s->tick++;
  s->a = key == 11 ? s->a + 1 : 0;
  s->b = key == 22 ? s->b + 1 : 0;
  s->c = key == 33 ? s->c + 1 : 0;
  if (s->a == 90)
    s->first = 1;
  if (s->b == 120)
    s->second = 1;
  if (s->c == 150)
    s->third = 1;
  if (s->first && s->second && s->third && key == 0)
    return 1;
  return 0;
}
