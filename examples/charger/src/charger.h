/* Decides how to charge a pack of lithium-ion cells. */

#ifndef CHARGER_H
#define CHARGER_H

#include <stdbool.h>

enum { CELLS = 3 };

enum phase { IDLE, CONSTANT_CURRENT, CONSTANT_VOLTAGE, FAULT };

struct reading {
  int cell_millivolts[CELLS];
  int milliamps;
  int celsius;
  bool plugged_in;
};

/* The phase that follows `now`. Only unplugging clears a fault. */
enum phase next_phase(enum phase now, const struct reading *reading);

#endif
