// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Problem.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/IntEqClasses.h"
#include <map>

namespace gbt::sym {

void Assignment::set(Term Variable, uint64_t Value) {
  Values[Variable.node()] = Value;
  Computed.clear();
}

Term Assignment::evaluate(Term T) {
  auto ValueOf = [&](Term Of) {
    return Of.isConstant() ? Of : Computed.lookup(Of.node());
  };
  visitNodes(
      T, [&](const Node *N) { return Computed.contains(N); },
      [&](const Node *N) {
        N->Pool->meter().charge(70);
        Term Value;
        if (!N->isFree())
          Value = compute(N->Pool, N->Is, N->Width, N->Detail,
                          ValueOf(N->Operands[0]), ValueOf(N->Operands[1]),
                          ValueOf(N->Operands[2]));
        else if (auto Set = Values.find(N); Set != Values.end())
          Value = Term(N->Width, Set->second);
        else
          Value = Term(N->Width, usualValue(*N));
        Computed[N] = Value;
      });
  return ValueOf(T);
}

static std::vector<Term> conjunctsOf(Term Condition) {
  std::vector<Term> Conjuncts;
  llvm::DenseSet<const Node *> Seen;
  for (SmallVector<Term> Open = {Condition}; !Open.empty();) {
    const Term T = Open.pop_back_val();
    if (!Seen.insert(T.node()).second)
      continue;
    if (T.op() == Op::And)
      Open.append({operand(T, 0), operand(T, 1)});
    else
      Conjuncts.push_back(T);
  }
  llvm::sort(Conjuncts,
             [](Term A, Term B) { return A.node()->Id < B.node()->Id; });
  return Conjuncts;
}

/// Groups the conjuncts of \p Condition so that no two groups share a variable.
static std::vector<std::vector<Term>> independentParts(Term Condition) {
  const std::vector<Term> Conjuncts = conjunctsOf(Condition);
  llvm::IntEqClasses Groups(Conjuncts.size());
  llvm::DenseMap<const Node *, unsigned> FirstIn;
  for (unsigned Index = 0; Index < Conjuncts.size(); ++Index)
    visitNodes(
        Conjuncts[Index],
        [&](const Node *N) {
          auto Found = FirstIn.find(N);
          if (Found != FirstIn.end())
            Groups.join(Found->second, Index);
          return Found != FirstIn.end();
        },
        [&](const Node *N) { FirstIn[N] = Index; });
  Condition.node()->Pool->meter().charge(80 * FirstIn.size() +
                                         150 * Conjuncts.size());
  Groups.compress();
  std::vector<std::vector<Term>> Parts(Groups.getNumClasses());
  for (auto [Index, Conjunct] : llvm::enumerate(Conjuncts))
    Parts[Groups[Index]].push_back(Conjunct);
  return Parts;
}

struct Solver::Implementation {
  struct Result {
    Answer Exists = Answer::Unknown;
    /// What was allowed for an Unknown.
    Work Tried = 0;
    bool IsNeat = false;
    std::vector<std::pair<const Node *, uint64_t>> Values;
  };

  explicit Implementation(TermPool &Pool) : Pool(Pool) {}

  Answer reason(Problem &P, Point &Found);
  void shrink(Problem &P, Work Most, Point &Solved);
  const Result &solvePart(ArrayRef<Term> Conditions, bool Neatly);
  Solution solve(Term Condition, Work Most, bool Neatly);

  TermPool &Pool;
  Assignment Usual;
  std::map<std::vector<uint32_t>, Result> Cache;
  Circuits ForBits;
  Z3 ForFloats;
};

Answer Solver::Implementation::reason(Problem &P, Point &Found) {
  const Answer Exists =
      P.hasFloats() ? ForFloats.solve(P, Found) : ForBits.solve(P, Found);
  return Exists == Answer::Yes && P.violations(Found) ? Answer::Unknown
                                                      : Exists;
}

/// Variables that depend on each other cannot be made plain one at a time.
void Solver::Implementation::shrink(Problem &P, Work Most, Point &Solved) {
  constexpr int64_t Small = 1024;
  std::vector<Term> Conditions(P.conditions());
  unsigned NumOdd = 0;
  for (auto [Variable, Value] : llvm::zip(P.variables(), Solved)) {
    const bool IsText = Variable->As == Taste::Text;
    if (!IsText && (Variable->As != Taste::Number || Variable->Width < 32))
      continue;
    auto IsPlain = [&](Term T) {
      const Term IsUsual = eq(T, Variable->Detail);
      return IsUsual | (IsText ? ult(T + -' ', T.like('~' + 1 - ' ')) | eq(T, 0)
                               : ult(T + Small, T.like(2 * Small)));
    };
    NumOdd += IsPlain(Term(Variable->Width, Value)).isFalse() * (1 + IsText);
    Conditions.push_back(IsPlain(Term(Variable)));
  }
  if (NumOdd < 2)
    return;
  Meter::Ration Share(Pool.meter(), Most);
  // It has the same variables in the same order.
  Problem Bounded(Pool, Conditions);
  if (Point Found; reason(Bounded, Found) == Answer::Yes) {
    Solved = Found;
    neaten(P, Most, Solved);
  }
}

const Solver::Implementation::Result &
Solver::Implementation::solvePart(ArrayRef<Term> Conditions, bool Neatly) {
  std::vector<uint32_t> Key;
  for (Term Condition : Conditions)
    Key.push_back(Condition.node()->Id);
  Result &Known = Cache[Key];
  Meter &Effort = Pool.meter();
  if (Known.Exists == Answer::Unknown
          ? Effort.left() <= 2 * Known.Tried
          : Known.Exists == Answer::No || Known.IsNeat >= Neatly)
    return Known;

  const Work Allowed = Effort.left(), Before = Effort.spent();
  Problem P(Pool, Conditions);
  Point Found;
  // That is less than the least that reasoning takes.
  const Work Little = P.hasFloats() ? 4 * Millisecond : Millisecond / 8;
  Answer Exists = enumerate(P, std::min(Allowed, Little), Found);
  if (Exists == Answer::Unknown)
    Exists = guess(P, std::min(Allowed / 4, Little), Found);
  if (Exists == Answer::Unknown) {
    // With few bits, trying them all bounds what reasoning is worth.
    Meter::Ration Share(Effort, P.enumerationCost() < Effort.left() / 2
                                    ? P.enumerationCost() / 2
                                    : Effort.left());
    Exists = reason(P, Found);
  }
  if (Exists == Answer::Unknown)
    Exists = enumerate(P, Effort.left(), Found);
  Known = {Exists, Allowed, Neatly};
  if (Exists != Answer::Yes)
    return Known;
  if (Neatly) {
    const Work Share = Effort.spent() - Before + Millisecond;
    neaten(P, Share, Found);
    shrink(P, Share, Found);
  }
  for (auto [Variable, Value] : llvm::zip(P.variables(), Found))
    Known.Values.emplace_back(Variable, Value);
  return Known;
}

Solution Solver::Implementation::solve(Term Condition, Work Most, bool Neatly) {
  if (Condition.isFalse())
    return {Answer::No};
  if (Usual.satisfies(Condition))
    return {Answer::Yes};
  Meter::Ration Share(Pool.meter(), Most);
  Solution Whole{Answer::Yes};
  std::vector<std::vector<Term>> Parts = independentParts(Condition);
  llvm::sort(Parts, [](auto &A, auto &B) {
    return std::pair(A.size(), A[0].node()->Id) <
           std::pair(B.size(), B[0].node()->Id);
  });
  for (const std::vector<Term> &Part : Parts) {
    if (llvm::all_of(Part, [&](Term T) { return Usual.satisfies(T); }))
      continue;
    const Result &Solved = solvePart(Part, Neatly);
    if (Solved.Exists == Answer::No)
      return {Answer::No};
    if (Solved.Exists == Answer::Unknown)
      Whole.Exists = Answer::Unknown;
    for (auto [Variable, Value] : Solved.Values)
      Whole.Values.set(Term(Variable), Value);
  }
  return Whole;
}

Solver::Solver(TermPool &Pool)
    : Pool(Pool), Self(std::make_unique<Implementation>(Pool)) {}
Solver::~Solver() = default;

Solution Solver::solve(Term Condition, Work Most) {
  return Self->solve(Condition, Most, /*Neatly=*/false);
}

Solution Solver::solveNeatly(Term Condition, Work Most) {
  return Self->solve(Condition, Most, /*Neatly=*/true);
}

} // namespace gbt::sym
