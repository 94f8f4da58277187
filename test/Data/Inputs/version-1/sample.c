#define IN_RANGE(x) ((x) > 0 && (x) < 9)

int sample(int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) {
    if ((i == 1 || i == 2) && IN_RANGE(n))
      continue;
    switch (i) {
    case 0:
      sum += n > 3 ? 2 : 1;
      break;
    case 7:
      goto done;
    }
  }
#ifdef ABSENT
  sum = 0;
#endif
done:
  return sum;
}

int unused(int a, int b) { return (a > 0) & (b > 0); }
