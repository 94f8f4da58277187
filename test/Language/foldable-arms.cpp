// Clang would run both arms of each of these, also where they are no items.
// RUN: %measure %s -std=c++11
// RUN: %measure %s -std=c++17 -O2

constexpr int taken(int n) { return n; }   // COUNTS: return started=5
constexpr int skipped(int n) { return n; } // COUNTS: return started=0

int flag = 1;
static int global = flag ? taken(1) : skipped(2);

struct Defaults {
  int chooser = flag;
  int member = chooser ? taken(1) : skipped(2);
  int get(int n = flag ? taken(1) : skipped(2)) const { return n + member; }
};

struct Literal {
  int value;
  constexpr Literal(int n) : value(n ? taken(1) : skipped(2)) {}
};
static_assert(Literal(0).value == 2, "");

__attribute__((no_profile_instrument_function)) static int unmeasured() {
  return flag ? taken(1) : skipped(2);
}

int main() {
  return global + Defaults().get() + Literal(flag).value + unmeasured() - 5;
}
