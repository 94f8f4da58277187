// Four products compile the addition of 20, and only two can reach it. One test
// a path and product set makes 7, and joining equal ones leaves 5.
//
// DEFINE: %{generate} = %generate %s -o tests --feature-model %S/Inputs/fee.uvl --cover statement
// DEFINE: %{check} = %family tests %s --call 'fee(-1..12)' --products 6
// RUN: %{generate} && %{check} --most-tests 5
//
// The baselines come to the same verdicts.
// RUN: %{generate} --family-mode products && %{check} --most-tests 13
// RUN: %{generate} --family-mode products-no-reuse && %{check}

int fee(int w) {
  int p = 5;
#if CAP
  if (w > 8)
    return -1; // REACHED: CAP
#endif
#if AIR
  if (w > 10)
    p += 20; // REACHED: AIR && !CAP
#endif
#if GIFT
  p += 2; // REACHED: GIFT
#endif
  return p; // REACHED: 1
}
