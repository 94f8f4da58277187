#ifndef PUMP_H
#define PUMP_H

#include <stdbool.h>

/* Whether the pump should run, given the tank's level in percent. */
bool pump_should_run(int level, bool is_running, bool is_dry);

#endif
