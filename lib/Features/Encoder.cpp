// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Encoder.h"

namespace gbt {

using Kind = Formula::Kind;

static Clause negated(Clause Literals) {
  for (Literal &L : Literals)
    L = -L;
  return Literals;
}

Encoder::Encoder(Solver &S) : S(S), True(S.addVariable()) {
  S.addClause({True});
}

Literal Encoder::selected(FeatureID F) {
  Literal &L = Selected[F];
  return L ? L : L = S.addVariable();
}

Literal Encoder::reaches(FeatureID F, int64_t Bound) {
  if (Bound == INT64_MIN)
    return True;
  std::map<int64_t, Literal> &Known = Bounds[F];
  auto [It, IsNew] = Known.try_emplace(Bound);
  if (IsNew) {
    It->second = S.addVariable();
    if (It != Known.begin())
      S.addClause({-It->second, std::prev(It)->second});
    if (std::next(It) != Known.end())
      S.addClause({-std::next(It)->second, It->second});
  }
  return It->second;
}

Literal Encoder::all(Clause Operands) {
  if (llvm::is_contained(Operands, -True))
    return -True;
  llvm::erase(Operands, True);
  llvm::sort(Operands);
  Operands.erase(llvm::unique(Operands), Operands.end());
  if (Operands.size() <= 1)
    return Operands.empty() ? True : Operands.front();

  Literal &Gate = Conjunctions[Operands];
  if (!Gate) {
    Gate = S.addVariable();
    for (Literal L : Operands)
      S.addClause({-Gate, L});
    Operands.push_back(-Gate);
    S.addClause(negated(std::move(Operands)));
  }
  return Gate;
}

Literal Encoder::any(Clause Operands) {
  return -all(negated(std::move(Operands)));
}

/// A sequential counter (Sinz, 2005), of the operands that hold or of those
/// that do not, whichever is shorter.
Literal Encoder::atLeast(size_t Count, Clause Operands) {
  if (const size_t Failing = Operands.size() - Count + 1; Failing < Count)
    return -atLeast(Failing, negated(std::move(Operands)));
  std::vector<Literal> Reached(Count + 1, -True);
  Reached[0] = True;
  for (Literal L : Operands)
    for (size_t N = Count; N > 0; --N)
      Reached[N] = any({Reached[N], all({Reached[N - 1], L})});
  return Reached[Count];
}

Clause Encoder::literals(ArrayRef<Formula> Formulas) {
  Clause Literals;
  for (const Formula &F : Formulas)
    Literals.push_back(literal(F));
  return Literals;
}

Literal Encoder::encode(const Formula &F) {
  const Clause Operands = literals(F.operands());
  switch (F.kind()) {
  case Kind::Selected:
    return selected(F.feature());
  case Kind::Reaches:
    return reaches(F.feature(), F.number());
  case Kind::Not:
    return -Operands[0];
  case Kind::All:
    return all(Operands);
  case Kind::Any:
    return any(Operands);
  case Kind::Same: {
    const Literal Both = all(Operands);
    return any({Both, -any(Operands)});
  }
  case Kind::AtLeast:
    return atLeast(F.number(), Operands);
  }
  llvm_unreachable("a formula of no kind");
}

Literal Encoder::literal(const Formula &F) {
  if (const Literal Known = Encoded.lookup(F.identity()))
    return Known;
  const Literal L = encode(F);
  Alive.push_back(F);
  return Encoded[F.identity()] = L;
}

void Encoder::require(const Formula &F, Literal Guard) {
  if (F.kind() == Kind::All) {
    for (const Formula &Operand : F.operands())
      require(Operand, Guard);
    return;
  }
  Clause Literals =
      F.kind() == Kind::Any ? literals(F.operands()) : Clause{literal(F)};
  if (Guard)
    Literals.push_back(-Guard);
  S.addClause(Literals);
}

} // namespace gbt
