#include "pump.h"

enum { LOW_LEVEL = 20, HIGH_LEVEL = 90 };

bool pump_should_run(int level, bool is_running, bool is_dry) {
  if (is_dry)
    return false;
  if (level < LOW_LEVEL || (is_running && level < HIGH_LEVEL))
    return true;
  return false;
}
