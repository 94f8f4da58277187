/* A crossing with an induction loop in each road. A loop that signals for ten
 * minutes without a break is taken to be broken, and the lights then blink.
 *
 *   gbt generate traffic_light.c --init light_init --step light_step -o tests
 */

#include <stdbool.h>

enum phase {
  MAIN_GREEN,
  MAIN_YELLOW,
  MAIN_CLEARING,
  SIDE_GREEN,
  SIDE_YELLOW,
  SIDE_CLEARING,
  BLINKING
};

struct light {
  enum phase phase;
  int timer;
  /* For how many seconds each loop has signalled. */
  int main_busy, side_busy;
};

void light_init(struct light *light) {
  light->phase = MAIN_GREEN;
  light->timer = light->main_busy = light->side_busy = 0;
}

/* To be called once a second. */
enum phase light_step(struct light *light, bool main_loop, bool side_loop,
                      bool night) {
  static const int seconds[] = {30, 3, 2, 20, 3, 2};
  if (light->phase == BLINKING)
    return BLINKING;
  light->main_busy = main_loop ? light->main_busy + 1 : 0;
  light->side_busy = side_loop ? light->side_busy + 1 : 0;
  if (light->main_busy >= 600 || light->side_busy >= 600) {
    light->phase = BLINKING;
  } else if (!(night && light->phase == MAIN_GREEN && !side_loop) &&
             ++light->timer >= seconds[light->phase]) {
    light->timer = 0;
    light->phase = (enum phase)((light->phase + 1) % BLINKING);
  }
  return light->phase;
}
