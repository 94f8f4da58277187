// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/Requests.h"
#include "../Readers.h"
#include "Causes.h"
#include "Logic.h"
#include "Machine.h"
#include <numeric>

namespace gbt::staged {

/// Of the diagram for one condition, which becomes C.
constexpr size_t MostNodes = 5000;

namespace {

/// Sets and relations as far as a test sees them.
class View {
public:
  View(const Machine &M, ArrayRef<Observable> Seen);

  /// That a reconfiguration changes something that is seen.
  const Diagram &changes() const { return Changes; }
  /// All that looks like a member of both \p Set and \p Also.
  Diagram project(const Diagram &Set,
                  const Diagram &Also = Diagram::constant(true)) const;
  Formula describe(const Diagram &Projected);

private:
  const Space::Field &fieldOf(const Observable &O) const;
  /// The ranks in a field that stand for the values of \p O, from the least.
  std::vector<uint64_t> ranksOf(const Observable &O) const;
  Formula reaches(FeatureID Leaf, size_t Index) const;

  const Staging &Staged;
  const Space &Sets;
  const ArrayRef<Observable> Seen;
  Diagram Hidden, Changes;
  /// By variable of a diagram, the feature of a formula.
  std::map<unsigned, FeatureID> Leaves;
  /// By id: the diagram, which keeps that id, and its formula.
  std::map<unsigned, std::pair<Diagram, Formula>> Described;
};

} // namespace

const Space::Field &View::fieldOf(const Observable &O) const {
  const Space::Fields &Own = Sets.fieldsOf(O.Item);
  return O.Is == Observable::Kind::Selection ? Own.Selected
         : O.Is == Observable::Kind::Value   ? Own.Value
                                             : Own.Stage;
}

View::View(const Machine &M, ArrayRef<Observable> Seen)
    : Staged(*M.Model.Staged), Sets(M.Sets), Seen(Seen),
      Hidden(Sets.variables(/*IsNext=*/false) &
             Sets.variables(/*IsNext=*/true)) {
  for (auto [Index, O] : llvm::enumerate(Seen)) {
    for (unsigned IsNext = 0; IsNext <= O.CanChange; ++IsNext) {
      const Diagram Own = fieldOf(O).variables(IsNext);
      Hidden = Hidden.exists(Own);
      for (unsigned Variable : Own.support())
        Leaves[Variable] = 2 * Index + IsNext;
    }
    if (O.CanChange)
      Changes |= ~fieldOf(O).stays();
  }
}

Diagram View::project(const Diagram &Set, const Diagram &Also) const {
  Diagram Result = Set.andExists(Also, Hidden);
  for (const Observable &O : Seen) {
    if (O.Is != Observable::Kind::IsStatic)
      continue;
    const Diagram Stage = fieldOf(O).variables();
    const Diagram IsDynamic = fieldOf(O).reaches(
        Staged.itemOf(O.Item).Binding.Values.rankOf(Staged.NumStatic));
    Result = Diagram::choice(IsDynamic, Result.andExists(IsDynamic, Stage),
                             Result.andExists(~IsDynamic, Stage));
  }
  return Result;
}

std::vector<uint64_t> View::ranksOf(const Observable &O) const {
  const Item &I = Staged.itemOf(O.Item);
  if (O.Is == Observable::Kind::IsStatic)
    return {I.Binding.Values.size() - 1, 0};
  std::vector<uint64_t> Ranks(I.isAttribute() ? I.Value->Values.size() : 2);
  std::iota(Ranks.begin(), Ranks.end(), 0);
  return Ranks;
}

Formula View::reaches(FeatureID Leaf, size_t Index) const {
  const Observable &O = Seen[Leaf / 2];
  if (O.Is != Observable::Kind::Value)
    return Index == 1 ? Formula::selected(Leaf) : Formula::constant(Index == 0);
  Variable Own = *Staged.itemOf(O.Item).Value;
  Own.Holder = Leaf;
  return Index < Own.Values.size() ? Own.reaches(Own.Values[Index])
                                   : Formula::constant(false);
}

/// Takes the first observable apart, into runs of values that leave the same.
Formula View::describe(const Diagram &Projected) {
  if (Projected.isConstant())
    return Formula::constant(Projected.isTrue());
  if (auto Known = Described.find(Projected.id()); Known != Described.end())
    return Known->second.second;
  const FeatureID Leaf = Leaves.at(Projected.top());
  const Space::Field &Field = fieldOf(Seen[Leaf / 2]);
  std::vector<Diagram> Rests;
  for (uint64_t Rank : ranksOf(Seen[Leaf / 2]))
    Rests.push_back(Projected.given(Field.reaches(Rank, Leaf % 2) -
                                    Field.reaches(Rank + 1, Leaf % 2)));
  std::vector<Formula> Ways;
  for (size_t First = 0, End = 0; First < Rests.size(); First = End) {
    while (End < Rests.size() && Rests[End] == Rests[First])
      ++End;
    Ways.push_back(allOf({reaches(Leaf, First), negated(reaches(Leaf, End)),
                          describe(Rests[First])}));
  }
  const Formula Result = anyOf(std::move(Ways));
  Described.try_emplace(Projected.id(), Projected, Result);
  return Result;
}

static Error conflict(const FeatureModel &Model, const SourceLine &At,
                      std::string Message, ArrayRef<Constraint> Demands) {
  for (const Constraint &Rule : explainConflict(Model, Demands))
    Message += "\n  " + placeOf(Rule.At) + ": " + Rule.Text;
  return malformed(At, Message);
}

static Expected<Request> describe(Machine &M, View &V, const Region &Reached,
                                  const Transition &T) {
  const Diagram &Before = Reached[T.From];
  const Diagram Steps = M.Sets.reconfigurationsInto(Reached[T.To]);
  if (T.From != T.To && !V.project(Before, Steps).implies(V.changes()))
    return malformed(T.At, "no test could tell that '" +
                               M.A.States[T.From].Name + "' has become '" +
                               M.A.States[T.To].Name +
                               "'; list what changes under 'variables'");
  const Diagram Able =
      Steps.andExists(V.changes(), M.Sets.variables(/*IsNext=*/true));
  const Diagram Known = V.project(Before);
  std::vector<Formula> Conditions;
  for (const Diagram &Exact :
       {V.project(Before, Steps), V.project(Before, Able),
        ~V.project(Before, ~Able)}) {
    const Diagram Short = Exact.simplified(Known);
    if (Short.size() > MostNodes)
      return malformed(T.At, "this transition depends on the variables in too "
                             "many ways to be checked; list fewer under "
                             "'variables'");
    Conditions.push_back(V.describe(Short));
  }
  return Request{T.From, T.To, Conditions[0], Conditions[1], Conditions[2]};
}

Expected<std::vector<Request>> describeRequests(const FeatureModel &Model,
                                                const Automaton &A,
                                                ArrayRef<Observable> Seen) {
  if (!classify(rulesOf(Model), {}))
    return conflict(Model, {Model.Path}, "the model is void", {});
  Machine M(Model, A);
  for (auto [S, Matching] : llvm::zip_equal(A.States, M.Matching))
    if (Matching.isFalse())
      return conflict(Model, S.At,
                      "the state '" + S.Name +
                          "' matches no valid configuration",
                      S.Demands);
  const Region Reached = M.reachableFrom(M.initial());
  View V(M, Seen);
  const Formula Never = Formula::constant(false);
  std::vector<Request> Requests;
  for (StateID From = 0; From < Reached.size(); ++From) {
    if (Reached[From].isFalse())
      continue;
    const size_t First = Requests.size();
    for (StateID To = 0; To < Reached.size(); ++To)
      Requests.push_back({From, To, Never, Never, Never});
    for (const Transition &T : A.Transitions)
      if (T.From == From)
        if (Error E =
                describe(M, V, Reached, T).moveInto(Requests[First + T.To]))
          return E;
  }
  return Requests;
}

} // namespace gbt::staged
