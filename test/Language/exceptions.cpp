// RUN: %measure %s -std=c++11
// RUN: %measure %s -std=c++20 -O2

#include <cstdio>
#include <cstdlib>
#include <string>

static int risky(int n) {
  if (n)
    throw n; // COUNTS: throw abrupt=6
  return 0;
}

// Calls that may throw add no branches.
static void handlers() { // FUNCTION: branch 1/2, catch 1/2
  try {                  // COUNTS: try normal=1; protected abrupt=1
    risky(1);
    std::puts("lost"); // COUNTS: primitive started=0
  } catch (long) {     // COUNTS: handler started=0
    std::abort();
  } catch (int) { // COUNTS: handler started=1 normal=1
  }
  std::puts("after"); // COUNTS: primitive started=1
}

static void cannot_throw(int n) {
  try {
    n++;
  } catch (...) { // COUNTS: handler started=0
    std::abort();
  }
  std::printf("%d\n", n); // COUNTS: primitive started=1
}

static int whole_body(int n) try { // COUNTS: try started=2 return=2
  for (int i = 0; i < n + 1; i++)  // COUNTS: loop one=1 abrupt=1
    risky(n);
  return 0;
} catch (int thrown) { // COUNTS: handler started=1
  while (thrown < 3)   // COUNTS: loop many=1
    thrown++;
  return thrown;
}

struct Member {
  int value;
  Member(int n) try : value(n > 0 ? risky(n) : 0) { // COUNTS: term true=1 false=1
  } catch (...) { // COUNTS: handler started=1
    std::puts("rethrown");
  }
};

static std::string object(int n) {
  for (int i = 0; i < n + 1; i++)     // COUNTS: loop started=3 one=2 abrupt=1
    return std::to_string(risky(n));  // COUNTS: return return=2 abrupt=1
  return "";
}

static int &reference(int n) {
  static int slots[1];
  return slots[risky(n)]; // COUNTS: return return=1 abrupt=1
}

static void nothing(int n) {
  return void(risky(n)); // COUNTS: return return=1 abrupt=1
}

// An exception that is already on its way does not hide a return.
struct Unwinding {
  ~Unwinding() { object(0); }
};

template <typename Call> static void both_ways(Call call) {
  call(0);
  try {
    call(1);
  } catch (int) {
  }
}

int main() {
  handlers();
  cannot_throw(0);
  std::printf("%d %d\n", whole_body(0), whole_body(1));
  both_ways([](int n) { Member m(n); });
  both_ways(object);
  both_ways(reference);
  both_ways(nothing);
  try {
    Unwinding u;
    throw 1;
  } catch (int) {
  }
}
