// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Conditions/Condition.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/xxhash.h"

namespace gbt {

bool Atom::holdsFor(MacroValue Value) const {
  assert(Is != Kind::Opaque);
  if (Is == Kind::Defined)
    return Value.has_value();
  return Is == Kind::Equals ? Value.value_or(0) == Number
                            : Value.value_or(0) >= Number;
}

struct Condition::Node {
  uint64_t Hash = 0;
  uint32_t Size = 1;
  /// None for an atom.
  std::vector<Condition> Conjuncts;
  Atom Asks;
  /// How the user wrote a comparison: `> 1` or `>= 2`, and in which base.
  bool IsStrict = false;
  std::string Spelling;
};

/// The finaliser of SplitMix64.
static uint64_t mix(uint64_t X) {
  X = (X ^ X >> 30) * 0xbf58476d1ce4e5b9;
  X = (X ^ X >> 27) * 0x94d049bb133111eb;
  return X ^ X >> 31;
}

static uint64_t hashAtom(const Atom &A) {
  return mix(mix(llvm::xxh3_64bits(A.Name) + unsigned(A.Is)) + A.Number);
}

Condition::Condition(Atom A)
    : Root(std::make_shared<Node>(
          Node{.Hash = hashAtom(A), .Asks = std::move(A)})) {}

Condition Condition::constant(bool Value) { return {nullptr, !Value}; }

Condition Condition::defined(StringRef Macro) {
  return Condition({Atom::Kind::Defined, Macro.str()});
}

Condition Condition::nonzero(StringRef Macro) {
  return !Condition({Atom::Kind::Equals, Macro.str(), 0});
}

Condition Condition::opaque(StringRef Text) {
  return Condition({Atom::Kind::Opaque, Text.str()});
}

Condition Condition::compare(StringRef Macro, Comparison How, int64_t Number,
                             StringRef Spelling) {
  using enum Comparison;
  const bool IsEquality = How == Equal || How == NotEqual;
  const bool IsStrict = How == Greater || How == LessOrEqual;
  const bool Negates = How == NotEqual || How == Less || How == LessOrEqual;
  if (!IsEquality && Number == (IsStrict ? INT64_MAX : INT64_MIN))
    return constant(IsStrict == Negates);
  Atom A{IsEquality ? Atom::Kind::Equals : Atom::Kind::AtLeast, Macro.str(),
         Number + IsStrict};
  return {std::make_shared<Node>(Node{.Hash = hashAtom(A),
                                      .Asks = std::move(A),
                                      .IsStrict = IsStrict,
                                      .Spelling = Spelling.str()}),
          Negates};
}

using IdSet = llvm::SmallDenseSet<uint64_t, 16>;

/// The Or \p Clause, where the conditions in \p Known hold.
static Condition shorten(const Condition &Clause, const IdSet &Known) {
  const Condition Denial = !Clause;
  bool IsShorter = false;
  for (const Condition &Denied : Denial.conjuncts()) {
    // The complement of a formula has the other of two adjacent ids.
    if (Known.contains(Denied.id() ^ 1))
      return {};
    IsShorter |= Known.contains(Denied.id());
  }
  if (!IsShorter)
    return Clause;
  SmallVector<Condition> Rest;
  for (const Condition &Denied : Denial.conjuncts())
    if (!Known.contains(Denied.id()))
      Rest.push_back(Denied);
  return !Condition::allOf(Rest);
}

Condition Condition::allOf(ArrayRef<Condition> Operands) {
  std::vector<Condition> Flat;
  IdSet Known;
  for (const Condition &Operand : Operands) {
    for (const Condition &C : Operand.conjuncts()) {
      if (C.isFalse() || Known.contains((!C).id()))
        return constant(false);
      if (Known.insert(C.id()).second)
        Flat.push_back(C);
    }
  }
  if (Flat.size() <= 1)
    return Flat.empty() ? Condition() : Flat.front();

  // An option is smaller than its clause, so no two clauses vouch for each
  // other.
  bool HasChanged = false;
  for (Condition &C : Flat) {
    if (C.kind() != Kind::Or)
      continue;
    Condition Shorter = shorten(C, Known);
    HasChanged |= Shorter != C;
    C = std::move(Shorter);
    // So the arms of a chain of #elif come apart in one round.
    if (C.kind() == Kind::Literal)
      Known.insert(C.id());
  }
  if (HasChanged)
    return allOf(Flat);

  Node And{.Size = 0};
  for (const Condition &C : Flat) {
    And.Hash += mix(C.id());
    And.Size = llvm::SaturatingAdd(And.Size, C.size());
  }
  And.Hash = mix(And.Hash);
  And.Conjuncts = std::move(Flat);
  return {std::make_shared<Node>(std::move(And)), false};
}

Condition Condition::anyOf(ArrayRef<Condition> Operands) {
  SmallVector<Condition> Complements;
  for (const Condition &C : Operands)
    Complements.push_back(!C);
  return !allOf(Complements);
}

Condition::Kind Condition::kind() const {
  if (!Root)
    return IsComplement ? Kind::False : Kind::True;
  if (Root->Conjuncts.empty())
    return Kind::Literal;
  return IsComplement ? Kind::Or : Kind::And;
}

const Atom &Condition::atom() const {
  assert(kind() == Kind::Literal);
  return Root->Asks;
}

SmallVector<Condition, 4> Condition::operands() const {
  SmallVector<Condition, 4> Result;
  if (Root)
    for (const Condition &C : Root->Conjuncts)
      Result.push_back(IsComplement ? !C : C);
  return Result;
}

ArrayRef<Condition> Condition::conjuncts() const & {
  if (kind() == Kind::And)
    return Root->Conjuncts;
  return {this, isTrue() ? size_t(0) : 1};
}

uint64_t Condition::id() const {
  // DenseMap keeps the two greatest keys for itself.
  return (Root ? Root->Hash >> 2 << 1 : 0) | uint64_t(IsComplement);
}

uint32_t Condition::size() const { return Root ? Root->Size : 0; }

void Condition::printLiteral(raw_ostream &OS) const {
  const Atom &A = atom();
  auto Compare = [&](StringRef Plain, StringRef Negated) {
    OS << A.Name << ' ' << (IsComplement ? Negated : Plain) << ' ';
    if (Root->Spelling.empty())
      OS << A.Number - Root->IsStrict;
    else
      OS << Root->Spelling;
  };
  StringRef Not = IsComplement ? "!" : "";
  if (A.Is == Atom::Kind::Defined)
    OS << Not << "defined(" << A.Name << ')';
  else if (A.Is == Atom::Kind::Opaque)
    OS << Not << "(/*opaque*/ " << A.Name << ')';
  else if (A.Is == Atom::Kind::Equals && A.Number == 0)
    OS << (IsComplement ? "" : "!") << A.Name;
  else if (A.Is == Atom::Kind::Equals)
    Compare("==", "!=");
  else if (Root->IsStrict)
    Compare(">", "<=");
  else
    Compare(">=", "<");
}

raw_ostream &operator<<(raw_ostream &OS, const Condition &C) {
  if (!C.Root)
    return OS << (C.isTrue() ? '1' : '0');
  if (C.kind() == Condition::Kind::Literal) {
    C.printLiteral(OS);
    return OS;
  }
  llvm::ListSeparator Operator(C.IsComplement ? " || " : " && ");
  for (const Condition &Operand : C.operands()) {
    if (Operand.kind() == Condition::Kind::Literal)
      OS << Operator << Operand;
    else
      OS << Operator << '(' << Operand << ')';
  }
  return OS;
}

std::string Condition::str() const {
  std::string Text;
  llvm::raw_string_ostream(Text) << *this;
  return Text;
}

static void collectAtoms(const Condition &C, IdSet &Seen,
                         std::vector<Atom> &Atoms) {
  if (C.isNegated())
    return collectAtoms(!C, Seen, Atoms);
  if (!Seen.insert(C.id()).second)
    return;
  if (C.kind() == Condition::Kind::Literal)
    Atoms.push_back(C.atom());
  else
    for (const Condition &Operand : C.conjuncts())
      collectAtoms(Operand, Seen, Atoms);
}

std::vector<Atom> atomsOf(ArrayRef<Condition> Conditions) {
  IdSet Seen;
  std::vector<Atom> Atoms;
  for (const Condition &C : Conditions)
    collectAtoms(C, Seen, Atoms);
  return Atoms;
}

namespace {
struct Substitution {
  llvm::function_ref<std::optional<Condition>(const Atom &)> Replace;
  llvm::SmallDenseMap<uint64_t, Condition, 16> Done{0U};

  Condition operator()(const Condition &C) {
    if (C.isTrue())
      return C;
    if (C.isNegated())
      return !(*this)(!C);
    if (auto Known = Done.find(C.id()); Known != Done.end())
      return Known->second;
    if (C.kind() == Condition::Kind::Literal)
      return Done[C.id()] = Replace(C.atom()).value_or(C);
    SmallVector<Condition, 4> Operands = C.operands();
    bool HasChanged = false;
    for (Condition &Operand : Operands) {
      Condition New = (*this)(Operand);
      HasChanged |= New != Operand;
      Operand = std::move(New);
    }
    return Done[C.id()] = HasChanged ? Condition::allOf(Operands) : C;
  }
};
} // namespace

Condition
substitute(const Condition &C,
           llvm::function_ref<std::optional<Condition>(const Atom &)> Replace) {
  return Substitution{Replace}(C);
}

void substituteAll(
    ArrayRef<Condition *> Conditions,
    llvm::function_ref<std::optional<Condition>(const Atom &)> Replace) {
  Substitution Substitute{Replace};
  for (Condition *C : Conditions)
    *C = Substitute(*C);
}

bool evaluate(const Condition &C,
              llvm::function_ref<bool(const Atom &)> Holds) {
  auto Value = [&](const Atom &A) { return Condition::constant(Holds(A)); };
  return substitute(C, Value).isTrue();
}

} // namespace gbt
