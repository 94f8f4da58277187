// The controller of a pump that keeps the sump of a mine from flooding. The
// motor could ignite methane, and wears out if it runs dry or hot.
//
// The board calls pump_tick once a second, and pump_command for each order from
// the surface. pump.uvl says which features go together.

#include <stdbool.h>
#include <stdint.h>

enum water { WATER_LOW, WATER_NORMAL, WATER_HIGH, WATER_UNKNOWN };

enum reason {
  REASON_NONE,
  REASON_HIGH_WATER,
  REASON_LOW_WATER,
  REASON_TIME_UP,
  REASON_SENSOR,
  REASON_METHANE,
  REASON_HEAT,
  REASON_OPERATOR
};

enum command {
  COMMAND_STATUS,
  COMMAND_ACKNOWLEDGE,
  COMMAND_START,
  COMMAND_STOP,
  COMMAND_RESUME
};

enum { REFUSED = -1, UNSUPPORTED = -2 };

enum { LAMP_RUNNING = 1, LAMP_FLOOD = 2, LAMP_GAS = 4, LAMP_SERVICE = 8 };

enum {
  LOW_MARK_CM = 20,
  HIGH_MARK_CM = 150,
  SUMP_DEPTH_CM = 400,
  // In hundredths of a percent by volume.
  METHANE_CLEAR = 80,
  METHANE_LIMIT = 125,
  HOT_CELSIUS = 110,
  COOL_CELSIUS = 70,
  BATCH_SECONDS = 90,
  FLOOD_SECONDS = 30
};

// What the board has read before each tick.
struct readings {
  uint16_t depth_cm;
  uint16_t methane;
  int16_t motor_celsius;
  bool lower_float, upper_float;
} readings;

struct controller {
  bool is_running;
  uint8_t last_reason;
  uint8_t seconds_running;
  uint8_t seconds_high;
  uint8_t lamps;
  bool is_evacuating, is_cooling, is_held;
} controller;

static uint8_t count_up(uint8_t seconds) {
  return seconds < UINT8_MAX ? seconds + 1 : seconds;
}

static enum water water_level(void) {
#ifdef LEVEL_GAUGE
  if (readings.depth_cm > SUMP_DEPTH_CM)
    return WATER_UNKNOWN;
  if (readings.depth_cm >= HIGH_MARK_CM)
    return WATER_HIGH;
  if (readings.depth_cm <= LOW_MARK_CM)
    return WATER_LOW;
#elif defined(FLOAT_SWITCH)
  // Water cannot lift the upper float alone, so one of them is stuck.
  if (readings.upper_float && !readings.lower_float)
    return WATER_UNKNOWN;
  if (readings.upper_float)
    return WATER_HIGH;
  if (!readings.lower_float)
    return WATER_LOW;
#endif
  return WATER_NORMAL;
}

#if defined(METHANE_QUERY) || defined(METHANE_ALARM)
static bool is_methane_critical(void) {
  return readings.methane >= METHANE_LIMIT;
}
#endif

static void switch_on(enum reason why) {
  controller.is_running = true;
  controller.seconds_running = 0;
  controller.last_reason = why;
}

static void switch_off(enum reason why) {
  if (!controller.is_running)
    return;
  controller.is_running = false;
  controller.last_reason = why;
}

// What forbids a start, if anything does.
static enum reason obstacle(void) {
#ifdef METHANE_QUERY
  if (is_methane_critical())
    return REASON_METHANE;
#endif
#ifdef METHANE_ALARM
  if (controller.is_evacuating)
    return REASON_METHANE;
#endif
#ifdef MOTOR_GUARD
  if (controller.is_cooling)
    return REASON_HEAT;
#endif
#ifdef LOW_WATER_STOP
  if (water_level() == WATER_LOW)
    return REASON_LOW_WATER;
#endif
  return REASON_NONE;
}

static bool try_to_start(enum reason why) {
  const enum reason against = obstacle();
  if (against != REASON_NONE) {
    controller.last_reason = against;
    return false;
  }
  switch_on(why);
  return true;
}

#ifdef METHANE_ALARM
// The alarm holds until an operator acknowledges it in clear air.
static void watch_methane(void) {
  if (is_methane_critical())
    controller.is_evacuating = true;
  if (controller.is_evacuating)
    switch_off(REASON_METHANE);
}
#endif

#ifdef MOTOR_GUARD
static void watch_motor(void) {
  if (readings.motor_celsius >= HOT_CELSIUS) {
    controller.is_cooling = true;
    switch_off(REASON_HEAT);
  } else if (controller.is_cooling && readings.motor_celsius <= COOL_CELSIUS) {
    controller.is_cooling = false;
  }
}
#endif

static void while_running(enum water level) {
  controller.seconds_running = count_up(controller.seconds_running);
  if (level == WATER_UNKNOWN) {
    switch_off(REASON_SENSOR);
    return;
  }
#ifdef LOW_WATER_STOP
  if (level == WATER_LOW)
    switch_off(REASON_LOW_WATER);
#else
  // With nothing to say when the sump is empty, it pumps in batches.
  if (controller.seconds_running >= BATCH_SECONDS && level != WATER_HIGH)
    switch_off(REASON_TIME_UP);
#endif
}

static void while_resting(enum water level) {
#ifdef REMOTE_CONTROL
  // A flood overrules the operator.
  if (controller.is_held && controller.seconds_high < FLOOD_SECONDS)
    return;
#endif
  if (level == WATER_HIGH)
    try_to_start(REASON_HIGH_WATER);
}

static uint8_t lamps_for(enum water level) {
  uint8_t lamps = 0;
  if (controller.is_running)
    lamps |= LAMP_RUNNING;
  if (controller.seconds_high >= FLOOD_SECONDS)
    lamps |= LAMP_FLOOD;
#ifdef METHANE_ALARM
  if (controller.is_evacuating)
    lamps |= LAMP_GAS;
#elif defined(METHANE_QUERY)
  if (!controller.is_running && controller.last_reason == REASON_METHANE)
    lamps |= LAMP_GAS;
#endif
  if (level == WATER_UNKNOWN
#ifdef MOTOR_GUARD
      || controller.is_cooling
#endif
  )
    lamps |= LAMP_SERVICE;
  return lamps;
}

// Returns whether the motor is to run for the next second.
bool pump_tick(void) {
  const enum water level = water_level();
  controller.seconds_high =
      level == WATER_HIGH ? count_up(controller.seconds_high) : 0;

#ifdef METHANE_ALARM
  watch_methane();
#endif
#ifdef MOTOR_GUARD
  watch_motor();
#endif
  if (controller.is_running)
    while_running(level);
  else
    while_resting(level);

#if defined(METHANE_QUERY) || defined(METHANE_ALARM)
  // The last line of defence. The alarm leaves it nothing to do.
  if (controller.is_running && is_methane_critical())
    switch_off(REASON_METHANE);
#endif
  controller.lamps = lamps_for(level);
  return controller.is_running;
}

static int acknowledge(void) {
#ifdef METHANE_ALARM
  if (controller.is_evacuating) {
    if (readings.methane > METHANE_CLEAR)
      return REFUSED;
    controller.is_evacuating = false;
  }
#endif
  controller.last_reason = REASON_NONE;
  return 0;
}

#ifdef REMOTE_CONTROL
static int start_by_hand(void) {
  if (controller.is_running)
    return 0;
#ifdef LEVEL_GAUGE
  if (water_level() == WATER_UNKNOWN)
    return REFUSED;
#endif
  if (!try_to_start(REASON_OPERATOR))
    return REFUSED;
  controller.is_held = false;
  return 0;
}

static int stop_by_hand(void) {
  if (controller.seconds_high >= FLOOD_SECONDS)
    return REFUSED;
  switch_off(REASON_OPERATOR);
  controller.is_held = true;
  return 0;
}
#endif

// Returns what the command asks for, or 0, or why it was not carried out.
int pump_command(int command) {
  switch (command) {
  case COMMAND_STATUS:
    return controller.lamps << 8 | controller.last_reason;
  case COMMAND_ACKNOWLEDGE:
    return acknowledge();
#ifdef REMOTE_CONTROL
  case COMMAND_START:
    return start_by_hand();
  case COMMAND_STOP:
    return stop_by_hand();
  case COMMAND_RESUME:
    if (!controller.is_held)
      return REFUSED;
    controller.is_held = false;
    return 0;
#endif
  default:
    return UNSUPPORTED;
  }
}
