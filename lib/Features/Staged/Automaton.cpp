// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/Automaton.h"
#include "../Readers.h"
#include "../UVLParser.h"
#include "Documents.h"
#include "gbt/Support/Spelling.h"
#include "llvm/Support/Path.h"
#include <map>
#include <set>

namespace gbt::staged {

std::string automatonBeside(StringRef ModelPath) {
  llvm::SmallString<128> Path = ModelPath;
  llvm::sys::path::replace_extension(Path, "automaton.yaml");
  return std::string(Path);
}

namespace {

class AutomatonReader {
public:
  explicit AutomatonReader(const FeatureModel &Model) : Model(Model) {}
  Expected<Automaton> read(StringRef Path);

private:
  Error readFeatures(const YAMLValue &List, State &S) const;
  Error readWhere(const YAMLValue &Text, State &S) const;
  Error readState(const YAMLValue &Entry);
  Expected<StateID> stateNamed(const YAMLValue &Name) const;
  Error readStateNames(const YAMLValue &List, std::vector<StateID> &IDs) const;
  Error readTransition(const YAMLValue &Entry);
  Error readVariable(const YAMLValue &Entry);
  Error readRequest(const YAMLValue &Entry);
  Error readCode(const YAMLValue &Code);
  void demandFeatures();

  const FeatureModel &Model;
  Automaton Result;
  llvm::StringMap<StateID> ByName;
  std::map<std::pair<StateID, StateID>, size_t> ByEnds;
};

} // namespace

/// A lone value stands for a list of one.
static ArrayRef<YAMLValue> elementsOf(const YAMLValue &List) {
  if (List.Is == YAMLValue::Kind::Text || List.Is == YAMLValue::Kind::Map)
    return List;
  return List.Children;
}

Error AutomatonReader::readFeatures(const YAMLValue &List, State &S) const {
  for (const YAMLValue &Name : elementsOf(List)) {
    if (Name.Text.empty())
      return Name.mismatch("the name of a feature");
    Expected<FeatureID> ID = Model.lookUp(Name.Text, lineOf(Name.At));
    if (!ID)
      return ID.takeError();
    if (Model.Features[*ID].IsAttribute)
      return Name.At.error("'" + Name.Text +
                           "' is an attribute; compare it under 'where'");
    if (!llvm::is_contained(S.Listed, *ID))
      S.Listed.push_back(*ID);
  }
  return Error::success();
}

Error AutomatonReader::readWhere(const YAMLValue &Text, State &S) const {
  if (Text.Text.empty())
    return Text.mismatch("a constraint, in quotes if it starts with '!'");
  // The lexer is to count the lines of the YAML file.
  std::string Placed = Text.Text;
  std::ranges::replace(Placed, '\n', ' ');
  Placed.insert(0, Text.At.Line - 1, '\n');
  Expected<std::vector<uvl::Line>> Lines = uvl::outline(Text.At.Path, Placed);
  if (!Lines)
    return Lines.takeError();
  if (Lines->empty())
    return Text.mismatch("a constraint");
  uvl::LineParser P(Text.At.Path, Lines->front().Tokens);
  Expected<Constraint> Demand = P.constraint(Model, "", /*MustBeTrue=*/true);
  if (!Demand)
    return Demand.takeError();
  S.Where = Demand->Text;
  Demand->Text = "the state " + S.Name + " needs " + S.Where;
  S.Demands.push_back(std::move(*Demand));
  return P.expectEnd();
}

Error AutomatonReader::readState(const YAMLValue &Entry) {
  ByName[Entry.Key] = Result.States.size();
  State &S = Result.States.emplace_back(State{Entry.Key, lineOf(Entry.KeyAt)});
  if (Entry.Is != YAMLValue::Kind::Map)
    return readFeatures(Entry, S);
  return Entry.readKeys(
      {{"features", [&](const YAMLValue &V) { return readFeatures(V, S); }},
       {"where", [&](const YAMLValue &V) { return readWhere(V, S); }}});
}

Expected<StateID> AutomatonReader::stateNamed(const YAMLValue &Name) const {
  if (Name.Text.empty())
    return Name.mismatch("the name of a state");
  if (auto Found = ByName.find(Name.Text); Found != ByName.end())
    return Found->second;
  SmallVector<StringRef> Known;
  for (const State &S : Result.States)
    Known.push_back(S.Name);
  return Name.At.error(unknownName("state", Name.Text, Known));
}

Error AutomatonReader::readStateNames(const YAMLValue &List,
                                      std::vector<StateID> &IDs) const {
  for (const YAMLValue &Name : elementsOf(List))
    if (Error E = stateNamed(Name).moveInto(IDs.emplace_back()))
      return E;
  return Error::success();
}

Error AutomatonReader::readTransition(const YAMLValue &Entry) {
  std::vector<StateID> Sources, Targets;
  std::vector<std::string> Contexts;
  if (Error E = Entry.readKeys(
          {{"from",
            [&](const YAMLValue &V) { return readStateNames(V, Sources); }},
           {"to",
            [&](const YAMLValue &V) { return readStateNames(V, Targets); }},
           {"context", Contexts}}))
    return E;
  if (Sources.empty() || Targets.empty())
    return Entry.At.error("a transition needs both 'from' and 'to'");
  for (StateID From : Sources)
    for (StateID To : Targets) {
      auto [Known, IsNew] = ByEnds.try_emplace({From, To}, ByEnds.size());
      if (IsNew)
        Result.Transitions.push_back({From, To, lineOf(Entry.At)});
      std::vector<std::string> &All =
          Result.Transitions[Known->second].Contexts;
      for (const std::string &Context : Contexts)
        if (!llvm::is_contained(All, Context))
          All.push_back(Context);
    }
  return Error::success();
}

Error AutomatonReader::readVariable(const YAMLValue &Entry) {
  Expected<FeatureID> ID = Model.lookUp(Entry.Key, lineOf(Entry.KeyAt));
  if (!ID)
    return ID.takeError();
  if (!Model.Staged->isDynamic(Model.Staged->itemOf(*ID).Binding.Values.back()))
    return Entry.KeyAt.error("'" + Entry.Key +
                             "' has no dynamic stage, so it is a macro");
  CodeText &Variable = Result.Code.Variables[*ID];
  Variable.At = lineOf(Entry.KeyAt);
  return fromYAML(Entry, Variable.Text);
}

Error AutomatonReader::readRequest(const YAMLValue &Entry) {
  Expected<StateID> ID = stateNamed({.At = Entry.KeyAt, .Text = Entry.Key});
  return ID ? fromYAML(Entry, Result.Code.Requests[*ID]) : ID.takeError();
}

Error AutomatonReader::readCode(const YAMLValue &Code) {
  auto Each = [this](StringRef Example, auto Read) {
    return [=, this](const YAMLValue &Map) -> Error {
      if (Error E = Map.expectMap(Example))
        return E;
      for (const YAMLValue &Entry : Map.Children)
        if (Error E = (this->*Read)(Entry))
          return E;
      return Error::success();
    };
  };
  return Code.readKeys(
      {{"variables", Each("FEATURE: variable", &AutomatonReader::readVariable)},
       {"requests", Each("STATE: argument", &AutomatonReader::readRequest)},
       {"start", Result.Code.Start},
       {"success", Result.Code.Success},
       {"may-refuse", Result.Code.MayRefuse}});
}

void AutomatonReader::demandFeatures() {
  std::set<FeatureID> Mentioned;
  for (const State &S : Result.States)
    Mentioned.insert(S.Listed.begin(), S.Listed.end());
  for (State &S : Result.States)
    for (FeatureID ID : Mentioned) {
      const bool IsListed = llvm::is_contained(S.Listed, ID);
      S.Demands.push_back({Model.Staged->itemOf(ID).has(IsListed), S.At,
                           "the state " + S.Name +
                               (IsListed ? " selects " : " deselects ") +
                               Model.Features[ID].Name});
    }
}

Expected<Automaton> AutomatonReader::read(StringRef Path) {
  Expected<YAMLValue> Top = readDocument(Path, "automaton", Model);
  if (!Top)
    return Top.takeError();
  Result.Path = Path;
  // The states come first, wherever they stand.
  YAMLValue Initial, States, Transitions, Code;
  auto Into = [](YAMLValue &Kept) {
    return [&Kept](const YAMLValue &V) -> Error {
      Kept = V;
      return Error::success();
    };
  };
  if (Error E = Top->readKeys({{"initial", Into(Initial)},
                               {"states", Into(States)},
                               {"transitions", Into(Transitions)},
                               {"code", Into(Code)}}))
    return E;
  if (Error E = States.expectMap("NAME: [FEATURE, ...]"))
    return E;
  for (const YAMLValue &Entry : States.Children)
    if (Error E = readState(Entry))
      return E;
  if (Result.States.empty())
    return Top->At.error(
        "the automaton has no state; list some under 'states'");
  if (Initial.Key.empty())
    return Top->At.error("the automaton has no initial state; name one with "
                         "'initial'");
  if (Error E = stateNamed(Initial).moveInto(Result.Initial))
    return E;
  for (const YAMLValue &Entry : elementsOf(Transitions))
    if (Error E = readTransition(Entry))
      return E;
  if (Error E = readCode(Code))
    return E;
  demandFeatures();
  return std::move(Result);
}

Expected<Automaton> readAutomaton(StringRef Path, const FeatureModel &Model) {
  return AutomatonReader(Model).read(Path);
}

} // namespace gbt::staged
