static int NAME(int n) {
  return n ? 1 : 2; // COUNTS: term true=1 false=0; term true=0 false=1
}
#undef NAME
