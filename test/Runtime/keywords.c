// The runtime works in a build that defines keywords away, and the program
// still sees those definitions.

// DEFINE: %{away} = -Dregister= -Dvolatile= -Dconst= -Dstatic= -D__inline__=
// DEFINE: %{gnu} = '-D__attribute__(x)=' '-D__asm__(x)=' -D__extension__=
// RUN: %measure %s %{away} %{gnu} -Wno-unused-variable

static int is_set(register int n) { // FUNCTION: statement 2/2, mcdc 0/2
  __asm__("no instruction") int *p = &n;
  return *p > 0 && *p < 9;
}

int main(void) { return is_set(0); }
