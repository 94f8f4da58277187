// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Claims.h"

namespace gbt {

static Event valued(bool Value) { return Value ? Event::True : Event::False; }

static Event effective(bool Value) {
  return Value ? Event::EffectiveTrue : Event::EffectiveFalse;
}

/// Replaces a statement that stands for one of its blocks.
static Claim onProperItem(Outline &Code, const Claim &C) {
  if ((C.Never != Event::Dispatched && C.Never != Event::Ended) ||
      C.Of.model().Kind == ItemKind::Block)
    return C;
  for (Spot Child : Code.children(C.Of))
    if (Child.model().Kind == ItemKind::Block &&
        (C.Never == Event::Ended || Child.model().IsImplicit))
      return {Child, C.Never};
  return C;
}

Obligations statedBy(Outline &Code, const Claim &Written) {
  const Claim C = onProperItem(Code, Written);
  const Item &I = C.Of.model();
  const bool IsValue = C.Never == Event::True || C.Never == Event::False;
  Obligations Found;
  // The obligations of an operator are about its first operand.
  if (!IsValue || isStatement(I.Kind) || I.Kind == ItemKind::Term)
    for (ObligationResult *O : Code.obligations(C.Of))
      if (O->Wants == C.Never)
        Found.push_back(O);
  if (!IsValue || !isBoolean(I.Kind))
    return Found;

  const bool Value = C.Never == Event::True;
  for (ObligationResult *O : Code.obligations(C.Of.parent()))
    if (O->Witness == C.Of.Index && O->Wants == valued(Value != I.IsNegated))
      Found.push_back(O);
  if (!Found.empty())
    return Found;
  // No metric asks for this value, as in `return a && b`. But a last term that
  // has it hands it on.
  Spot Last = C.Of;
  bool Own = Value;
  while (isShortCircuit(Last.model().Kind)) {
    Last = Code.children(Last, Role::Operand).back();
    Own ^= Last.model().IsNegated;
  }
  if (Last.model().Kind == ItemKind::Term)
    return statedBy(Code, {Last, valued(Own)});
  return Found;
}

namespace {

/// Draws conclusions until there are no more.
class Prover {
public:
  explicit Prover(Outline &Code) : Code(Code) {}

  Obligations prove(const Claim &C) &&;

private:
  void conclude(Spot S, Event Never);
  void neverStarts(Spot S);
  void neverEntered(Spot Block);
  void neverReached(Spot S);
  void neverChooses(Spot S, bool Value);
  void neverHasValue(Spot Expression, bool Value);
  void neverSeenAs(Spot Expression, bool Seen);
  void neverDecides(Spot Expression, bool Value);
  void addSubtree(Spot S);
  bool holdsLabel(Spot S);

  Outline &Code;
  std::vector<Claim> Pending;
  std::set<std::pair<ItemIndex, Event>> Known;
  llvm::SetVector<ObligationResult *> Found;
};

} // namespace

void Prover::conclude(Spot S, Event Never) {
  if (Known.emplace(S.Index, Never).second)
    Pending.push_back({S, Never});
}

/// Whether control can arrive within \p S by another way than its start.
bool Prover::holdsLabel(Spot S) {
  return llvm::any_of(Code.subtree(S), [](Spot Inner) {
    const Item &I = Inner.model();
    const bool IsCase = I.Is == Role::Case || I.Is == Role::Default;
    return I.IsLabelled ||
           (IsCase && Inner.result().Parent != Inner.result().Target);
  });
}

void Prover::addSubtree(Spot S) {
  SmallVector<Spot> Roots = {S};
  // A macro's statement is placed on the whole call, with all its arguments.
  if (S.model().Macros.empty() && !S.model().IsImplicit)
    llvm::append_range(Roots, Code.functionsWithin(S));
  for (Spot Root : Roots)
    for (Spot Inner : Code.subtree(Root))
      for (ObligationResult *O : Code.obligations(Inner))
        Found.insert(O);
}

void Prover::neverReached(Spot S) {
  if (!holdsLabel(S))
    return addSubtree(S);
  // A jump into the middle does not start it.
  for (ObligationResult *O : statedBy(Code, {S, Event::Started}))
    Found.insert(O);
}

/// Of two siblings. The items that only a later build has come last, wherever
/// they are written.
static bool precedes(Spot A, Spot B) {
  if (A.at().File == B.at().File && A.model().Macros.empty() &&
      B.model().Macros.empty())
    return A.at().First < B.at().First;
  return A.Index < B.Index;
}

void Prover::neverStarts(Spot S) {
  addSubtree(S);
  if (S.model().Kind == ItemKind::Block)
    return neverEntered(S);
  if (!isStatement(S.model().Kind))
    return;
  SmallVector<Spot> Siblings = Code.children(S.parent());
  if (llvm::none_of(Siblings, [&](Spot Other) { return precedes(Other, S); }) &&
      !holdsLabel(S.parent()))
    return conclude(S.parent(), Event::Started);
  llvm::erase_if(Siblings, [&](Spot Other) { return !precedes(S, Other); });
  const Spot *Label =
      llvm::find_if(Siblings, [&](Spot Other) { return holdsLabel(Other); });
  for (Spot Later : Siblings)
    if (Label == Siblings.end() || precedes(Later, *Label))
      addSubtree(Later);
}

void Prover::neverEntered(Spot Block) {
  const Spot Owner = Block.parent();
  const Role Is = Block.model().Is;
  if (Is == Role::Else)
    conclude(Owner, Event::False);
  else if (Is == Role::Then ||
           (Is == Role::Body && Owner.model().Kind == ItemKind::Loop))
    conclude(Owner, Event::True);
  else if (Is == Role::Body || Is == Role::Protected)
    conclude(Owner, Event::Started);
}

/// The condition of the statement or Conditional \p S never has \p Value.
void Prover::neverChooses(Spot S, bool Value) {
  const ItemKind Kind = S.model().Kind;
  for (Spot Child : Code.children(S)) {
    const Role Is = Child.model().Is;
    if (Is == Role::Condition)
      conclude(Child, valued(Value != Child.model().IsNegated));
    else if (Is == (Value ? Role::Then : Role::Else) ||
             Is == (Value ? Role::TrueArm : Role::FalseArm) ||
             (Is == Role::Body && Value && Kind == ItemKind::Loop))
      neverReached(Child);
  }
  if (!isLoop(Kind))
    return;
  conclude(S, Value ? Event::Many : Event::Zero);
  if (Value && Kind == ItemKind::Loop)
    conclude(S, Event::One);
}

void Prover::neverHasValue(Spot Expression, bool Value) {
  const Item &I = Expression.model();
  neverDecides(Expression, Value);
  const SmallVector<Spot> Operands = Code.children(Expression, Role::Operand);
  for (Spot Operand : Operands)
    if (Value != neutralValue(I.Kind) ||
        (isShortCircuit(I.Kind) && Operand == Operands.back()))
      conclude(Operand, valued(Value != Operand.model().IsNegated));
  neverSeenAs(Expression, Value != I.IsNegated);
}

/// What follows for the parent of \p Expression.
void Prover::neverSeenAs(Spot Expression, bool Seen) {
  const Spot Parent = Expression.parent();
  const Role Is = Expression.model().Is;
  // Builds can give a statement several decisions, of which this is only one.
  const SmallVector<Spot> Peers = Code.children(Parent, Is);
  if (Is == Role::Condition && Peers.size() == 1)
    return conclude(Parent, valued(Seen));
  if (Is != Role::Operand || Peers.size() != 2 ||
      Seen != neutralValue(Parent.model().Kind))
    return;
  conclude(Parent, valued(Seen));
  const Spot Other = Peers[Peers.front() == Expression];
  if (!isShortCircuit(Parent.model().Kind))
    neverDecides(Other, !Seen != Other.model().IsNegated);
  else if (Other == Peers.back())
    neverReached(Other);
}

/// An effective term passes its value up, so none can pass \p Value through
/// \p Expression.
void Prover::neverDecides(Spot Expression, bool Value) {
  conclude(Expression, effective(Value));
}

Obligations Prover::prove(const Claim &Premise) && {
  conclude(Premise.Of, Premise.Never);
  while (!Pending.empty()) {
    const auto [S, Never] = Pending.back();
    Pending.pop_back();
    for (ObligationResult *O : statedBy(Code, {S, Never}))
      Found.insert(O);
    switch (Never) {
    case Event::Started:
      neverStarts(S);
      break;
    case Event::Dispatched:
      // Nothing falls into a block that is not written.
      if (S.model().IsImplicit)
        addSubtree(S);
      break;
    case Event::True:
    case Event::False:
      if (isBoolean(S.model().Kind))
        neverHasValue(S, Never == Event::True);
      else
        neverChooses(S, Never == Event::True);
      break;
    case Event::EffectiveTrue:
    case Event::EffectiveFalse:
      conclude(S, Event::Independent);
      for (Spot Operand : Code.children(S, Role::Operand))
        neverDecides(Operand, (Never == Event::EffectiveTrue) !=
                                  Operand.model().IsNegated);
      break;
    default:
      break;
    }
  }
  return {Found.begin(), Found.end()};
}

static bool isMet(const ObligationResult *O) { return O->Count; }

const Obligations &Consequences::justified() const {
  return llvm::any_of(Implied, isMet) ? Stated : Implied;
}

Consequences consequencesOf(Outline &Code, const Claim &C) {
  Consequences Result{.Stated = statedBy(Code, C),
                      .Implied = Prover(Code).prove(onProperItem(Code, C))};
  // "Never runs" is said of all that the code holds, which a goto may reach.
  if (C.Never == Event::Started)
    for (Spot Inner : Code.subtree(C.Of))
      llvm::append_range(Result.Stated, Code.obligations(Inner));
  Result.IsRefuted = llvm::any_of(Result.Stated, isMet);
  if (isBoolean(C.Of.model().Kind) &&
      (C.Never == Event::True || C.Never == Event::False))
    Result.IsRefuted |=
        C.Of.result().Counts[outcome(C.Never == Event::True)] > 0;
  return Result;
}

} // namespace gbt
