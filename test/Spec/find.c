// All counters of one call, in which a loop is left by continue and by return.
//
// RUN: %measure %s
// RUN: %measure %s -O2 --option mode=atomic

static int find(const int *v, int n, int k) {
  // COUNTS: body started=1 normal=0 continue=0 return=1 break=0 abrupt=0
  for (int i = 0; i < n; i++) {
    // COUNTS: loop started=1 normal=0 continue=0 return=1 break=0 abrupt=0
    // COUNTS: loop zero=0 one=0 many=1
    // COUNTS: term started=3 true=3 false=0
    // COUNTS: body started=3 normal=1 continue=1 return=1 break=0 abrupt=0
    if (v[i] < 0) continue;
    // COUNTS: if started=3 normal=2 continue=1 return=0 break=0 abrupt=0
    // COUNTS: term started=3 true=1 false=2
    // COUNTS: then started=1 normal=0 continue=1 return=0 break=0 abrupt=0
    // COUNTS: continue started=1 normal=0 continue=1 return=0 abrupt=0
    // COUNTS: else started=2 normal=2 continue=0 return=0 break=0 abrupt=0
    if (v[i] == k || k == 0)
      // COUNTS: if started=2 normal=1 continue=0 return=1 break=0 abrupt=0
      // COUNTS: or-else started=2 true=1 false=1
      // COUNTS: term started=2 true=1 false=1; term started=1 true=0 false=1
      // COUNTS: else started=1 normal=1 continue=0 return=0 break=0 abrupt=0
      return i;
      // COUNTS: then started=1 normal=0 continue=0 return=1 break=0 abrupt=0
      // COUNTS: return started=1 normal=0 continue=0 return=1 abrupt=0
  }
  return -1; // COUNTS: return started=0 normal=0 continue=0 return=0 abrupt=0
}

int main(void) {
  const int v[] = {-1, 5, 7};
  return find(v, 3, 7) != 2;
}
