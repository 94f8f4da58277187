// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Redundant literals are found as in Dillig, Dillig and Aiken, "Small Formulas
// for Large Programs" (2010): a literal matters only where its siblings, and
// those of its ancestors, leave the result open. If that decides the literal,
// it is a constant.

#include "gbt/Conditions/Simplify.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace gbt {

namespace {

/// Looks for a configuration that satisfies some conditions, by trying both
/// values of one atom after another. All its searches share one budget.
class Search {
public:
  bool isExhausted() const { return Budget <= 0; }
  bool mayHoldTogether(ArrayRef<Condition> Conditions);

private:
  /// Twice the index of a node, plus one for its complement.
  using Edge = uint32_t;
  enum Truth : uint8_t { False, True, Open };

  struct Node {
    /// Keeps the atom alive.
    Condition Source;
    SmallVector<Edge, 4> Conjuncts;
    /// For an atom that is not opaque, all the atoms of its macro.
    const SmallVector<uint32_t> *Related = nullptr;
    /// An atom's is chosen, and a conjunction's computed in the round Round.
    Truth Value = Open;
    uint32_t Round = 0;
  };

  Edge add(const Condition &C);
  Truth valueOf(Edge E);
  Truth valueOfAll(ArrayRef<Edge> Edges);
  Edge choose(ArrayRef<Edge> Edges);
  bool someValueFits(ArrayRef<uint32_t> Atoms) const;
  bool extend(ArrayRef<Edge> Goals);

  std::vector<Node> Nodes;
  llvm::DenseMap<uint64_t, uint32_t> NodeById;
  llvm::StringMap<SmallVector<uint32_t>> AtomsByMacro;
  uint32_t Round = 0;
  /// In visits of nodes; about a millisecond.
  int64_t Budget = 200'000;
  static constexpr int64_t CostOfAdding = 10;
};

} // namespace

Search::Edge Search::add(const Condition &C) {
  if (C.isNegated())
    return add(!C) + 1;
  if (auto Known = NodeById.find(C.id()); Known != NodeById.end())
    return Known->second * 2;
  Node New{C};
  for (const Condition &Operand : C.operands()) {
    Budget -= CostOfAdding;
    if (isExhausted())
      return 0;
    New.Conjuncts.push_back(add(Operand));
  }
  if (C.isTrue()) {
    New.Value = True;
  } else if (New.Conjuncts.empty() && C.atom().Is != Atom::Kind::Opaque) {
    SmallVector<uint32_t> &Related = AtomsByMacro[C.atom().Name];
    Related.push_back(Nodes.size());
    New.Related = &Related;
  }
  NodeById[C.id()] = Nodes.size();
  Nodes.push_back(std::move(New));
  return (Nodes.size() - 1) * 2;
}

Search::Truth Search::valueOf(Edge E) {
  --Budget;
  Node &N = Nodes[E / 2];
  if (!N.Conjuncts.empty() && std::exchange(N.Round, Round) != Round)
    N.Value = valueOfAll(N.Conjuncts);
  return N.Value == Open ? Open : Truth(N.Value ^ E % 2);
}

Search::Truth Search::valueOfAll(ArrayRef<Edge> Edges) {
  Truth Result = True;
  for (Edge E : Edges) {
    Truth Value = valueOf(E);
    if (Value == False)
      return False;
    if (Value == Open)
      Result = Open;
  }
  return Result;
}

/// An open literal that helps to make all of \p Edges true. One that stands
/// alone comes first, since it leaves no choice.
Search::Edge Search::choose(ArrayRef<Edge> Edges) {
  std::optional<Edge> First;
  for (Edge E : Edges) {
    if (valueOf(E) != Open)
      continue;
    if (Nodes[E / 2].Conjuncts.empty())
      return E;
    First = First.value_or(E);
  }
  return choose(Nodes[*First / 2].Conjuncts) ^ *First % 2;
}

/// Whether one macro can give its \p Atoms the values that were chosen.
bool Search::someValueFits(ArrayRef<uint32_t> Atoms) const {
  auto Fits = [&](MacroValue Value) {
    return llvm::all_of(Atoms, [&](uint32_t Index) {
      const Node &N = Nodes[Index];
      return N.Value == Open ||
             (N.Value == True) == N.Source.atom().holdsFor(Value);
    });
  };
  // The atoms cut the numbers into ranges, and each range has one of these.
  return Fits(std::nullopt) || llvm::any_of(Atoms, [&](uint32_t Index) {
           uint64_t Number = Nodes[Index].Source.atom().Number;
           return Fits(Number) || Fits(Number - 1) || Fits(Number + 1);
         });
}

bool Search::extend(ArrayRef<Edge> Goals) {
  ++Round;
  if (Truth Value = valueOfAll(Goals); Value != Open || isExhausted())
    return Value != False;
  Edge Literal = choose(Goals);
  Node &N = Nodes[Literal / 2];
  bool IsFound = false;
  for (Edge Try : {Literal, Literal ^ 1}) {
    N.Value = Try % 2 ? False : True;
    IsFound = (!N.Related || someValueFits(*N.Related)) && extend(Goals);
    if (IsFound)
      break;
  }
  N.Value = Open;
  return IsFound;
}

bool Search::mayHoldTogether(ArrayRef<Condition> Conditions) {
  if (isExhausted())
    return true;
  // The last are the most specific, and so the likeliest to clash.
  SmallVector<Edge, 16> Goals;
  for (const Condition &C : llvm::reverse(Conditions))
    for (const Condition &Conjunct : C.conjuncts())
      Goals.push_back(add(Conjunct));
  return isExhausted() || extend(Goals);
}

bool mayHold(const Condition &C) { return Search().mayHoldTogether(C); }

/// Turns `(a || b) && (a || c)` into `a || (b && c)`, for the option that most
/// clauses share, and so on.
static Condition factor(const Condition &And) {
  if (And.kind() != Condition::Kind::And)
    return And;
  SmallVector<Condition, 4> Clauses = And.operands();
  llvm::SmallDenseMap<uint64_t, unsigned, 16> Uses;
  Condition Common;
  unsigned MostUses = 1;
  for (const Condition &Clause : Clauses)
    for (const Condition &Option : Clause.operands())
      if (++Uses[Option.id()] > MostUses) {
        Common = Option;
        ++MostUses;
      }
  if (MostUses == 1)
    return And;

  SmallVector<Condition> Others, Rests;
  size_t Position = 0;
  for (const Condition &Clause : Clauses) {
    SmallVector<Condition, 4> Options = Clause.operands();
    if (!llvm::is_contained(Options, Common)) {
      Others.push_back(Clause);
      Position += Rests.empty();
      continue;
    }
    llvm::erase(Options, Common);
    Rests.push_back(Condition::anyOf(Options));
  }
  Others.insert(Others.begin() + Position,
                Common || factor(Condition::allOf(Rests)));
  return factor(Condition::allOf(Others));
}

namespace {
class Simplifier {
public:
  explicit Simplifier(const Condition &Given) : Context{Given} {}

  Condition operator()(const Condition &C) {
    if (C.isTrue() || Solver.isExhausted())
      return C;
    if (C.isNegated())
      return !(*this)(!C);
    if (C.kind() == Condition::Kind::And)
      return simplifyAnd(C.operands());
    if (!mayHoldHere(C))
      return Condition::constant(false);
    return mayHoldHere(!C) ? C : Condition();
  }

private:
  bool mayHoldHere(const Condition &C) {
    Context.push_back(C);
    bool Result = Solver.mayHoldTogether(Context);
    Context.pop_back();
    return Result;
  }

  Condition simplifyAnd(SmallVector<Condition, 4> Operands) {
    // From the right, so that of two that say the same, the first stays.
    for (Condition &Operand : llvm::reverse(Operands)) {
      Condition Own = std::exchange(Operand, Condition());
      Context.append(Operands);
      Operand = (*this)(Own);
      Context.pop_back_n(Operands.size());
      if (Operand.isFalse())
        return Operand;
    }
    return factor(Condition::allOf(Operands));
  }

  Search Solver;
  /// What holds wherever the part at hand matters.
  SmallVector<Condition, 16> Context;
};
} // namespace

/// Whether no macro and no opaque atom occurs twice, which is the usual case.
static bool isPlain(const Condition &C) {
  std::vector<Atom> Atoms = atomsOf(C);
  llvm::StringMap<bool> Names;
  return Atoms.size() == C.size() && llvm::all_of(Atoms, [&](const Atom &A) {
           return Names.try_emplace(A.Name).second;
         });
}

Condition simplify(const Condition &C, const Condition &Given) {
  // The budget would run out before such a formula had become readable.
  constexpr uint32_t Hopeless = 100'000;
  if (C.size() > Hopeless || (Given.isTrue() && isPlain(C)))
    return C;
  Simplifier Simplify(Given);
  Condition Result = Simplify(C);
  for (uint32_t Before = C.size(); Result.size() < Before;) {
    Before = Result.size();
    Result = Simplify(Result);
  }
  return Result;
}

} // namespace gbt
