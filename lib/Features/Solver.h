// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A solver for propositional clauses, which keeps what it has learned from one
// question to the next. Only Solver.cpp knows that it is CaDiCaL.

#ifndef GBT_LIB_FEATURES_SOLVER_H
#define GBT_LIB_FEATURES_SOLVER_H

#include "gbt/Support/LLVM.h"
#include "llvm/ADT/BitVector.h"
#include <memory>
#include <vector>

namespace gbt {

/// A variable, counted from 1, or minus that for its negation.
using Literal = int;
using Clause = SmallVector<Literal, 4>;

class Solver {
public:
  Solver();
  ~Solver();

  Literal addVariable() { return ++Variables; }
  void addClause(ArrayRef<Literal> Literals);
  unsigned variableCount() const { return Variables; }
  ArrayRef<Clause> clauses() const { return Clauses; }

  /// Whether the clauses and \p Assumptions can all hold.
  bool solve(ArrayRef<Literal> Assumptions = {});
  /// In the last solution, which must be younger than the variable.
  bool holds(Literal L) const { return Solution[std::abs(L)] == (L > 0); }
  /// Right after solve() has failed: whether its proof used \p Assumption.
  bool isToBlame(Literal Assumption);

private:
  struct Engine;
  std::unique_ptr<Engine> Inner;
  int Variables = 0;
  std::vector<Clause> Clauses;
  llvm::BitVector Solution;
};

} // namespace gbt

#endif // GBT_LIB_FEATURES_SOLVER_H
