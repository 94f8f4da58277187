// Probes add no copy or move, and shift no destruction: the output is a trace.
// RUN: %measure %s -std=c++11
// RUN: %measure %s -std=c++17
// RUN: %measure %s -std=c++2b -O2

#include <cstdio>
#include <memory>

struct Traced {
  int id;
  Traced(int id) : id(id) { std::printf("make %d\n", id); }
  Traced(const Traced &other) : id(other.id) { std::printf("copy %d\n", id); }
  Traced(Traced &&other) : id(other.id) { std::printf("move %d\n", id); }
  ~Traced() { std::printf("drop %d\n", id); }
  explicit operator bool() const { return std::printf("test %d\n", id), id; }
};

static void conditions(int n) {
  if ((Traced(0) || Traced(n)) && !Traced(0)) // COUNTS: and-then true=1
    std::puts("then");
  std::printf("%d\n", Traced(1) && Traced(2));
  if (Traced held = n) // COUNTS: term true=1 false=0
    std::puts("held");
  while (Traced left = n--) // COUNTS: loop many=1; term true=2 false=0
    if (left.id == 1)
      break;
  for (; Traced left = n++;) { // COUNTS: term true=0 false=1
  }
}

static Traced elided(bool b) { return b ? Traced(1) : Traced(2); }

static Traced named(int n) {
  Traced result(n);
  return result; // COUNTS: return return=1
}

static Traced braced(int n) { return {n}; }
static Traced converted(int n) { return Traced(n).id; }

static std::unique_ptr<int> moved(std::unique_ptr<int> p) { return p; }

static void lvalues(bool b) {
  int x = 0, y = 0;
  (b ? x : y) = 1; // COUNTS: term true=1
  (true ? x : y)++;
  const Traced &extended = b ? Traced(3) : Traced(4);
  int thrown = b ? 1 : throw 0;
  std::printf("%d %d %d %d\n", x, y, extended.id, thrown);
}

static const char *type(bool) { return "bool"; }
static const char *type(int) { return "int"; }

// A constructor template must not take the place of a trivial copy.
struct Greedy {
  int id;
  Greedy() = default;
  template <typename T> Greedy(T &&) : id(-1) {}
};
static Greedy fresh() { return Greedy(); }
static Greedy passed_on() { return fresh(); }

struct Members {
  bool plain, with_temporaries;
  Members(bool a, bool b)
      : plain((a || b) && a), // COUNTS: and-then true=1; term effective-true=1
        with_temporaries((Traced(a) || b) && Traced(5)) {}
};

int main(int argc, char **) {
  conditions(2);
  elided(true), named(6), braced(7), converted(8), moved(nullptr);
  lvalues(true);
  bool yes = argc > 0;
  std::printf("%s %s %d\n", type(yes && yes), type(yes & yes), passed_on().id);
  Members(true, false);
}
