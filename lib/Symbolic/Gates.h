// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A circuit of Boolean gates, kept as clauses in CaDiCaL. Gates are folded as
// they are made, and equal ones are identical.

#ifndef GBT_LIB_SYMBOLIC_GATES_H
#define GBT_LIB_SYMBOLIC_GATES_H

#include "gbt/Symbolic/Solver.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace gbt::sym {

/// A literal. The positive ones are those that hold for the usual values, so
/// that the solver, which tries those first, starts from a consistent circuit.
using Bit = int;
constexpr Bit One = 1, Zero = -1;

class Gates {
public:
  explicit Gates(Meter &Effort);
  ~Gates();

  Bit input(bool Usual);
  Bit both(Bit A, Bit B);
  Bit either(Bit A, Bit B) { return -both(-A, -B); }
  Bit differ(Bit A, Bit B);
  Bit choose(Bit If, Bit Then, Bit Else);
  /// For all later queries.
  void require(Bit Holds) { addClause({Holds}); }

  void requireAny(ArrayRef<Bit> Bits) { addClause(Bits); }
  /// Many queries will be about it.
  void keep(Bit B);

  /// Spends what is left on the meter, at most. If \p AnyOf has any bits, one
  /// of them is to hold as well.
  Answer solve(ArrayRef<Bit> Assumed, ArrayRef<Bit> AnyOf = {});
  /// After a Yes.
  bool valueOf(Bit B);
  /// After a No, whether it rests on this assumption.
  bool needed(Bit Assumed);
  ArrayRef<Bit> inputs() const { return Inputs; }
  size_t size() const { return Last; }

private:
  struct Engine;

  Bit add(bool Usual);
  void addClause(ArrayRef<Bit> Bits);

  Meter &Effort;
  std::unique_ptr<Engine> Sat;
  Bit Last = One;
  std::vector<Bit> Inputs;
  llvm::DenseMap<std::pair<Bit, Bit>, Bit> Ands, Xors;
  llvm::DenseMap<std::tuple<Bit, Bit, Bit>, Bit> Choices;
};

} // namespace gbt::sym

#endif // GBT_LIB_SYMBOLIC_GATES_H
