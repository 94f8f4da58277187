// No bound on a loop or a recursion gets into a proof.
//
// RUN: %prove %s

int late(unsigned n) {
  for (unsigned i = 0; i < n; ++i) {
    if (i == 3000000)
      return 1; // => possible
    if (i >= n)
      return 2; // => infeasible
  }
  return 0;
}

int counts_up(int n) {
  int i = 0;
  for (; i < n; ++i)
    if (i < 0)
      return 1; // => infeasible
  if (n > 0 && i != n)
    return 2; // => infeasible
  return 0;
}

int wraps(void) {
  unsigned i = 1;
  while (i > 0)
    ++i;
  return 1; // => possible
}

int late_store(int n) {
  int cells[2] = {0, 0};
  for (int i = 0; i < n; ++i)
    if (i == 500000)
      cells[1] = 1;
  if (cells[1])
    return 1; // => possible
  return 0;
}

int late_pointer(int n) {
  int near = 0, far = 0, *at = &near;
  for (int i = 0; i < n; ++i)
    if (i == 500000)
      at = &far;
  near = far = 0;
  *at = 1;
  if (far)
    return 1; // => possible
  return 0;
}

int nested(int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < 2; ++j)
      ++sum;
  if (sum == 1000000)
    return 1; // => possible
  return 0;
}

int short_loop(unsigned char bits) {
  int ones = 0;
  for (; bits; bits >>= 1)
    ones += bits & 1;
  if (ones > 8)
    return 1; // => infeasible
  if (ones == 8)
    return 2; // => possible
  return 0;
}

static int depth(int n) { return n > 0 ? 1 + depth(n - 1) : 0; }

int deep(int n) {
  if (depth(n) == 10000)
    return 1; // => possible
  if (depth(3) != 3)
    return 2; // => infeasible
  return 0;
}
