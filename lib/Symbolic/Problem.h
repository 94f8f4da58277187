// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One independent part of a query, laid out to be evaluated many times, and the
// ways to solve it.

#ifndef GBT_LIB_SYMBOLIC_PROBLEM_H
#define GBT_LIB_SYMBOLIC_PROBLEM_H

#include "Node.h"
#include "gbt/Symbolic/Solver.h"
#include <vector>

namespace gbt::sym {

/// Parallel to Problem::variables().
using Point = std::vector<uint64_t>;

class Problem {
public:
  Problem(TermPool &Pool, ArrayRef<Term> Conditions);

  ArrayRef<Term> conditions() const { return Conditions; }
  ArrayRef<const Node *> variables() const { return Variables; }
  /// Operands first, and without the variables.
  ArrayRef<const Node *> operations() const { return Operations; }
  bool hasFloats() const { return HasFloats; }
  Point usualPoint() const;
  /// How many of the conditions do not hold.
  size_t violations(const Point &At);
  /// What a call of violations() takes.
  Work cost() const { return Cost; }
  /// What it takes to try every point; the greatest Work if they are many.
  Work enumerationCost() const;
  Meter &meter() const { return Pool.meter(); }

private:
  TermPool &Pool;
  std::vector<Term> Conditions;
  std::vector<const Node *> Variables, Operations;
  /// Of the variables, the operations and the constants, in this order.
  std::vector<Term> Values;
  std::vector<std::array<uint32_t, 3>> Operands;
  std::vector<uint32_t> Roots;
  Work Cost = 50;
  bool HasFloats = false;
};

/// Tries every point, if they are few enough for \p Most.
Answer enumerate(Problem &P, Work Most, Point &Found);
/// Tries points made of the constants in the problem.
Answer guess(Problem &P, Work Most, Point &Found);
/// Moves a solution towards usual and simple values.
void neaten(Problem &P, Work Most, Point &Solved);

/// For problems without floats.
class Circuits {
public:
  struct Circuit;

  Circuits();
  ~Circuits();
  /// Spends what is left on the problem's meter, at most.
  Answer solve(const Problem &P, Point &Found);

private:
  Circuit &chooseFor(const Problem &P);

  /// The latest to be used comes first.
  SmallVector<std::unique_ptr<Circuit>> Kept;
};

class Z3 {
public:
  Z3();
  ~Z3();
  /// Spends what is left on the problem's meter, at most.
  Answer solve(const Problem &P, Point &Found);

private:
  struct Translator;
  std::unique_ptr<Translator> Self;
};

} // namespace gbt::sym

#endif // GBT_LIB_SYMBOLIC_PROBLEM_H
