// A template is one function, covered by the union of its instantiations.
// RUN: %measure %s -std=c++17
// RUN: %measure %s -std=c++2b

#include <cstdio>
#include <type_traits>
#include <vector>

template <typename T> T larger(T a, T b) { // FUNCTION: branch 2/2
  if (a > b)                               // COUNTS: term true=1 false=1
    return a;
  return b;
}

template <typename T> T unused(T a) { // FUNCTION: function 0/1, statement 0/1
  return a;
}

template <typename T> struct Box {
  T value;
  bool both(T other) const { return value && !other; } // COUNTS: and-then true=1
  void never() {} // FUNCTION: function 0/1
  friend bool operator==(Box a, Box b) { return a.value == b.value; } // COUNTS: return started=1
};

template <typename T> int kept(T) { // FUNCTION: branch 2/2, statement 3/3
  if constexpr (std::is_integral_v<T>)
    return 1;
  else
    return 2;
}

template <typename T> int discarded(T t) { // FUNCTION: branch 1/1, statement 2/2
  if constexpr (std::is_integral_v<T>)
    return t;
  else
    return t.size();
}

template <int N> int by_value() { // FUNCTION: branch 2/2, conditional 0/0
  const int size = N > 1 ? 2 : 1;
  int array[size] = {};
  if (N > 1 && N < 5)
    return array[0];
  return sizeof array;
}

template <int N> int selected() { // FUNCTION: branch 4/4, loop 0/0
  int sum = 0;
  for (int i = 0; i < N; i++)
    sum += i;
  switch (N) {
  case 1:
    return sum;
  case 2:
    return 2;
  default:
    return 3;
  }
}

struct Logic {
  int calls;
};
static Logic operator&&(Logic a, Logic b) { return {a.calls + b.calls}; }
static Logic operator!(Logic a) { return {-a.calls}; }

// An overloaded operator is a call, which evaluates both sides.
template <typename T> T overloaded(T a, T b) { // FUNCTION: condition 0/0
  return a && !b;
}
template <typename T> bool built_in(T a, T b) { // FUNCTION: condition 2/4
  return a && b;
}

template <typename... T> bool folded(T... values) {
  return ((values > 0 && values < 9) && ...); // COUNTS: and-then true=2 false=1
}

template <typename T> decltype(auto) element(T &container) {
  return container.at(0); // COUNTS: return return=2
}

template <typename T> int split_brackets() {
  if (std::is_same_v<T, std::vector<int>>)
    return 1;
  return sizeof(T) > 1 && std::is_class_v<std::vector<std::vector<T>>>;
}

int main() {
  std::printf("%d %g\n", larger(2, 1), larger(1.0, 2.0));
  std::printf("%d %d\n", Box<int>{1}.both(0), Box<int>{1} == Box<int>{2});
  std::printf("%d %d %d\n", kept(1), kept(1.0), discarded(1));
  std::printf("%d %d\n", by_value<1>(), by_value<2>());
  std::printf("%d %d\n", overloaded(Logic{1}, Logic{3}).calls, overloaded(1, 0));
  std::printf("%d %d %d\n", built_in(1, 1), folded(1, 2, 30), split_brackets<int>());
  std::printf("%d %d\n", selected<1>(), selected<3>());
  std::vector<int> numbers = {1};
  std::vector<bool> bits = {false};
  element(numbers) = 5;
  element(bits) = true;
  std::printf("%d %d\n", numbers[0], int(bits[0]));
}
