// An optimised function that ends by calling itself still needs no stack.
// RUN: %measure %s -std=c11 -O2

static long sum(long n, long total) {
  if (n == 0)
    return total;
  return sum(n - 1, total + 1); // COUNTS: return started=10000000 unobserved=10000000
}

int main(void) { return sum(10000000, 0) != 10000000; }
