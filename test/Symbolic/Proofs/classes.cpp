// Other code may instantiate a template, override a function, or throw.
//
// RUN: %prove %s -- -std=c++17

#include <array>
#include <new>

template <int N> int above(unsigned char c) {
  int limit = N;
  if (c > limit)
    return 1; // => possible: a template may have other instances
  auto inner = [=] {
    if (c > N + limit)
      return 1; // => possible
    return 0;
  };
  return inner();
}

template <int N> struct Box {
  unsigned char held;
  int member() const {
    int limit = N;
    if (held > limit)
      return 1; // => possible
    return 0;
  }
  friend int befriended(Box box) {
    int limit = N;
    if (box.held > limit)
      return 1; // => possible
    return 0;
  }
  struct Inner {
    static int nested(unsigned char c) {
      int limit = N;
      if (c > limit)
        return 1; // => possible
      return 0;
    }
  };
};

int instances(unsigned char c) {
  auto generic = [](auto n) {
    if (n + 1 > 300)
      return 1; // => possible
    return 0;
  };
  Box<255> box{c};
  if (above<255>(c) || box.member() || befriended(box) || generic(c) ||
      Box<255>::Inner::nested(c))
    return 1; // => infeasible
  return 0;
}

struct Shape {
  virtual int corners() const { return 0; }
};

int overridden(const Shape &shape) {
  if (shape.corners() == 4)
    return 1; // => possible
  Shape own;
  const Shape &known = own;
  if (known.corners() == 4)
    return 2; // => infeasible
  return 0;
}

void elsewhere();
int asked();
void quiet() noexcept;

// Clang emits an inline function after the stubs, which throw nothing.
inline int catches() {
  try {
    elsewhere();
  } catch (int) {
    return 1; // => possible
  }
  try {
    return asked();
  } catch (...) {
    return 2; // => possible
  }
}

int uses_catches() { return catches(); }

int cannot_catch() {
  try {
    quiet();
  } catch (...) {
    return 1; // => infeasible
  }
  return 0;
}

int out_of_memory() {
  try {
    delete new int;
  } catch (const std::bad_alloc &) {
    return 1; // => possible
  }
  int *perhaps = new (std::nothrow) int;
  if (!perhaps)
    return 2; // => possible
  return 0;
}

struct Sets {
  int &flag;
  ~Sets() { flag = 1; }
};

int unwinds() {
  int flag = 0;
  try {
    Sets guard{flag};
    elsewhere();
    return 0;
  } catch (...) {
  }
  if (flag)
    return 1; // => possible
  return 2;
}

struct Cache {
  mutable int hits;
};
const Cache cache = {0};

int mutated() {
  if (cache.hits)
    return 1; // => possible
  return 0;
}

int initialised_once(int n) {
  static const int first = n;
  if (first != n)
    return 1; // => possible
  return 0;
}

struct Base {
  Base(int n) : kept(n) {
    if (n > 5 && n < 3)
      kept = 0; // => infeasible
    if (n == 4)
      kept = 1; // => possible
  }
  int kept;
};

struct Middle : virtual Base {
  Middle() : Base(1) {
    if (kept != 1)
      kept = 2; // => possible
  }
};

// Only gbt's build has the assertion in operator[].
const int *unchecked(const std::array<int, 2> &cells, unsigned i) {
  const int *end = &cells[i];
  if (i == 2)
    return nullptr; // => possible
  return end;
}
