// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes the model of a function as an expression, for tests:
//
//   using namespace gbt::build;
//   // if (a && !b) return;
//   Unit U = unit({function({ifThen(andThen(term(), !term()),
//   {returnStmt()})})});
//
// Roles, parents, jump targets and decisions follow from the nesting.

#ifndef GBT_UNITTESTS_MODEL_FUNCTIONBUILDER_H
#define GBT_UNITTESTS_MODEL_FUNCTIONBUILDER_H

#include "gbt/Model/Counters.h"

namespace gbt::build {

/// An item and its descendants.
struct Tree {
  Item Self;
  std::vector<Tree> Children;

  /// Adds a child, by default a sub-expression.
  Tree with(Tree Child, Role Is = Role::SubExpression) && {
    Child.Self.Is = Is;
    Children.push_back(std::move(Child));
    return std::move(*this);
  }
  Tree withAll(std::vector<Tree> More, Role Is) && {
    for (Tree &Child : More) {
      Child.Self.Is = Is;
      Children.push_back(std::move(Child));
    }
    return std::move(*this);
  }
  /// Places the item on these live tokens of the first source.
  Tree at(uint32_t First, uint32_t Last) && {
    Self.At = {.First = First, .Last = Last};
    return std::move(*this);
  }
  /// Sets a flag, such as &Item::IsImplicit.
  Tree flagged(bool Item::*Flag) && {
    Self.*Flag = true;
    return std::move(*this);
  }
  Tree rulingOut(Counter C) && {
    Self.RuledOut.insert(C);
    return std::move(*this);
  }
};

using Trees = std::vector<Tree>;

inline Tree item(ItemKind Kind) { return {.Self = {.Kind = Kind}}; }

inline Tree term() { return item(ItemKind::Term); }
inline Tree constant(bool Value) { return term().rulingOut(outcome(!Value)); }
inline Tree operator!(Tree Expression) {
  Expression.Self.IsNegated = !Expression.Self.IsNegated;
  return Expression;
}
inline Tree compound(ItemKind Kind, Tree Left, Tree Right) {
  return item(Kind)
      .with(std::move(Left), Role::Operand)
      .with(std::move(Right), Role::Operand);
}
inline Tree andThen(Tree Left, Tree Right) {
  return compound(ItemKind::AndThen, std::move(Left), std::move(Right));
}
inline Tree orElse(Tree Left, Tree Right) {
  return compound(ItemKind::OrElse, std::move(Left), std::move(Right));
}
inline Tree conditional(Tree Condition) {
  return item(ItemKind::Conditional)
      .with(std::move(Condition), Role::Condition);
}

inline Tree block(Trees Statements = {}) {
  return item(ItemKind::Block).withAll(std::move(Statements), Role::Statement);
}
inline Tree implicitBlock() { return block().flagged(&Item::IsImplicit); }

inline Tree stmt() { return item(ItemKind::Primitive); }
inline Tree returnStmt() { return item(ItemKind::Return); }
inline Tree breakStmt() { return item(ItemKind::Break); }
inline Tree continueStmt() { return item(ItemKind::Continue); }
/// Its target is the function's body.
inline Tree gotoStmt() { return item(ItemKind::Goto); }
inline Tree throwStmt() { return item(ItemKind::Throw); }

inline Tree ifElse(Tree Condition, Tree Then, Tree Else) {
  return item(ItemKind::If)
      .with(std::move(Condition), Role::Condition)
      .with(std::move(Then), Role::Then)
      .with(std::move(Else), Role::Else);
}
inline Tree ifThen(Tree Condition, Trees Then) {
  return ifElse(std::move(Condition), block(std::move(Then)), implicitBlock());
}
inline Tree loop(Tree Condition, Trees Body) {
  return item(ItemKind::Loop)
      .with(std::move(Condition), Role::Condition)
      .with(block(std::move(Body)), Role::Body);
}
inline Tree doLoop(Trees Body, Tree Condition) {
  return item(ItemKind::DoLoop)
      .with(block(std::move(Body)), Role::Body)
      .with(std::move(Condition), Role::Condition);
}
/// \p Cases, \p Default and \p Handlers are blocks.
inline Tree switchStmt(Trees Cases, Tree Default = implicitBlock()) {
  return item(ItemKind::Switch)
      .withAll(std::move(Cases), Role::Case)
      .with(std::move(Default), Role::Default);
}
inline Tree tryStmt(Trees Protected, Trees Handlers) {
  return item(ItemKind::Try)
      .with(block(std::move(Protected)), Role::Protected)
      .withAll(std::move(Handlers), Role::Handler);
}

inline ItemIndex targetOf(const Function &F, const Item &I) {
  if (I.Kind == ItemKind::Return)
    return 0;
  if (I.Kind == ItemKind::Goto)
    return F.child(0, Role::Body);
  if (I.Is == Role::Case || I.Is == Role::Default)
    return I.Parent;
  if (I.Kind != ItemKind::Break && I.Kind != ItemKind::Continue)
    return NoItem;
  for (ItemIndex Up = I.Parent; Up != NoItem; Up = F.Items[Up].Parent) {
    ItemKind Kind = F.Items[Up].Kind;
    if (isLoop(Kind) || (Kind == ItemKind::Switch && I.Kind == ItemKind::Break))
      return Up;
  }
  return NoItem;
}

inline void append(Function &F, const Tree &T, ItemIndex Parent) {
  ItemIndex Index = F.Items.size();
  Item &I = F.Items.emplace_back(T.Self);
  I.Parent = Parent;
  if (Parent != NoItem)
    F.Items[Parent].Children.push_back(Index);
  I.Target = targetOf(F, I);
  F.IsIrregular |= I.Kind == ItemKind::Goto;
  if (isDecision(I))
    F.Decisions.push_back({.Root = Index, .Key = Index});
  for (const Tree &Child : T.Children)
    append(F, Child, Index);
}

/// The function has no probes yet. Its Program is item 0, and its body item 1.
inline Function function(Trees Body, std::string Name = "f") {
  Tree Program =
      item(ItemKind::Program).with(block(std::move(Body)), Role::Body);
  Program.Self.Is = Role::Root;
  Function F = {.Name = std::move(Name)};
  append(F, Program, NoItem);
  return F;
}

/// The counters of \p I that Counters.h does not derive.
inline SmallVector<Counter> measuredCounters(const Item &I) {
  using enum Counter;
  SmallVector<Counter> Measured;
  if (isBoolean(I.Kind)) {
    if (isDecision(I))
      Measured.push_back(Started);
    if (!isShortCircuit(I.Kind) && !I.constant())
      Measured.append({False, True});
  } else if (I.Kind != ItemKind::Program && I.Kind != ItemKind::Conditional) {
    for (Counter C : countersOf(I))
      if (llvm::is_contained({Started, Normal, Zero, One, Many, Dispatched}, C))
        Measured.push_back(C);
    if (I.Kind == ItemKind::Return && !I.EndIsUnobserved)
      Measured.push_back(Return);
  }
  return Measured;
}

/// Gives each measured counter a probe of its own, and records all vectors.
inline void addProbes(Function &F, uint32_t &NumProbes) {
  for (Item &I : F.Items)
    for (Counter C : measuredCounters(I))
      I.Probes.push_back({C, NumProbes++});
  for (Decision &D : F.Decisions) {
    VectorNumbering Numbering(F, D.Root);
    D.Recorded = Numbering.isChain() ? Recording::ByLastTerm : Recording::Table;
    if (D.Recorded == Recording::Table)
      D.FirstProbe = std::exchange(NumProbes, NumProbes + Numbering.size());
  }
}

/// A unit of one source, with probes in all of \p Functions.
inline Unit unit(std::vector<Function> Functions, std::string Path = "/a.c") {
  Unit U = {.Sources = {{.Path = std::move(Path)}},
            .Functions = std::move(Functions)};
  for (Function &F : U.Functions)
    addProbes(F, U.NumProbes);
  return U;
}

/// The probe of a counter that is measured.
inline ProbeIndex probeOf(const Function &F, ItemIndex Index, Counter C) {
  return llvm::find_if(F.Items[Index].Probes,
                       [&](Measurement M) { return M.Of == C; })
      ->Probe;
}

} // namespace gbt::build

#endif // GBT_UNITTESTS_MODEL_FUNCTIONBUILDER_H
