// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds values of the variables for which a condition holds. The condition is
// cut into independent parts; those that the usual values satisfy are left
// alone, and the others are looked up, enumerated or guessed before a solver
// is asked: z3 if there are floats, and otherwise CaDiCaL.

#ifndef GBT_SYMBOLIC_SOLVER_H
#define GBT_SYMBOLIC_SOLVER_H

#include "gbt/Symbolic/Term.h"
#include "llvm/ADT/DenseMap.h"

namespace gbt::sym {

/// A value for each variable: its usual one, unless another is set.
class Assignment {
public:
  void set(Term Variable, uint64_t Value);
  /// The constant that \p T then is.
  Term evaluate(Term T);
  bool satisfies(Term Condition) { return evaluate(Condition).isTrue(); }

private:
  llvm::DenseMap<const Node *, uint64_t> Values;
  llvm::DenseMap<const Node *, Term> Computed;
};

enum class Answer : uint8_t { No, Yes, Unknown };

struct Solution {
  Answer Exists = Answer::Unknown;
  Assignment Values;
};

/// z3 reads a file of the system's when a process first uses it. After this
/// call, solving needs nothing but memory, also in a forked process.
void startSolvers();

class Solver {
public:
  explicit Solver(TermPool &Pool);
  ~Solver();

  /// Spends about \p Most at most.
  Solution solve(Term Condition, Work Most);
  /// Also keeps usual values where it can, and makes the others simple.
  Solution solveNeatly(Term Condition, Work Most);

  TermPool &pool() const { return Pool; }

private:
  struct Implementation;
  TermPool &Pool;
  std::unique_ptr<Implementation> Self;
};

} // namespace gbt::sym

#endif // GBT_SYMBOLIC_SOLVER_H
