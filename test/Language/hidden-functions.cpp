// A lambda or a class counts wherever it is written, or the report lists it.
// RUN: %measure %s -std=c++20
// RUN: %gbt report plugin --root %S | FileCheck %s

using Closer = decltype([](int *p) { if (p) *p = 0; }); // FUNCTION: branch 1/2

template <auto F> int with(int n) { return F(n); }

// CHECK: [[@LINE+1]]:{{.*}} not measured: a lambda in a template's types
template <auto F = [](int n) { return n; }> int by_default(int n) { return F(n); }

struct Initialised {
  bool value;
  constexpr Initialised(int a, int b, int c) : value((a || b) && c) {} // FUNCTION: term 1/6
};
static_assert(Initialised(1, 0, 1).value);

int main(int argc, char **) {
  Closer{}(&argc);
  using Local = decltype([](int n) { return n && n > 1; }); // COUNTS: and-then false=1
  for (struct { int next() { return 0; } } s; s.next();) // FUNCTION: function 1/1
    argc++;
  argc += with<[](int n) { return n ? 1 : 0; }>(argc); // COUNTS: term false=1
  return by_default(argc) + Local{}(argc) + Initialised(1, 0, argc).value;
}
