// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Random choices that are the same with every standard library.

#ifndef GBT_LIB_GENERATE_SEARCH_RANDOM_H
#define GBT_LIB_GENERATE_SEARCH_RANDOM_H

#include <cstdint>
#include <iterator>
#include <random>

namespace gbt {

class Random {
public:
  explicit Random(uint64_t Seed) : Engine(Seed) {}

  uint64_t bits() { return Engine(); }
  /// 0 if \p End is.
  uint64_t below(uint64_t End) { return __uint128_t(Engine()) * End >> 64; }
  bool percent(unsigned Share) { return below(100) < Share; }
  /// Below \p End, and more often small than large.
  uint64_t low(uint64_t End) { return below(below(End) + 1); }

  /// \p From must not be empty.
  template <typename Range> decltype(auto) pick(Range &&From) {
    return *std::next(std::begin(From), below(std::size(From)));
  }
  template <typename Range> decltype(auto) pickEarly(Range &&From) {
    return *std::next(std::begin(From), low(std::size(From)));
  }

private:
  std::mt19937_64 Engine;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEARCH_RANDOM_H
