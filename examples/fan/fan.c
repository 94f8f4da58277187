// A fan controller with three modes. A build may decide on the temperature
// sensor with -DSENSOR=0 or -DSENSOR=1; otherwise the modes switch it.

#include <stdbool.h>

enum fan_mode { FAN_OFF, FAN_ECO, FAN_BOOST };

static enum fan_mode mode = FAN_OFF;
#ifdef SENSOR
static const bool has_sensor = SENSOR;
#else
static bool has_sensor;
#endif
// The sensor's samples for each tick, from 1 to 3.
static int rate = 1;
static bool is_logging;

// How often the mode has changed, as far as that was logged. It stops at 3.
int fan_logged;

// Returns whether the sensor is now as wanted.
static bool switch_sensor(bool is_wanted) {
#ifndef SENSOR
  has_sensor = is_wanted;
#endif
  return has_sensor == is_wanted;
}

// Returns whether the fan has changed to this mode.
bool fan_switch(enum fan_mode wanted) {
  if (wanted == FAN_ECO) {
    if (mode != FAN_OFF || !switch_sensor(false))
      return false;
  } else if (wanted == FAN_BOOST) {
    if (mode != FAN_ECO || !switch_sensor(true))
      return false;
#ifndef SEEDED_FAULT
    if (rate < 2)
      rate = 2;
#endif
  } else if (mode == FAN_OFF) {
    return false;
  }
  mode = wanted;
  if (is_logging && fan_logged < 3)
    ++fan_logged;
  return true;
}

// Returns the speed for the next tick, in percent.
int fan_tick(int celsius) {
  if (mode == FAN_ECO)
    return 30;
  if (mode == FAN_BOOST)
    return celsius > 40 ? 100 : 50 + 10 * rate;
  return has_sensor && celsius > 90 ? 100 : 0;
}
