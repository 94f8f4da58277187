// RUN: %measure %s -std=c++98

#include <cstdio>
#include <string>

template <int N> struct Sized {
  static int get() {
    const int size = N > 1 ? N : 1;
    char array[size];
    return sizeof array;
  }
};

static std::string &name() {
  static std::string text("name");
  return text.append("!"); // COUNTS: return return=1
}

static std::string copy(int a, int b) {
  if ((a || b) && a < 5) // COUNTS: and-then true=1
    return name();       // COUNTS: return return=1
  return "";
}

int main() { std::printf("%s %d\n", copy(1, 0).c_str(), Sized<2>::get()); }
