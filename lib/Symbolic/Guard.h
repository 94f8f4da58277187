// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The condition under which a state is reached, kept as the chain of decisions
// that led there. States that merge keep their common start.
//
// When all the states that a guard forked into have met again, their guard is
// that one, however tangled the paths between. To see this without reasoning,
// each guard has a *share*: a fork splits it at a pseudo-random point, and a
// merge adds the shares up, modulo 2^64.

#ifndef GBT_LIB_SYMBOLIC_GUARD_H
#define GBT_LIB_SYMBOLIC_GUARD_H

#include "gbt/Symbolic/Term.h"
#include <deque>

namespace gbt::sym {

/// Null stands for false.
struct Guard {
  const Guard *Parent = nullptr;
  /// Whole is the conjunction of Last and the parent's.
  Term Last = Term::truth(true), Whole = Term::truth(true);
  uint64_t Share = 1;
  uint32_t Depth = 0;
};

/// A constant if the latest decisions of \p G settle \p Condition, and
/// otherwise \p Condition.
Term under(const Guard &G, Term Condition);

class Guards {
public:
  const Guard *always() const { return &All.front(); }
  const Guard *narrow(const Guard *G, Term Condition);

  struct Joined {
    const Guard *Either;
    /// Given Either, whether it is the first.
    Term IsFirst;
  };
  /// The two exclude each other.
  Joined join(const Guard *A, const Guard *B);

private:
  const Guard *add(const Guard *Parent, Term Last, uint64_t Share);

  std::deque<Guard> All{1};
};

} // namespace gbt::sym

#endif // GBT_LIB_SYMBOLIC_GUARD_H
