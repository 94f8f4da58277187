// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Follows decisions through the clauses that they leave only one way to
// satisfy. That finds most of what a decision implies or rules out, at a small
// part of the cost of solving. What it lets pass may still have no solution.

#ifndef GBT_LIB_FEATURES_PROPAGATOR_H
#define GBT_LIB_FEATURES_PROPAGATOR_H

#include "Solver.h"

namespace gbt {

/// Numbers the literals densely; an index and that of its negation differ in
/// the lowest bit.
inline unsigned indexOf(Literal L) { return 2 * std::abs(L) + (L < 0); }

class Propagator {
public:
  /// \p S must have a solution.
  explicit Propagator(const Solver &S);

  /// Adds a clause that follows from the others. No decision may be in force.
  void learn(Clause C);

  /// If \p L leads to a conflict, returns false and changes nothing.
  bool decide(Literal L);
  bool holds(Literal L) const { return Holds[indexOf(L)]; }
  bool isOpen(Literal L) const { return !holds(L) && !holds(-L); }

  /// What the decisions in force say and imply, in the order of discovery.
  ArrayRef<Literal> trail() const { return Trail; }
  /// Goes back to when the trail had \p Size literals.
  void undo(size_t Size = 0);

private:
  void assign(Literal L);
  bool visitWatchers(Literal Falsified);

  /// The first two literals of each are the watched ones.
  std::vector<Clause> Clauses;
  std::vector<std::vector<unsigned>> Watchers;
  std::vector<char> Holds;
  std::vector<Literal> Trail;
};

/// Solves with all of \p Required, which must be possible, and with as many of
/// \p Wanted as go with them, the earlier ones first.
void solveNear(Solver &S, Propagator &P, ArrayRef<Literal> Required,
               ArrayRef<Literal> Wanted);

/// One attempt at that. If it fails, \p S keeps its last solution, and \p P has
/// learned why.
bool tryNear(Solver &S, Propagator &P, ArrayRef<Literal> Required,
             ArrayRef<Literal> Wanted);

} // namespace gbt

#endif // GBT_LIB_FEATURES_PROPAGATOR_H
