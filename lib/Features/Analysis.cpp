// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/Analysis.h"
#include "Backbone.h"
#include "Encoder.h"
#include "Propagator.h"
#include "gbt/Support/Progress.h"
#include "llvm/ADT/Sequence.h"

namespace gbt {

std::vector<Occurrence> findBackbone(Solver &S, ArrayRef<Literal> Questions) {
  // Each question as it has come out in all solutions so far, or else zero.
  std::vector<Literal> Steady;
  for (Literal L : Questions)
    Steady.push_back(S.holds(L) ? L : -L);
  Propagator P(S);
  Progress Shown("analysing the model", Questions.size());
  std::vector<Occurrence> Answers;
  for (size_t I = 0; I < Questions.size(); ++I, Shown.advance()) {
    if (Steady[I] && !P.holds(Steady[I]) && S.solve({-Steady[I]})) {
      // One solution is to settle many questions. Where the formulas are
      // deep, insisting on that would cost more than it saves.
      std::vector<Literal> Opposite;
      for (Literal L : llvm::drop_begin(Steady, I))
        if (L)
          Opposite.push_back(-L);
      tryNear(S, P, Opposite.front(), Opposite);
      for (Literal &L : llvm::drop_begin(Steady, I))
        if (L && !S.holds(L))
          L = 0;
    }
    if (Steady[I]) {
      S.addClause({Steady[I]});
      P.learn({Steady[I]});
    }
    Answers.push_back(!Steady[I]                  ? Occurrence::Sometimes
                      : Steady[I] == Questions[I] ? Occurrence::Always
                                                  : Occurrence::Never);
  }
  return Answers;
}

std::optional<std::vector<Occurrence>> classify(ArrayRef<Constraint> Rules,
                                                ArrayRef<Formula> Questions) {
  Solver S;
  Encoder E(S);
  for (const Constraint &Rule : Rules)
    E.require(Rule.Holds);
  const Clause Literals = E.literals(Questions);
  if (!S.solve())
    return std::nullopt;
  return findBackbone(S, Literals);
}

namespace {

/// Some of the rules, each of which can be switched off.
class SwitchedRules {
public:
  SwitchedRules(ArrayRef<Constraint> Rules, ArrayRef<unsigned> Chosen) {
    for (unsigned Rule : Chosen)
      E.require(Rules[Rule].Holds, Switches[Rule] = S.addVariable());
  }

  /// If the rules \p On prevent \p F: those that the proof used.
  std::optional<Causes> refute(const Formula &F, ArrayRef<unsigned> On) {
    std::vector<Literal> Assumptions;
    for (unsigned Rule : On)
      Assumptions.push_back(Switches[Rule]);
    Assumptions.push_back(E.literal(F));
    if (S.solve(Assumptions))
      return std::nullopt;
    Causes Used;
    for (auto [Rule, Switch] : llvm::zip_first(On, Assumptions))
      if (S.isToBlame(Switch))
        Used.push_back(Rule);
    return Used;
  }

private:
  Solver S;
  Encoder E{S};
  llvm::DenseMap<unsigned, Literal> Switches;
};

} // namespace

std::vector<Causes> findCauses(ArrayRef<Constraint> Rules,
                               ArrayRef<Formula> Impossible) {
  const auto All = llvm::to_vector(llvm::seq<unsigned>(Rules.size()));
  SwitchedRules Whole(Rules, All);
  Progress Shown("finding causes", Impossible.size());
  std::vector<Causes> Found;
  for (const Formula &F : Impossible) {
    Causes Needed = Whole.refute(F, All).value();
    // A solver of their own answers far faster than that of the whole model.
    SwitchedRules Few(Rules, Needed);
    for (size_t I = 0; I < Needed.size();) {
      Causes Others = Needed;
      Others.erase(Others.begin() + I);
      // The rules before I are needed, so a smaller proof starts with them too.
      if (auto Fewer = Few.refute(F, Others))
        Needed = std::move(*Fewer);
      else
        ++I;
    }
    Found.push_back(std::move(Needed));
    Shown.advance();
  }
  return Found;
}

std::optional<Causes> findContradiction(ArrayRef<Constraint> Rules) {
  if (classify(Rules, {}))
    return std::nullopt;
  return findCauses(Rules, {Formula::constant(true)}).front();
}

} // namespace gbt
