#include "charger.h"

enum { RECHARGE_MV = 4000, FULL_MV = 4200, LIMIT_MV = 4250, TAPER_MA = 50 };

static int highest_cell(const struct reading *reading) {
  int highest = 0;
  for (int i = 0; i < CELLS; i++)
    if (reading->cell_millivolts[i] > highest)
      highest = reading->cell_millivolts[i];
  return highest;
}

enum phase next_phase(enum phase now, const struct reading *reading) {
  if (!reading->plugged_in)
    return IDLE;

  int millivolts = highest_cell(reading);
  if (millivolts > LIMIT_MV || reading->celsius > 45 || reading->celsius < 0)
    return FAULT;

  switch (now) {
  case IDLE:
    return millivolts < RECHARGE_MV ? CONSTANT_CURRENT : IDLE;
  case CONSTANT_CURRENT:
    return millivolts < FULL_MV ? CONSTANT_CURRENT : CONSTANT_VOLTAGE;
  case CONSTANT_VOLTAGE:
    return reading->milliamps > TAPER_MA ? CONSTANT_VOLTAGE : IDLE;
  default:
    return FAULT;
  }
}
