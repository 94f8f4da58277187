// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Metrics.h"
#include "gbt/Model/Decision.h"
#include "gbt/Support/Spelling.h"

namespace gbt {

namespace {

/// Gathers the obligations of one function.
class Collector {
public:
  explicit Collector(const Function &F);

  std::vector<Obligation> collect() &&;

  // The shapes that obligations take; see the table of metrics.
  void started(ItemIndex I) { count(I, Event::Started, I, Counter::Started); }
  void bodyStarted(ItemIndex I);
  void ended(ItemIndex I);
  void branches(ItemIndex I);
  void decisions(ItemIndex I);
  void conditionValues(ItemIndex I);
  void ownValues(ItemIndex I) { values(I, I, /*Negate=*/false); }
  void effectiveValues(ItemIndex I);
  void independent(ItemIndex I);
  void loopClasses(ItemIndex I);

private:
  /// Where a boolean expression stands.
  struct Membership {
    uint32_t Decision = 0;
    /// Of a term, its position in a Vector.
    uint32_t Term = 0;
  };

  Obligation &add(ItemIndex I, Event Wants, ItemIndex Witness);
  Obligation &count(ItemIndex I, Event Wants, ItemIndex Witness, Counter C);
  void values(ItemIndex I, ItemIndex Expression, bool Negate);
  const DecisionTree &treeOf(ItemIndex I) const {
    return Trees[Members[I].Decision];
  }
  Recording recordingOf(ItemIndex I) const {
    return F.Decisions[Members[I].Decision].Recorded;
  }

  const Function &F;
  std::vector<DecisionTree> Trees;
  std::vector<Membership> Members;
  Metric Current = Metric::Function;
  std::vector<Obligation> Obligations;
};

struct Definition {
  MetricInfo Info;
  bool (*AppliesTo)(const Function &F, const Item &I);
  void (Collector::*Demand)(ItemIndex I);
};

} // namespace

template <ItemKind Kind> static bool is(const Function &, const Item &I) {
  return I.Kind == Kind;
}

static bool anyItem(const Function &, const Item &) { return true; }

static bool noItem(const Function &, const Item &) { return false; }

static bool aStatement(const Function &, const Item &I) {
  return isStatement(I.Kind);
}

static bool aLoop(const Function &, const Item &I) { return isLoop(I.Kind); }

static bool aBlock(const Function &, const Item &I) {
  return I.Kind == ItemKind::Block && I.Is != Role::SubExpression &&
         I.Is != Role::TrueArm && I.Is != Role::FalseArm;
}

static bool aHandler(const Function &, const Item &I) {
  return I.Is == Role::Handler;
}

static bool anEmptyElse(const Function &F, const Item &I) {
  return I.Is == Role::Else && llvm::none_of(I.Children, [&](ItemIndex Child) {
           return isStatement(F.Items[Child].Kind);
         });
}

// clang-format off
static constexpr Definition Definitions[] = {
  {{"function",    Metric::Function},    is<ItemKind::Program>,     &Collector::bodyStarted},
  {{"line",        Metric::Line},        aStatement,                &Collector::started},
  {{"statement",   Metric::Statement},   aStatement,                &Collector::started},
  {{"block",       Metric::Block},       aBlock,                    &Collector::started},
  {{"branch",      Metric::Branch},      anyItem,                   &Collector::branches},
  {{"decision",    Metric::Decision},    anyItem,                   &Collector::decisions},
  {{"condition",   Metric::Condition},   is<ItemKind::Term>,        &Collector::ownValues},
  {{"term",        Metric::Term},        is<ItemKind::Term>,        &Collector::effectiveValues},
  {{"mcdc",        Metric::MCDC},        is<ItemKind::Term>,        &Collector::independent},
  {{"loop",        Metric::Loop},        aLoop,                     &Collector::loopClasses},
  {{"catch",       Metric::Catch},       aHandler,                  &Collector::started},
  {{"empty-else",  Metric::EmptyElse},   anEmptyElse,               &Collector::started},
  {{"conditional", Metric::Conditional}, is<ItemKind::Conditional>, &Collector::conditionValues},
  {{"variant",     Metric::Variant},     noItem,                    nullptr},
  {{"strict-block", Metric::StrictBlock, /*IsOptIn=*/true}, aBlock, &Collector::ended},
};
// clang-format on
static_assert(std::size(Definitions) == NumMetrics);

void Collector::bodyStarted(ItemIndex I) {
  count(I, Event::Started, F.child(I, Role::Body), Counter::Started);
}

void Collector::ended(ItemIndex I) {
  Obligation &O = add(I, Event::Ended, I);
  for (Counter C : {Counter::Normal, Counter::Return, Counter::Break,
                    Counter::Continue, Counter::Goto})
    O.Evidence.insert(C);
}

void Collector::branches(ItemIndex I) {
  const Item &It = F.Items[I];
  if (It.Kind == ItemKind::If || isLoop(It.Kind))
    conditionValues(I);
  else if (It.Is == Role::Case || It.Is == Role::Default)
    count(I, Event::Dispatched, I, Counter::Dispatched);
  else if (It.Is == Role::Handler)
    started(I);
}

void Collector::decisions(ItemIndex I) {
  const Item &It = F.Items[I];
  if (isShortCircuit(It.Kind)) {
    ItemIndex Left = F.child(I, Role::Operand);
    values(I, Left, F.Items[Left].IsNegated);
  } else if (It.Kind == ItemKind::Conditional) {
    conditionValues(I);
  } else {
    branches(I);
  }
}

// These belong to the statement and not to its decision, so that it has two
// branches even where #if gives it a different decision in each build.
void Collector::conditionValues(ItemIndex I) {
  ItemIndex Root = F.child(I, Role::Condition);
  values(I, Root, F.Items[Root].IsNegated);
}

void Collector::effectiveValues(ItemIndex I) {
  for (bool Value : {true, false}) {
    Obligation &O =
        count(I, Value ? Event::EffectiveTrue : Event::EffectiveFalse, I,
              effectiveOutcome(Value));
    O.IsRuledOut |= !treeOf(I).canBeEffective(Members[I].Term, Value);
    O.IsUnrecorded = recordingOf(I) == Recording::TermsOnly;
  }
}

void Collector::independent(ItemIndex I) {
  Obligation &O = add(I, Event::Independent, I);
  O.IsRuledOut |= !treeOf(I).canBeIndependent(Members[I].Term);
  O.IsUnrecorded = !hasVectors(recordingOf(I));
}

void Collector::loopClasses(ItemIndex I) {
  const Item &Loop = F.Items[I];
  if (Loop.RuledOut.contains(Counter::Zero) &&
      Loop.RuledOut.contains(Counter::One) &&
      Loop.RuledOut.contains(Counter::Many))
    return;
  if (Loop.Kind != ItemKind::DoLoop)
    count(I, Event::Zero, I, Counter::Zero);
  count(I, Event::One, I, Counter::One);
  count(I, Event::Many, I, Counter::Many);
}

void Collector::values(ItemIndex I, ItemIndex Expression, bool Negate) {
  for (bool Seen : {true, false}) {
    bool Own = Seen != Negate;
    count(I, Seen ? Event::True : Event::False, Expression, outcome(Own))
        .IsRuledOut |= !treeOf(Expression).canEvaluateTo(Expression, Own);
  }
}

Obligation &Collector::add(ItemIndex I, Event Wants, ItemIndex Witness) {
  return Obligations.emplace_back(Obligation{
      .Of = Current,
      .Wants = Wants,
      .IsRuledOut = F.Used == Use::CompileTime ||
                    F.Items[Witness].RuledOut.contains(Counter::Started),
      .Item = I,
      .Witness = Witness});
}

Obligation &Collector::count(ItemIndex I, Event Wants, ItemIndex Witness,
                             Counter C) {
  Obligation &O = add(I, Wants, Witness);
  O.Evidence.insert(C);
  O.IsRuledOut |= F.Items[Witness].RuledOut.contains(C);
  return O;
}

Collector::Collector(const Function &F) : F(F), Members(F.Items.size()) {
  Trees.reserve(F.Decisions.size());
  for (auto [Number, D] : llvm::enumerate(F.Decisions)) {
    Members[D.Root].Decision = Number;
    for (auto [Position, Term] :
         llvm::enumerate(Trees.emplace_back(F, D.Root).terms()))
      Members[Term].Term = Position;
  }
  for (auto [I, Member] : llvm::zip_equal(F.Items, Members))
    if (I.Is == Role::Operand)
      Member.Decision = Members[I.Parent].Decision;
}

std::vector<Obligation> Collector::collect() && {
  Obligations.reserve(4 * F.Items.size());
  for (ItemIndex I = 0; I < F.Items.size(); ++I) {
    for (const Definition &D : Definitions) {
      Current = D.Info.Id;
      if (D.AppliesTo(F, F.Items[I]))
        (this->*D.Demand)(I);
    }
  }
  return std::move(Obligations);
}

std::vector<Obligation> obligationsOf(const Function &F) {
  return Collector(F).collect();
}

ArrayRef<MetricInfo> allMetrics() {
  static constexpr auto Infos = [] {
    std::array<MetricInfo, NumMetrics> Result;
    for (const Definition &D : Definitions)
      Result[unsigned(D.Info.Id)] = D.Info;
    return Result;
  }();
  return Infos;
}

StringRef name(Metric M) { return allMetrics()[unsigned(M)].Name; }

Expected<Metric> parseMetric(StringRef Name) {
  Expected<const MetricInfo &> Info = lookUpName("metric", Name, allMetrics());
  if (!Info)
    return Info.takeError();
  return Info->Id;
}

StringRef name(Event E) {
  static constexpr StringRef Names[] = {"started",
                                        "dispatched",
                                        "ended",
                                        "true",
                                        "false",
                                        "effective-true",
                                        "effective-false",
                                        "independent",
                                        "zero",
                                        "one",
                                        "many"};
  static_assert(std::size(Names) == unsigned(Event::Many) + 1);
  return Names[unsigned(E)];
}

Expected<Event> parseEvent(StringRef Name) {
  SmallVector<StringRef> Known;
  for (unsigned E = 0; E <= unsigned(Event::Many); ++E)
    if (Known.emplace_back(name(Event(E))) == Name)
      return Event(E);
  return unknownName("event", Name, Known);
}

} // namespace gbt
