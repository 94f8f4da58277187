// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Gates.h"
#include <cadical.hpp>
#include <cmath>

namespace gbt::sym {

constexpr Work StartCost = 100 * Microsecond, GateCost = 1000;

/// CaDiCaL tells nothing of its work but that it asks whether to stop every ten
/// decisions, and offers each clause that it learns. Both take longer in a
/// larger circuit.
struct Gates::Engine final : CaDiCaL::Terminator, CaDiCaL::Learner {
  explicit Engine(Meter &Effort) : Effort(Effort) {
    Solver.set("quiet", 1);
    // Inputs have the lowest numbers, and settle all the rest.
    Solver.set("reverse", 1);
    Solver.connect_terminator(this);
    Solver.connect_learner(this);
  }

  bool terminate() override {
    Effort.charge(DecisionsCost);
    return Effort.isExhausted();
  }
  bool learning(int) override {
    // What has been learned slows it down, until it starts to forget.
    NumConflicts += NumConflicts < 1500;
    Effort.charge(ConflictCost + ConflictCost * NumConflicts / 500);
    return false;
  }
  void learn(int) override {}

  Meter &Effort;
  Work DecisionsCost = 0, ConflictCost = 0, NumConflicts = 0;
  CaDiCaL::Solver Solver;
};

Gates::Gates(Meter &Effort)
    : Effort(Effort), Sat(std::make_unique<Engine>(Effort)) {
  Effort.charge(StartCost);
  require(One);
}

Gates::~Gates() = default;

Bit Gates::add(bool Usual) {
  Effort.charge(GateCost);
  ++Last;
  return Usual ? Last : -Last;
}

void Gates::addClause(ArrayRef<Bit> Bits) {
  for (Bit Each : Bits)
    Sat->Solver.add(Each);
  Sat->Solver.add(0);
}

Bit Gates::input(bool Usual) {
  const Bit New = add(Usual);
  Sat->Solver.phase(Last);
  return Inputs.emplace_back(New);
}

void Gates::keep(Bit B) { Sat->Solver.freeze(B); }

Bit Gates::both(Bit A, Bit B) {
  if (std::abs(A) > std::abs(B))
    std::swap(A, B);
  if (A == Zero || A == -B)
    return Zero;
  if (A == One || A == B)
    return B;
  Bit &Out = Ands[{A, B}];
  if (!Out) {
    Out = add(A > 0 && B > 0);
    addClause({-Out, A});
    addClause({-Out, B});
    addClause({Out, -A, -B});
  }
  return Out;
}

Bit Gates::differ(Bit A, Bit B) {
  if (A < 0 || B < 0)
    return ((A < 0) != (B < 0) ? -1 : 1) * differ(std::abs(A), std::abs(B));
  if (A > B)
    std::swap(A, B);
  if (A == B)
    return Zero;
  if (A == One)
    return -B;
  Bit &Out = Xors[{A, B}];
  if (!Out) {
    Out = add(false);
    addClause({-Out, A, B});
    addClause({-Out, -A, -B});
    addClause({Out, -A, B});
    addClause({Out, A, -B});
  }
  return Out;
}

Bit Gates::choose(Bit If, Bit Then, Bit Else) {
  if (If < 0)
    return choose(-If, Else, Then);
  if (If == One || Then == Else)
    return Then;
  if (Then < 0)
    return -choose(If, -Then, -Else);
  if (Then == One || Then == If)
    return either(If, Else);
  if (Else == One || Else == -If)
    return either(-If, Then);
  if (Else == Zero || Else == If)
    return both(If, Then);
  if (Then == -Else)
    return differ(If, Else);
  Bit &Out = Choices[{If, Then, Else}];
  if (!Out) {
    Out = add(true);
    addClause({-If, -Then, Out});
    addClause({-If, Then, -Out});
    addClause({If, -Else, Out});
    addClause({If, Else, -Out});
  }
  return Out;
}

Answer Gates::solve(ArrayRef<Bit> Assumed, ArrayRef<Bit> AnyOf) {
  constexpr int Satisfiable = 10, Unsatisfiable = 20;
  const auto Root = Work(std::sqrt(size()));
  Sat->DecisionsCost = 2000 + 30 * Root;
  Sat->ConflictCost = 4000 + 330 * Root;
  Effort.charge(10 * Microsecond + 40 * size());
  for (Bit Each : Assumed)
    Sat->Solver.assume(Each);
  for (Bit Each : AnyOf)
    Sat->Solver.constrain(Each);
  if (!AnyOf.empty())
    Sat->Solver.constrain(0);
  const int Result = Sat->Solver.solve();
  if (Result == Satisfiable)
    return Answer::Yes;
  return Result == Unsatisfiable ? Answer::No : Answer::Unknown;
}

bool Gates::needed(Bit Assumed) { return Sat->Solver.failed(Assumed); }

bool Gates::valueOf(Bit B) {
  return (Sat->Solver.val(std::abs(B)) > 0) == (B > 0);
}

} // namespace gbt::sym
