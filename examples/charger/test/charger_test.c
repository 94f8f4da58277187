/* These cases run every line of the charger, but none has a frozen pack. MC/DC
 * shows the gap, and `gbt show` names the case that would close it. */

#include "charger.h"
#include <stdio.h>

static const struct {
  const char *name;
  enum phase now;
  struct reading reading;
  enum phase expected;
} cases[] = {
    {"starts", IDLE, {{3600, 3650, 3600}, 0, 20, true}, CONSTANT_CURRENT},
    {"rests", IDLE, {{4100, 4100, 4100}, 0, 20, true}, IDLE},
    {"goes on",
     CONSTANT_CURRENT,
     {{3900, 3950, 3900}, 2000, 30, true},
     CONSTANT_CURRENT},
    {"fills",
     CONSTANT_CURRENT,
     {{4150, 4200, 4180}, 2000, 30, true},
     CONSTANT_VOLTAGE},
    {"tapers",
     CONSTANT_VOLTAGE,
     {{4200, 4200, 4200}, 400, 30, true},
     CONSTANT_VOLTAGE},
    {"ends", CONSTANT_VOLTAGE, {{4200, 4200, 4200}, 40, 25, true}, IDLE},
    {"overcharged", IDLE, {{4100, 4300, 4100}, 0, 20, true}, FAULT},
    {"hot", CONSTANT_CURRENT, {{3900, 3900, 3900}, 2000, 50, true}, FAULT},
    {"stays off", FAULT, {{3900, 3900, 3900}, 0, 20, true}, FAULT},
    {"unplugged", FAULT, {{3900, 3900, 3900}, 0, 20, false}, IDLE},
};

int main(void) {
  int failures = 0;
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    if (next_phase(cases[i].now, &cases[i].reading) != cases[i].expected) {
      printf("failed: %s\n", cases[i].name);
      failures++;
    }
  }
  return failures != 0;
}
