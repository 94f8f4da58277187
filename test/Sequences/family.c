// Sequences for a family. Without LATCH the lamp goes out after five ticks, and
// with it only by `acknowledge`, which the other products lack. So the lamp is
// lit for long in just those with LATCH, and is put out early in just those with
// REMOTE.
//
// DEFINE: %{steps} = --step tick acknowledge --cover statement
// RUN: %generate %s -o tests %{steps} --features LATCH,REMOTE | grep ' 0 unknown'
// RUN: %family tests %s --products 4

static int lit, acknowledged;

#ifdef REMOTE
void acknowledge(void) { acknowledged = 1; }
#endif

int tick(int alarm) {
  if (lit && acknowledged)
    lit = 0; // REACHED: REMOTE
  else if (lit ? lit < 30 : alarm)
    ++lit;
#ifndef LATCH
  if (lit > 5)
    lit = 0;
#endif
  acknowledged = 0;
  if (lit == 30)
    return 2; // REACHED: LATCH
  return lit > 0;
}
