// Each kind of arm that becomes a branch, and each kind of feature.
//
// RUN: %generate %s -o tests --features A,B,ENABLE_C,LEVEL=1..2,turbo
// RUN: %family tests %s --products 32 --sample 10 --call 'labels(0..5)' \
// RUN:   --call 'chain(0..10)' --call 'values(-1..6)'

int turbo;

int labels(int k) {
  int r = 0;
  switch (k) {
  case 1:
    r = 1;
#ifdef A
  case 2:
    r += 2;
    break;
#endif
#ifdef B
  case 3:
  case 4:
    if (k == 3)
      r = 30;
    break;
#endif
  default:
    r += 100;
  }
  return r;
}

int chain(int k) {
#ifdef A
  if (k == 1)
    return 1;
  else
#endif
#ifdef B
  if (k < 3)
    return 5;
  else
#endif
  if (k == 2)
    return 7;
#if LEVEL > 1
  else if (k == 9)
    return 8;
#endif
  else if (k > 8)
    return 9;
  return 0;
}

int values(int x) {
#ifdef A
  int low = 0;
#endif
  if (ENABLE_C && x < 0)
    return -1;
#ifdef A
  low = x & 3;
  if (low == LEVEL)
    goto done;
#endif
  if (turbo)
    x = x > 4 ? 4 : x;
#ifdef A
done:
#endif
  return x;
}
