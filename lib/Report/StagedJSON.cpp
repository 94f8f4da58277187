// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Report/FeatureListing.h"
#include "gbt/Report/StagedListing.h"
#include "gbt/Report/Wording.h"
#include <cfloat>

namespace json = llvm::json;

namespace gbt {

using namespace staged;

/// The result of \p Convert for each of \p Elements.
static json::Array listOf(const auto &Elements, auto Convert) {
  json::Array List;
  for (const auto &Element : Elements)
    List.push_back(Convert(Element));
  return List;
}

static json::Array toJSON(ArrayRef<Constraint> Because) {
  return listOf(Because, causeJSON);
}

static json::Value toJSON(const Variable &V, int64_t Value) {
  return V.Names.empty() ? json::Value(Value) : V.Names[Value];
}

static json::Value countJSON(double Count) {
  return Count < 0x1p53 ? json::Value(int64_t(Count))
                        : std::min(Count, DBL_MAX);
}

static json::Object toJSON(const FeatureModel &Model,
                           const ValueFindings &Found) {
  const std::vector<Constraint> Rules = rulesOf(Model);
  auto Convert = [&](const ValueFinding &F) {
    json::Object Entry{{"item", Model.Features[F.Item].Name},
                       {"value", toJSON(*F.Of, F.First)},
                       {"causes", listOf(F.Because, [&](unsigned Rule) {
                          return causeJSON(Rules[Rule]);
                        })}};
    if (F.Last != F.First)
      Entry["last"] = F.Last;
    return Entry;
  };
  return json::Object{{"core", listOf(Found.Core, Convert)},
                      {"dead", listOf(Found.Dead, Convert)},
                      {"core_by_declaration", listOf(Found.Declared, Convert)}};
}

static json::Object toJSON(const FeatureModel &Model, const Automaton &A,
                           const Visit &V) {
  json::Object Values, Bindings;
  for (auto [I, Bound] : llvm::zip_equal(Model.Staged->Items, V.Bound)) {
    if (!Bound)
      continue;
    const std::string &Name = Model.Features[I.ID].Name;
    Values[Name] = I.isAttribute() ? toJSON(*I.Value, Bound->Value)
                                   : json::Value(Bound->Value != 0);
    Bindings[Name] = toJSON(I.Binding, Bound->Stage);
  }
  return json::Object{{"state", printable(A.States[V.State].Name)},
                      {"values", std::move(Values)},
                      {"bindings", std::move(Bindings)}};
}

static json::Object toJSON(const FeatureModel &Model, const Automaton &A,
                           const LifeCycleCheck &Cycles) {
  auto NameOf = [&](StateID ID) { return printable(A.States[ID].Name); };
  auto Convert = [&](const Failure &F) {
    return json::Object{{"state", NameOf(F.State)},
                        {"from", listOf(F.From, NameOf)},
                        {"life_cycle", listOf(F.LifeCycle,
                                              [&](const Visit &V) {
                                                return toJSON(Model, A, V);
                                              })},
                        {"refusals", listOf(F.Refusals, [&](const Refusal &R) {
                           return json::Object{{"to", NameOf(R.To)},
                                               {"causes", toJSON(R.Because)}};
                         })}};
  };
  json::Object Verdicts;
  for (Property P : Properties)
    Verdicts[name(P)] =
        json::Object{{"holds", Cycles.of(P).Holds},
                     {"failures", listOf(Cycles.of(P).Failures, Convert)}};
  json::Array States;
  for (auto [ID, Figures] : llvm::enumerate(Cycles.Figures))
    States.push_back(json::Object{{"name", NameOf(ID)},
                                  {"matching", countJSON(Figures.Matching)},
                                  {"reachable", countJSON(Figures.Reachable)},
                                  {"stuck", countJSON(Figures.Stuck)},
                                  {"not_live", countJSON(Figures.NotLive)}});
  return json::Object{{"products", countJSON(Cycles.NumProducts)},
                      {"configurations", countJSON(Cycles.NumConfigurations)},
                      {"states", std::move(States)},
                      {"unmatched", listOf(Cycles.Unmatched,
                                           [&](const UnmatchedState &U) {
                                             return json::Object{
                                                 {"state", NameOf(U.State)},
                                                 {"causes", toJSON(U.Because)}};
                                           })},
                      {"properties", std::move(Verdicts)}};
}

static json::Object processJSON(const FeatureModel &Model,
                                const StagedCheck &Check) {
  const StagedProcess &Process = *Check.Process;
  auto StepJSON = [&](size_t Index) {
    const Step &S = Process.Steps[Index];
    return json::Object{
        {"step", Index + 1}, {"line", S.At.Line}, {"text", printable(S.Text)}};
  };
  json::Object Result{{"steps", Process.Steps.size()},
                      {"dead_end", nullptr},
                      {"open", listOf(Process.Open, [&](FeatureID ID) {
                         return Model.Features[ID].Name;
                       })}};
  if (Check.End) {
    json::Object End = StepJSON(Check.End->Step);
    End["causes"] = toJSON(Check.End->Because);
    Result["dead_end"] = std::move(End);
  }
  if (Check.Cycles)
    Result["blocked"] = listOf(Check.Cycles->Blocked, [&](BlockedState B) {
      json::Object Entry = StepJSON(B.Step);
      Entry["state"] = printable(Check.Modes->States[B.State].Name);
      return Entry;
    });
  return Result;
}

json::Object stagedCheckJSON(const FeatureModel &Model,
                             const StagedCheck &Check) {
  json::Array Declared;
  for (const llvm::BitVector Core = coreByDeclaration(Model);
       FeatureID ID : Core.set_bits())
    Declared.push_back(Model.Features[ID].Name);
  json::Object Top{{"core_by_declaration", std::move(Declared)},
                   {"values", toJSON(Model, Check.Found.Values)},
                   {"bindings", toJSON(Model, Check.Found.Bindings)}};
  if (Check.Cycles)
    Top["automaton"] = toJSON(Model, *Check.Modes, *Check.Cycles);
  if (Check.Process)
    Top["configuration"] = processJSON(Model, Check);
  return Top;
}

} // namespace gbt
