// A lambda is a function, and so is a member of a local class.
// RUN: %measure %s -std=c++17

#include <algorithm>
#include <cstdio>
#include <vector>

static auto global = [](int n) { return n > 0 && n < 5; }; // COUNTS: and-then true=1

struct Defaults {
  int n = [] { return 1; }();                 // COUNTS: return started=1
  int get(int k = [] { return 2; }()) const { // COUNTS: return started=1
    return n + k;
  }
};

template <typename T> int in_a_template(T t) {
  auto twice = [&](auto k) { return t ? 2 * k : 0; }; // COUNTS: term true=2 false=2
  return twice(1) + int(twice(1.5));
}

int main(int argc, char **) {
  std::vector<int> v = {3, 1, 2};
  auto never = [] { return 0; }; // FUNCTION: function 0/1
  (void)never;
  int total = 0;
  for (int n : v) { // COUNTS: loop many=1; term true=3 false=1
    auto add = [&, big = n > 1 && argc] { // COUNTS: and-then true=2 false=1
      for (int i = 0; i < n; i++)         // COUNTS: loop one=1 many=2
        total += big;
    };
    add();
  }
  for (int n : v) // COUNTS: loop one=1; term true=1 false=0
    if (n)
      break;
  struct Local {
    static bool odd(int n) { return n % 2; } // COUNTS: return started=3
  };
  constexpr auto square = [](int n) { return n * n; }; // COUNTS: return started=1
  static_assert(square(2) == 4);
  if (auto odd = std::count_if(v.begin(), v.end(), Local::odd); odd > 1) // COUNTS: term true=1
    total += square(argc);
  std::printf("%d %d %d %d\n", total, global(1), Defaults().get(),
              in_a_template(1) + in_a_template(false));
}
