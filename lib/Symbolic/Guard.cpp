// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Guard.h"
#include "Node.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

namespace gbt::sym {

/// A condition without its negation, and whether it had none.
static std::pair<Term, bool> atomOf(Term Condition) {
  const Term Opposite = negated(Condition);
  return {Opposite.exists() ? Opposite : Condition, !Opposite.exists()};
}

static bool isCase(Term T) {
  return T.op() == Op::Eq && operand(T, 1).isConstant();
}

Term under(const Guard &G, Term Condition) {
  constexpr unsigned Reach = 200;
  if (Condition.isConstant())
    return Condition;
  Condition.node()->Pool->meter().charge(4 * std::min(G.Depth, Reach));
  const auto [Atom, IsPositive] = atomOf(Condition);
  const bool IsCase = isCase(Atom);
  for (const Guard *At = &G; At->Parent && At->Depth + Reach > G.Depth;
       At = At->Parent) {
    if (const auto [Decided, Holds] = atomOf(At->Last); Decided == Atom)
      return Term::truth(Holds == IsPositive);
    if (IsCase && isCase(At->Last) && operand(At->Last, 0) == operand(Atom, 0))
      return Term::truth(!IsPositive);
  }
  return Condition;
}

const Guard *Guards::add(const Guard *Parent, Term Last, uint64_t Share) {
  if (Last.isTrue())
    return Parent;
  const Term Whole = Parent->Whole & Last;
  if (Whole.isFalse())
    return nullptr;
  All.push_back({Parent, Last, Whole, Share, Parent->Depth + 1});
  return &All.back();
}

const Guard *Guards::narrow(const Guard *G, Term Condition) {
  if (!G || Condition.isConstant())
    return Condition.isTrue() ? G : nullptr;
  const auto [Atom, IsPositive] = atomOf(Condition);
  const auto Seed = llvm::bit_cast<std::array<uint8_t, 16>>(
      std::array<uint64_t, 2>{G->Share, Atom.node()->Id});
  const uint64_t Part = llvm::xxh3_64bits(Seed);
  return add(G, Condition, IsPositive ? Part : G->Share - Part);
}

Guards::Joined Guards::join(const Guard *A, const Guard *B) {
  const uint64_t Share = A->Share + B->Share;
  SmallVector<Term> OnlyA, OnlyB;
  while (A != B) {
    const bool IsDeeper = A->Depth >= B->Depth;
    const Guard *&Deeper = IsDeeper ? A : B;
    (IsDeeper ? OnlyA : OnlyB).push_back(Deeper->Last);
    Deeper = Deeper->Parent;
  }
  auto Conjoin = [](ArrayRef<Term> Decisions) {
    Term All = Term::truth(true);
    for (Term Decision : llvm::reverse(Decisions))
      All &= Decision;
    return All;
  };
  const bool IsWhole = Share == A->Share;
  const bool IsShorter = OnlyA.size() <= OnlyB.size();
  const Term Shorter = Conjoin(IsShorter ? OnlyA : OnlyB),
             IsFirst = IsShorter ? Shorter : ~Shorter;
  if (IsWhole)
    return {A, IsFirst};
  return {add(A, Shorter | Conjoin(IsShorter ? OnlyB : OnlyA), Share), IsFirst};
}

} // namespace gbt::sym
