int grade(int score, int bonus) {
  if (score >= 90 || (score >= 80 && bonus))
    return 1;
  return 0;
}

int unused(int n) {
  while (n > 0)
    n--;
  return n;
}
