// MC/DC of an inner unit, through the system's interface. The system never has
// the valve open without pressure, so `pressure` never decides, although a call
// of may_fire by itself could show that. No call at all can show the second pair
// of `level > 5 && level > 0`.
//
// RUN: %generate %s -o tests --step step --cover mcdc
// RUN: %python %S/Inputs/verdicts.py tests | FileCheck %s
// RUN: %suite tests --quick
// RUN: not grep 'may_fire(' tests/units_test.c
// CHECK:      mcdc `valve` covered
// CHECK-NEXT: mcdc `pressure` infeasible: its function allows it, but no sequence of calls does
// CHECK-NEXT: mcdc `key == 0x5eed1e55` covered
// CHECK-NEXT: mcdc `level > 5` covered
// CHECK-NEXT: mcdc `level > 0` infeasible
// CHECK-NOT:  its function allows
// CHECK-NOT:  unknown

struct burner {
  int level;
  _Bool valve;
};

static int may_fire(int valve, int pressure, unsigned key) {
  return valve && pressure && key == 0x5eed1e55;
}

static int is_high(int level) { return level > 5 && level > 0; }

int step(struct burner *b, _Bool pump, unsigned key) {
  if (pump && b->level < 9)
    ++b->level;
  else if (b->level > 0)
    --b->level;
  b->valve = is_high(b->level);
  return may_fire(b->valve, b->level > 2, key * 3);
}
