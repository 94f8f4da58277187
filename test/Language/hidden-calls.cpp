// Code can leave a statement where no call is written. %measure also requires
// that an optimised build, which has fewer probes, gives the same counts.
//
// RUN: %measure %s -std=c++17 --no-conservation

static int sink;
static volatile bool throws = true;
static int fail() {
  if (throws)
    throw 1;
  return 0;
}

struct Bomb {
  ~Bomb() noexcept(false) { fail(); }
};

struct Pair {
  template <int> int get() const { return fail(); }
};
namespace std {
template <class> struct tuple_size;
template <decltype(sizeof 0), class> struct tuple_element;
template <> struct tuple_size<Pair> {
  static constexpr int value = 1;
};
template <> struct tuple_element<0, Pair> {
  using type = int;
};
} // namespace std

static void binding() {
  ++sink;                // COUNTS: primitive started=1
  auto [first] = Pair(); // COUNTS: primitive started=1
  sink += first;         // COUNTS: primitive started=0
}

struct Base {
  explicit Base(int) { fail(); }
  Base(const Base &) {}
};
struct Heir : Base {
  using Base::Base;
};
static Heir inherited() {
  return Heir(1); // COUNTS: return started=1 return=0
}

thread_local int lazy = fail();
static int local() {
  return lazy; // COUNTS: return started=1 return=0
}

struct Number {
  operator int() const { return fail(); }
};
static void converted(Number given) {
  int both[2] = {given, given}; // COUNTS: primitive started=1
  sink += both[0];              // COUNTS: primitive started=0
}

static bool defaulted(const Bomb & = Bomb()) { return true; }
static void argument(bool first) {
  if (first || defaulted())
    ++sink; // COUNTS: then started=0
}

static void falling(int key) {
  switch (key) {
  case 1: {
    Bomb last;
    ++sink; // COUNTS: primitive started=1
  }
    [[fallthrough]];
  case 2:
    --sink; // COUNTS: primitive started=0
  }
}

template <class T> void scoped() {
  {
    [[maybe_unused]] T local{};
    ++sink; // COUNTS: primitive started=2
  }
  --sink; // COUNTS: primitive started=1
}

template <class T> struct Holder {
  void (*callback)() = [] {
    {
      T local;
      ++sink; // COUNTS: primitive started=1
    }
    --sink; // COUNTS: primitive started=0
  };
};

template <class Code> void attempt(Code run) {
  try {
    run();
  } catch (int) {
  }
}

int main() {
  attempt(binding);
  attempt(inherited);
  attempt(local);
  attempt([] { converted({}); });
  attempt([] { argument(false); });
  attempt([] { falling(1); });
  attempt(scoped<int>);
  attempt(scoped<Bomb>);
  attempt(Holder<Bomb>().callback);
}
