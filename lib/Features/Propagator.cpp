// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Propagator.h"

namespace gbt {

Propagator::Propagator(const Solver &S)
    : Watchers(2 * S.variableCount() + 2), Holds(Watchers.size()) {
  for (const Clause &C : S.clauses())
    learn(C);
}

void Propagator::learn(Clause C) {
  if (llvm::any_of(C, [&](Literal L) { return holds(L); }))
    return;
  llvm::erase_if(C, [&](Literal L) { return holds(-L); });
  llvm::sort(C);
  C.erase(llvm::unique(C), C.end());
  if (C.size() == 1) {
    decide(C.front());
    // It holds for good, so undo() must not reach it.
    Trail.clear();
    return;
  }
  Watchers[indexOf(C[0])].push_back(Clauses.size());
  Watchers[indexOf(C[1])].push_back(Clauses.size());
  Clauses.push_back(std::move(C));
}

void Propagator::assign(Literal L) {
  Holds[indexOf(L)] = true;
  Trail.push_back(L);
}

bool Propagator::visitWatchers(Literal Falsified) {
  std::vector<unsigned> &Watching = Watchers[indexOf(Falsified)];
  for (size_t I = Watching.size(); I-- > 0;) {
    Clause &C = Clauses[Watching[I]];
    if (C[0] == Falsified)
      std::swap(C[0], C[1]);
    if (holds(C[0]))
      continue;
    Literal *Other = std::find_if(C.begin() + 2, C.end(),
                                  [&](Literal L) { return !holds(-L); });
    if (Other != C.end()) {
      std::swap(C[1], *Other);
      Watchers[indexOf(C[1])].push_back(Watching[I]);
      Watching[I] = Watching.back();
      Watching.pop_back();
    } else if (holds(-C[0])) {
      return false;
    } else {
      assign(C[0]);
    }
  }
  return true;
}

bool Propagator::decide(Literal L) {
  if (!isOpen(L))
    return holds(L);
  const size_t Before = Trail.size();
  assign(L);
  for (size_t Next = Before; Next < Trail.size(); ++Next)
    if (!visitWatchers(-Trail[Next])) {
      undo(Before);
      return false;
    }
  return true;
}

void Propagator::undo(size_t Size) {
  for (Literal L : llvm::drop_begin(Trail, Size))
    Holds[indexOf(L)] = false;
  Trail.resize(Size);
}

bool tryNear(Solver &S, Propagator &P, ArrayRef<Literal> Required,
             ArrayRef<Literal> Wanted) {
  std::vector<Literal> Assumptions(Required);
  for (Literal L : Required)
    P.decide(L);
  for (Literal L : Wanted)
    if (P.isOpen(L) && P.decide(L))
      Assumptions.push_back(L);
  P.undo();
  if (S.solve(Assumptions))
    return true;
  // With this, the propagator itself refuses the last of the culprits.
  Clause Conflict;
  for (Literal L : Assumptions)
    if (S.isToBlame(L))
      Conflict.push_back(-L);
  P.learn(std::move(Conflict));
  return false;
}

void solveNear(Solver &S, Propagator &P, ArrayRef<Literal> Required,
               ArrayRef<Literal> Wanted) {
  while (!tryNear(S, P, Required, Wanted))
    ;
}

} // namespace gbt
