// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Controls a heater from a thermistor, with a PID loop and fault detection.

#include <math.h>
#include <stdbool.h>

enum heater_fault { NO_FAULT, SENSOR_OPEN, SENSOR_SHORT, TOO_HOT, NO_RISE };

struct heater {
  float kp, ki, kd, target;
  float integral, last, stalled_for;
  bool has_last, is_settled;
  enum heater_fault fault;
};

bool heater_init(struct heater *heater, float kp, float ki, float kd) {
  if (!(kp > 0 && kp <= 10) || !(ki >= 0 && ki <= kp) || !(kd >= 0 && kd < 50))
    return false;
  *heater = (struct heater){.kp = kp, .ki = ki, .kd = kd, .target = 20};
  return true;
}

bool heater_set_target(struct heater *heater, float celsius) {
  if (isnan(celsius) || celsius < 5 || celsius > 110)
    return false;
  if (fabsf(celsius - heater->target) > 10)
    heater->integral = 0;
  heater->target = celsius;
  return true;
}

// A 10 kilohm thermistor below an equal resistor, on 3.3 volts.
static float to_celsius(float volts) {
  float ratio = volts / (3.3f - volts);
  return 1 / (1 / 298.15f + logf(ratio) / 3950) - 273.15f;
}

static float trip(struct heater *heater, enum heater_fault fault) {
  heater->fault = fault;
  heater->integral = 0;
  return 0;
}

// Returns the duty cycle.
float heater_step(struct heater *heater, float volts, float seconds) {
  if (heater->fault != NO_FAULT || !(seconds >= 0.001f && seconds <= 5))
    return 0;
  if (!(volts < 3.25f))
    return trip(heater, SENSOR_OPEN);
  if (volts < 0.05f)
    return trip(heater, SENSOR_SHORT);
  float celsius = to_celsius(volts);
  if (celsius > 120)
    return trip(heater, TOO_HOT);

  float error = heater->target - celsius;
  float slope = heater->has_last ? (celsius - heater->last) / seconds : 0;
  heater->is_settled =
      heater->has_last && fabsf(error) < 0.25f && fabsf(slope) < 0.05f;
  heater->last = celsius;
  heater->has_last = true;

  float duty = heater->kp * error + heater->integral - heater->kd * slope;
  bool winds_up = (duty >= 1 && error > 0) || (duty <= 0 && error < 0);
  if (!winds_up)
    heater->integral += heater->ki * error * seconds;
  if (duty >= 1 && slope < 0.01f)
    heater->stalled_for += seconds;
  else
    heater->stalled_for = 0;
  if (heater->stalled_for > 30)
    return trip(heater, NO_RISE);
  if (duty < 0.02f)
    return 0;
  return duty > 1 ? 1 : duty;
}

bool heater_clear_fault(struct heater *heater) {
  if (heater->fault == TOO_HOT ||
      (heater->fault == NO_RISE && heater->last < 0))
    return false;
  heater->fault = NO_FAULT;
  heater->stalled_for = 0;
  heater->has_last = false;
  return true;
}
