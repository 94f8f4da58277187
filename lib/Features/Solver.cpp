// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Solver.h"
#include <cadical.hpp>

namespace gbt {

struct Solver::Engine : CaDiCaL::Solver {};

Solver::Solver() : Inner(std::make_unique<Engine>()) {
  Inner->set("quiet", 1);
  // The questions are many and easy, and each would have to undo this.
  Inner->set("inprocessing", 0);
}

Solver::~Solver() = default;

void Solver::addClause(ArrayRef<Literal> Literals) {
  Clauses.emplace_back(Literals);
  for (Literal L : Literals)
    Inner->add(L);
  Inner->add(0);
}

bool Solver::solve(ArrayRef<Literal> Assumptions) {
  constexpr int Satisfiable = 10;
  Inner->reserve(Variables);
  for (Literal L : Assumptions)
    Inner->assume(L);
  if (Inner->solve() != Satisfiable)
    return false;
  Solution.resize(Variables + 1);
  for (Literal V = 1; V <= Variables; ++V)
    Solution[V] = Inner->val(V) > 0;
  return true;
}

bool Solver::isToBlame(Literal Assumption) { return Inner->failed(Assumption); }

} // namespace gbt
