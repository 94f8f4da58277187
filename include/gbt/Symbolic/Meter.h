// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Work is counted and never timed, so that an answer is the same on every run.

#ifndef GBT_SYMBOLIC_METER_H
#define GBT_SYMBOLIC_METER_H

#include <algorithm>
#include <cstdint>

namespace gbt::sym {

/// A unit is about a nanosecond.
using Work = uint64_t;
constexpr Work Microsecond = 1000, Millisecond = 1000 * Microsecond;

class Meter {
public:
  explicit Meter(Work Limit) : Limit(Limit) {}

  void charge(Work Amount) { Spent += Amount; }
  Work spent() const { return Spent; }
  Work left() const { return Limit - std::min(Spent, Limit); }
  bool isExhausted() const { return Spent >= Limit; }

  /// While it lives, no more than \p Share is left.
  class Ration {
  public:
    Ration(Meter &Of, Work Share) : Of(Of), Before(Of.Limit) {
      Of.Limit = Of.Spent + std::min(Share, Of.left());
    }
    Ration(const Ration &) = delete;
    ~Ration() { Of.Limit = Before; }

  private:
    Meter &Of;
    Work Before;
  };

private:
  Work Spent = 0, Limit;
};

} // namespace gbt::sym

#endif // GBT_SYMBOLIC_METER_H
