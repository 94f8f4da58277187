// The probe behind the operand of a return changes neither value nor type.
// RUN: %measure %s -std=c++17

#include <cstdio>
#include <type_traits>

struct Buffer {
  char data[64] = {};
  char *cursor = data;
};
static Buffer in_place() { return Buffer(); } // COUNTS: return return=1

struct Small {
  int n;
};
static const Small constant() { return {1}; }
static decltype(auto) deduced() { return constant(); } // COUNTS: return return=1
static_assert(std::is_const_v<decltype(deduced())>);

// Looking for a function by this argument would instantiate Holder<Incomplete>.
struct Incomplete;
template <typename T> struct Holder {
  T held;
};
static Holder<Incomplete> *none() { return nullptr; }
static Holder<Incomplete> *passed() { return none(); } // COUNTS: return return=1

int main() {
  Buffer buffer = in_place();
  std::printf("%d %d %d\n", buffer.cursor == buffer.data, deduced().n, !passed());
}
