// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Planner.h"
#include "gbt/Frontend/Recursion.h"
#include "llvm/Support/FormatVariadic.h"

namespace gbt {

using llvm::formatv;

/// The state of the decision whose terms are being wrapped.
struct Planner::Recorder {
  Recording Recorded;
  const VectorNumbering &Numbering;
  /// The local that holds the vector's number, or the terms' notes.
  std::string Variable;
  /// How many terms have been passed.
  unsigned Position = 0;
};

static bool isEager(ItemKind K) {
  return K == ItemKind::And || K == ItemKind::Or;
}

void Planner::wrap(ItemIndex Node, const Twine &Before, const Twine &After,
                   llvm::function_ref<void()> PlanInside) {
  insert(Sites[Node].First - 1, Before);
  PlanInside();
  insert(Sites[Node].Last, After);
}

/// Wraps \p Node in a call, such as `note(v,`, that takes its truth value last.
void Planner::pass(ItemIndex Node, const Twine &Call,
                   llvm::function_ref<void()> PlanInside) {
  wrap(Node, "__gbt_" + Call + " (", ") ? 1 : 0)", PlanInside);
}

/// Returns the slot of the first.
ProbeIndex Planner::allocateOutcomes(ItemIndex Node) {
  ProbeIndex Probe = allocate(2);
  measure(Node, Counter::False, Probe);
  measure(Node, Counter::True, Probe + 1);
  return slot(Probe);
}

void Planner::planOutcomes(ItemIndex Term) {
  SmallVector<std::pair<ProbeIndex, int>, 2> Kept;
  for (bool Value : {false, true}) {
    const ProbeIndex Probe = allocateOptional();
    measure(Term, outcome(Value), Probe);
    if (!Silent.contains(Probe))
      Kept.emplace_back(slot(Probe), Value);
  }
  auto PlanInside = [&] { planChildren(Term); };
  if (Kept.empty())
    PlanInside();
  else if (const auto [Slot, Value] = Kept.front(); Kept.size() == 2)
    pass(Term, formatv("term({0},", Slot), PlanInside);
  else
    pass(Term, formatv("when({0}, {1},", Slot, Value), PlanInside);
}

void separateArm(const FoldableArm &Arm, UnitPlan &Unit) {
  // Such an arm holds no decision, and so no other insertion.
  std::string Unknown =
      Arm.Argument.empty() ? "*(const volatile char *)\"\"" : Arm.Argument;
  Unit.Insertions.push_back({Arm.Colon, "((void)!" + Unknown + ","});
  Unit.Insertions.push_back({Arm.Last, ")"});
}

void Planner::planConditional(ItemIndex Conditional) {
  ItemIndex Condition = F.child(Conditional, Role::Condition);
  if (Sites[Condition].IsUntouchable) {
    ProbeIndex Probe = allocate();
    measure(Condition, Counter::Started, Probe);
    return wrap(Conditional, "((void)" + hit(Probe) + ",", ")",
                [&] { planChildren(Conditional); });
  }

  std::optional<TokenIndex> Colon = Sites[Conditional].FoldableArm;
  bool HasLocals = CurrentScope && !Facts.IsSingleExpression;
  if (!Colon || (!HasLocals && Facts.Argument.empty()))
    return planChildren(Conditional);

  planChildren(Conditional);
  separateArm({*Colon, Sites[Conditional].Last,
               HasLocals ? local("z", "unsigned", "") : Facts.Argument},
              Unit);
}

void Planner::planKeptValue(ItemIndex Term) {
  ProbeIndex Probe = allocateOutcomes(Term);
  auto PlanInside = [&] { planChildren(Term); };
  if (Unit.IsCXX)
    return wrap(Term, formatv("::__gbt_keep({0}, (", Probe), "))", PlanInside);
  wrap(Term,
       formatv("__extension__({{ __auto_type __gbt_k{0} = ((void)0,", Term),
       formatv("); __gbt_term({0}, __gbt_k{1} ? 1 : 0); __gbt_k{1}; })", Probe,
               Term),
       PlanInside);
}

/// Plans an expression whose start no outcome of another tells: the root of a
/// decision, or an operand of & or |.
void Planner::planOperand(ItemIndex Node, Recorder &R) {
  ItemIndex Leftmost = Node;
  while (isShortCircuit(F.Items[Leftmost].Kind))
    Leftmost = F.Items[Leftmost].Children.front();
  if (!Sites[Leftmost].MayFail && !F.Items[Leftmost].constant())
    return planBoolean(Node, R);
  ProbeIndex Probe = allocateOptional();
  measure(Node, Counter::Started, Probe);
  if (Silent.contains(Probe))
    return planBoolean(Node, R);
  wrap(Node, "((void)" + hit(Probe) + ",", ")", [&] { planBoolean(Node, R); });
}

void Planner::planTerm(ItemIndex Term, Recorder &R) {
  auto PlanOutcomes = [&] {
    if (!F.Items[Term].constant())
      planOutcomes(Term);
  };
  unsigned Position = R.Position++;
  uint64_t Weight = R.Numbering.weight(Term);
  if (R.Recorded == Recording::EffectiveTerms)
    pass(Term, formatv("note({0} + {1},", R.Variable, Position), PlanOutcomes);
  else if (R.Recorded == Recording::Table && Weight > 0)
    pass(Term, formatv("weigh(&{0}, {1},", R.Variable, Weight), PlanOutcomes);
  else
    PlanOutcomes();
}

void Planner::planBoolean(ItemIndex Node, Recorder &R) {
  const Item &I = F.Items[Node];
  if (I.Kind == ItemKind::Term)
    return planTerm(Node, R);

  ItemIndex Left = I.Children[0], Right = I.Children[1];
  recurse([&] {
    if (isEager(I.Kind))
      return pass(Node, formatv("term({0},", allocateOutcomes(Node)), [&] {
        planOperand(Left, R);
        planOperand(Right, R);
      });
    unsigned Start = R.Position;
    planBoolean(Left, R);
    if (R.Recorded != Recording::EffectiveTerms)
      return planBoolean(Right, R);
    bool Masking = neutralValue(I.Kind) == F.Items[Right].IsNegated;
    pass(Right,
         formatv("mask({0} + {1}, {2}, {3},", R.Variable, Start,
                 R.Position - Start, int(Masking)),
         [&] { planBoolean(Right, R); });
  });
}

Recording Planner::chooseRecording(ItemIndex Root,
                                   const VectorNumbering &Numbering) {
  if (Numbering.isChain())
    return Recording::ByLastTerm;
  // A scope of its own would end the lives of its temporaries early.
  bool CanHaveScope = !Sites[Root].HasTemporaries &&
                      Facts.InInitialisers != ExpressionScope::None;
  if (Facts.IsSingleExpression || (!CurrentScope && !CanHaveScope))
    return Recording::TermsOnly;
  if (Numbering.size() <= Unit.MaxVectors)
    return Recording::Table;
  // Masking as it goes needs the terms to be evaluated from left to right.
  bool IsOrdered = llvm::all_of(termsOf(F, Root), [&](ItemIndex Node) {
    // Each operator is the parent of its leftmost term, or is further up.
    for (; Node != Root; Node = F.Items[Node].Parent) {
      const Item &Parent = F.Items[F.Items[Node].Parent];
      if (isEager(Parent.Kind))
        return false;
      if (Parent.Children.front() != Node)
        break;
    }
    return true;
  });
  return IsOrdered ? Recording::EffectiveTerms : Recording::TermsOnly;
}

/// Plans a decision that keeps its state in a local variable.
void Planner::planRecorded(Decision &D, Recorder &R) {
  auto PlanInside = [&] { planOperand(D.Root, R); };
  if (D.Recorded == Recording::Table) {
    R.Variable = local("v" + Twine(NextFree++), "unsigned", "");
    D.FirstProbe = allocate(R.Numbering.size());
    return wrap(D.Root,
                formatv("__gbt_vector({0}, {1}, &{2}, ((void)({2} = 0), (",
                        slot(D.FirstProbe), R.Numbering.size(), R.Variable),
                ") ? 1 : 0))", PlanInside);
  }

  std::vector<ItemIndex> Terms = termsOf(F, D.Root);
  R.Variable = local("notes" + Twine(D.Root), "unsigned char",
                     "[" + Twine(Terms.size()) + "]");
  ProbeIndex Notes = allocate(2 * Terms.size());
  for (auto [Position, Term] : llvm::enumerate(Terms))
    for (bool Value : {false, true})
      measure(Term, effectiveOutcome(Value),
              ProbeIndex(Notes + 2 * Position + Value));
  wrap(D.Root,
       formatv("__gbt_effects({0}, {1}, {2}, (__gbt_wipe({1}, {2}), (",
               slot(Notes), R.Variable, Terms.size()),
       ") ? 1 : 0))", PlanInside);
}

void Planner::planDecision(ItemIndex Root) {
  Decision &D = *llvm::partition_point(
      F.Decisions, [&](const Decision &Other) { return Other.Root < Root; });
  VectorNumbering Numbering(F, Root);
  const Site &S = Sites[Root];
  if (S.IsUntouchable) {
    // Several terms are constants, which have just one vector between them.
    D.Recorded =
        Numbering.isChain() ? Recording::ByLastTerm : Recording::TermsOnly;
    if (F.Items[Root].Kind == ItemKind::Term)
      planChildren(Root);
    return;
  }

  D.Recorded = chooseRecording(Root, Numbering);
  if (S.KeepsValue)
    return planKeptValue(Root);
  // The result of & and | is an int, even in C++.
  if (Unit.IsCXX && isEager(F.Items[Root].Kind))
    insert(S.First - 1, "+");

  Recorder R{D.Recorded, Numbering};
  if (D.Recorded == Recording::ByLastTerm || D.Recorded == Recording::TermsOnly)
    planOperand(Root, R);
  else if (CurrentScope)
    planRecorded(D, R);
  else if (Facts.InInitialisers == ExpressionScope::Lambda)
    wrap(Root, "([&] {", "; }())", [&] {
      withScope(S.First - 1, [&] {
        insert(S.First - 1, "return");
        planRecorded(D, R);
      });
    });
  else
    wrap(Root, "__extension__({", "; })",
         [&] { withScope(S.First - 1, [&] { planRecorded(D, R); }); });
}

} // namespace gbt
