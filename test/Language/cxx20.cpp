// RUN: %measure %s -std=c++2b

#include <compare>
#include <concepts>
#include <cstdio>
#include <string>
#include <type_traits>

consteval int immediate(int n) { // FUNCTION: function 0/0, branch 0/0
  if (n > 0 && n < 5)
    return 1;
  return 2;
}

constexpr int if_consteval() { // FUNCTION: statement 2/2, branch 1/1
  if consteval {
    return immediate(1);
  } else {
    return 2;
  }
}

constexpr int asks(int n) { // FUNCTION: statement 4/4, branch 2/2
  if (std::is_constant_evaluated())
    return 0;
  if !consteval {
    n++;
  }
  return n;
}

constexpr std::string text(int n) {
  return std::string(n, 'a'); // COUNTS: return return=1
}
static_assert(if_consteval() == 1 && asks(1) == 0);

// Unevaluated code is no obligation.
template <typename T>
concept Small = sizeof(T) < 9 && requires(T t) { // COUNTS: none
  t && t;                                        // COUNTS: none
  [] { return 1; };                              // COUNTS: none
};
using Closure = decltype([] { return 1; }); // COUNTS: none

template <Small T>
  requires(std::integral<T> || std::floating_point<T>) // COUNTS: none
int constrained(T t) noexcept(sizeof(T) > 1 && true) { // FUNCTION: condition 1/2
  if (t > 0) [[likely]]
    return 1;
  else [[unlikely]] {
    return 0;
  }
}

struct Version {
  int major;
  static consteval int first() { return 1; } // FUNCTION: function 0/0, line 0/0
  auto operator<=>(const Version &) const = default; // COUNTS: none
};

static int attributes(int n) {
  [[maybe_unused]] auto [major] = Version{n}; // COUNTS: primitive started=1
  switch (int k = n + 1; k) {
  [[likely]] case 2: // COUNTS: case dispatched=1
    n++;
    [[fallthrough]];
  default:
    n++;
  }
  for (int base = n; int step : {1, 2}) // COUNTS: loop many=1
    n += base + step;
  return Version{n} < Version{9} && n; // COUNTS: and-then false=1
}

int main(int argc, char **) {
  std::printf("%d %d %d\n", immediate(1), if_consteval(), asks(argc));
  std::printf("%s %d %d\n", text(argc).c_str(), constrained(1), attributes(1));
  return Version::first() - 1;
}
