// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/StagedProcess.h"
#include "../Encoder.h"
#include "Causes.h"
#include "Documents.h"
#include "Logic.h"
#include "gbt/Support/Spelling.h"

namespace gbt::staged {

namespace {

class ProcessReader {
public:
  explicit ProcessReader(const FeatureModel &Model) : Model(Model) {}
  Expected<StagedProcess> read(StringRef Path);

private:
  struct Decision {
    int64_t Value;
    SourceLine At;
  };

  Error readStage(const YAMLValue &Entry);
  void leaveStage(const SourceLine &At);
  Error readDecision(const YAMLValue &Entry);
  const std::string &nameOf(const Item &I) const {
    return Model.Features[I.ID].Name;
  }

  const FeatureModel &Model;
  StagedProcess Result;
  unsigned Stage = 0;
  std::map<FeatureID, Decision> Decided;
};

} // namespace

static Expected<int64_t> readValue(const YAMLValue &Entry, const Item &I) {
  if (!I.isAttribute()) {
    bool IsSelected = false;
    if (Error E = fromYAML(Entry, IsSelected))
      return E;
    return IsSelected;
  }
  const Variable &V = *I.Value;
  int64_t Value = llvm::find(V.Names, Entry.Text) - V.Names.begin();
  if ((V.Names.empty() && StringRef(Entry.Text).getAsInteger(10, Value)) ||
      !V.Values.contains(Value))
    return Entry.mismatch("a value that is " + V.describeValues());
  return Value;
}

Error ProcessReader::readDecision(const YAMLValue &Entry) {
  const SourceLine At = lineOf(Entry.KeyAt);
  Expected<FeatureID> ID = Model.lookUp(Entry.Key, At);
  if (!ID)
    return ID.takeError();
  const Item &I = Model.Staged->itemOf(*ID);
  Expected<int64_t> Value = readValue(Entry, I);
  if (!Value)
    return Value.takeError();

  const std::string &Name = nameOf(I), In = " in " + I.Binding.spell(Stage);
  const std::string To = I.isAttribute() ? " to " + I.Value->spell(*Value) : "";
  const std::string Verb = I.isAttribute() ? "setting "
                           : *Value        ? "selecting "
                                           : "deselecting ";
  const std::string Done = I.isAttribute() ? " is set"
                           : *Value        ? " is selected"
                                           : " is deselected";
  Step &S = Result.Steps.emplace_back(Step{At, Verb + Name + To + In});
  auto Forbid = [&](const SourceLine &Where, const std::string &Why) {
    S.Demands.push_back({Formula::constant(false), Where, Name + Why});
  };
  if (auto [Earlier, IsNew] = Decided.try_emplace(*ID, Decision{*Value, At});
      !IsNew)
    Forbid(Earlier->second.At, " has already been decided");
  else if (!I.Binding.Values.contains(Stage))
    Forbid(Model.Features[*ID].At,
           " has the binding time " + I.Binding.describeValues());
  else
    S.Demands = {{I.has(*Value), At, Name + Done + To},
                 {I.Binding.is(Stage), At, Name + " is bound" + In}};
  return Error::success();
}

void ProcessReader::leaveStage(const SourceLine &At) {
  const std::string &Name = Model.Staged->Stages[Stage];
  Step &S = Result.Steps.emplace_back(Step{At, "leaving " + Name});
  for (const Item &I : Model.Staged->Items)
    if (I.Binding.Values.contains(Stage) && !Decided.contains(I.ID))
      S.Demands.push_back(
          {anyOf({negated(I.exists()), I.Binding.reaches(Stage + 1)}), At,
           nameOf(I) + " is left open in " + Name +
               (Stage == I.Binding.Values.back() ? ", its last stage" : "")});
  ++Stage;
}

Error ProcessReader::readStage(const YAMLValue &Entry) {
  const std::vector<std::string> &Stages = Model.Staged->Stages;
  const size_t Next = llvm::find(Stages, Entry.Key) - Stages.begin();
  if (Next == Stages.size())
    return Entry.KeyAt.error(
        unknownName("stage", Entry.Key, llvm::to_vector_of<StringRef>(Stages)));
  if (Next < Stage)
    return Entry.KeyAt.error("the stage '" + Entry.Key + "' comes before '" +
                             Stages[Stage] + "'; list them in their order");
  while (Stage < Next)
    leaveStage(lineOf(Entry.KeyAt));
  if (Error E = Entry.expectMap("FEATURE: true"))
    return E;
  for (const YAMLValue &Decision : Entry.Children)
    if (Error E = readDecision(Decision))
      return E;
  return Error::success();
}

Expected<StagedProcess> ProcessReader::read(StringRef Path) {
  Expected<YAMLValue> Top = readDocument(Path, "configuration", Model);
  if (!Top)
    return Top.takeError();
  auto ReadStages = [&](const YAMLValue &Stages) -> Error {
    if (Error E = Stages.expectMap(Model.Staged->Stages.front() + ": ..."))
      return E;
    for (const YAMLValue &Entry : Stages.Children)
      if (Error E = readStage(Entry))
        return E;
    return Error::success();
  };
  if (Error E = Top->readKeys({{"stages", ReadStages}}))
    return E;
  Result.Path = Path;
  for (const Item &I : Model.Staged->Items)
    if (const auto Owner = Decided.find(I.Owner);
        !Decided.contains(I.ID) &&
        (Owner == Decided.end() || Owner->second.Value))
      Result.Open.push_back(I.ID);
  return std::move(Result);
}

Expected<StagedProcess> readProcess(StringRef Path, const FeatureModel &Model) {
  return ProcessReader(Model).read(Path);
}

std::optional<DeadEnd> findDeadEnd(const FeatureModel &Model,
                                   const StagedProcess &Process) {
  Solver S;
  Encoder E(S);
  for (const Constraint &Rule : rulesOf(Model))
    E.require(Rule.Holds);
  std::vector<Constraint> SoFar;
  for (auto [Index, Taken] : llvm::enumerate(Process.Steps)) {
    for (const Constraint &Demand : Taken.Demands)
      E.require(SoFar.emplace_back(Demand).Holds);
    if (!S.solve())
      return DeadEnd{Index, explainConflict(Model, std::move(SoFar))};
  }
  return std::nullopt;
}

} // namespace gbt::staged
