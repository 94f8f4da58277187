// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Wiring.h"
#include "gbt/Features/Anomalies.h"
#include "gbt/Features/Mapping.h"
#include "gbt/Support/PlacedError.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt::reconfiguration {

using staged::Item;
using Kind = staged::Observable::Kind;

/// As for any feature of a family.
constexpr uint64_t MostValues = 1024;

namespace {

class Wirer {
public:
  Wirer(const FeatureModel &Model, const staged::Automaton &A)
      : Model(Model), Staged(*Model.Staged), A(A) {}
  Expected<Wiring> run(const FeatureOptions &Options);

private:
  bool canBeStatic(const Item &I) const {
    return !Staged.isDynamic(I.Binding.Values.front());
  }
  bool canBeDynamic(const Item &I) const {
    return Staged.isDynamic(I.Binding.Values.back());
  }
  Wire &addWire(const Item &I, Kind Is, StringRef Suffix = "");
  void addStatic(const Item &I);
  Error addDynamic(const Item &I, const staged::CodeText &Variable);
  void addMacro(const Item &I, StringRef What, StringRef Macro,
                bool IsForStatic);
  std::string guardOf(const Item &I) const;

  const FeatureModel &Model;
  const staged::Staging &Staged;
  const staged::Automaton &A;
  const llvm::BitVector IsCore = staged::coreByDeclaration(Model);
  std::vector<Binding> Bindings;
  /// By item, how often the initial configurations select it.
  std::vector<Occurrence> Starts;
  /// By feature, the wire of its selection.
  std::map<FeatureID, size_t> Selections;
  llvm::StringSet<> Taken;
  Wiring Result;
};

} // namespace

static std::string identifierFor(StringRef Name, llvm::StringSet<> &Taken) {
  std::string Plain = Name.str();
  std::ranges::replace_if(Plain, std::not_fn(llvm::isAlnum), '_');
  std::string Fresh = Plain;
  for (unsigned Number = 2; !Taken.insert(Fresh).second; ++Number)
    Fresh = Plain + "_" + std::to_string(Number);
  return Fresh;
}

Wire &Wirer::addWire(const Item &I, Kind Is, StringRef Suffix) {
  if (Is == Kind::Selection)
    Selections[I.ID] = Result.Wires.size();
  Wire &W = Result.Wires.emplace_back(Wire{
      .Seen = {I.ID, Is, false},
      .Name = identifierFor(Model.Features[I.ID].Name + Suffix.str(), Taken),
      .Macro = canBeStatic(I) ? Bindings[I.ID].Macro : ""});
  if (Is == Kind::Value) {
    W.Values = &I.Value->Values;
    W.Initial = W.Values->front();
    if (!IsCore[I.Owner])
      W.Owner = Selections.at(I.Owner);
    W.Seen.CanChange = W.Owner && Result.Wires[*W.Owner].Seen.CanChange;
  }
  return W;
}

void Wirer::addStatic(const Item &I) {
  if (!I.isAttribute()) {
    if (!Model.Features[I.ID].IsAbstract && !IsCore[I.ID])
      addWire(I, Kind::Selection);
  } else if (I.Value->Values.size() <= MostValues &&
             (IsCore[I.Owner] || Selections.contains(I.Owner))) {
    addWire(I, Kind::Value);
  }
}

/// Gives the model a feature for a macro that has the value of \p I, just where
/// that is bound statically, or just where it is not.
void Wirer::addMacro(const Item &I, StringRef What, StringRef Macro,
                     bool IsForStatic) {
  FeatureModel &Initial = Result.Initial;
  const Feature &Of = Model.Features[I.ID];
  const bool IsNumber = IsForStatic || I.isAttribute();
  const FeatureID ID = Initial.Features.size();
  Initial.Features.push_back(
      {.Name = (What + " " + Of.Name).str(),
       .At = Of.At,
       .Has = IsNumber ? Feature::Type::Integer : Feature::Type::Boolean,
       .UsualValue = I.isAttribute() ? Of.UsualValue : 1,
       .Attributes = llvm::json::Object{{"macro", Macro.str()}}});

  const Formula IsDynamic = I.Binding.reaches(Staged.NumStatic);
  std::vector<Formula> Rules = {Formula::same(
      Formula::selected(ID), Formula::all({IsForStatic ? !IsDynamic : IsDynamic,
                                           IsNumber ? I.exists() : I.has(1)}))};
  const staged::Domain Values =
      I.isAttribute() ? I.Value->Values : staged::Domain(0, 1);
  std::vector<Formula> Ways;
  for (uint64_t Rank = 0; IsNumber && Rank < Values.size(); ++Rank)
    Ways.push_back(
        Formula::all({I.has(Values[Rank]), Formula::reaches(ID, Values[Rank]),
                      !Formula::reaches(ID, Values[Rank] + 1)}));
  if (IsNumber)
    Rules.push_back(
        Formula::implies(Formula::selected(ID), Formula::any(std::move(Ways))));
  Initial.Constraints.push_back({Formula::all(std::move(Rules)), Of.At,
                                 Macro.str() + " stands for " + Of.Name,
                                 Constraint::Origin::Mapping});
}

/// The macro of the nearest static feature above \p I.
std::string Wirer::guardOf(const Item &I) const {
  for (FeatureID ID = I.ID; !IsCore[ID];) {
    ID = llvm::find_if(Model.Groups, [&](const Group &G) {
           return llvm::is_contained(G.Members, ID);
         })->Parent;
    if (auto Own = Selections.find(ID);
        Own != Selections.end() && Result.Wires[Own->second].Variable.empty())
      return Result.Wires[Own->second].Macro;
  }
  return "";
}

Error Wirer::addDynamic(const Item &I, const staged::CodeText &Variable) {
  auto Refuse = [&](const Twine &Why) {
    return llvm::make_error<PlacedError>(
        placeOf(Variable.At), "'" + Model.Features[I.ID].Name + "' " + Why);
  };
  if (I.isAttribute() && I.Value->Values.size() > MostValues)
    return Refuse("has more than " + Twine(MostValues) +
                  " values, which is the limit for a variable");
  if (I.isAttribute() && !IsCore[I.Owner] && !Selections.contains(I.Owner))
    return Refuse("needs a variable or a macro for '" +
                  Model.Features[I.Owner].Name + "' too");
  const std::string Guard = guardOf(I);
  Wire &W = addWire(I, I.isAttribute() ? Kind::Value : Kind::Selection);
  W.Seen.CanChange = true;
  W.Variable = Variable.Text;
  W.Guard = Guard;
  const Occurrence Start = Starts[Staged.indexOf(I.ID)];
  if (I.isAttribute() ? Start != Occurrence::Never
                      : Start == Occurrence::Sometimes) {
    W.InitialMacro = "INITIAL_" + W.Name;
    addMacro(I, "initial", W.InitialMacro, /*IsForStatic=*/false);
  } else if (Start == Occurrence::Always) {
    W.Initial = 1;
  }
  if (canBeStatic(I))
    addMacro(I, "static", W.Macro, /*IsForStatic=*/true);
  // An attribute loses its binding time with its feature.
  if (canBeStatic(I) && !I.IsResettable &&
      (!I.isAttribute() || IsCore[I.Owner]))
    addWire(I, Kind::IsStatic, "_is_static");
  return Error::success();
}

Expected<Wiring> Wirer::run(const FeatureOptions &Options) {
  FeatureModel &Initial = Result.Initial = Model;
  if (Error E = bindFeatures(Initial, CodeBase(), Options).moveInto(Bindings))
    return E;
  Initial.Staged = nullptr;
  llvm::append_range(Initial.Constraints, A.States[A.Initial].Demands);
  std::vector<Formula> Selected;
  for (const Item &I : Staged.Items)
    Selected.push_back(Formula::selected(I.ID));
  // If there is no initial configuration, the requests will say why.
  Starts = classify(rulesOf(Initial), Selected)
               .value_or(std::vector(Selected.size(), Occurrence::Never));

  for (const Item &I : Staged.Items) {
    const auto Own = A.Code.Variables.find(I.ID);
    if (!canBeDynamic(I))
      addStatic(I);
    else if (Own != A.Code.Variables.end())
      if (Error E = addDynamic(I, Own->second))
        return E;
    // No macro or variable of the code is to be taken for such an item.
    if (Own != A.Code.Variables.end() || !canBeStatic(I))
      Initial.Features[I.ID].IsAuxiliary = true;
  }
  llvm::StringSet<> StateNames;
  for (const staged::State &S : A.States)
    Result.States.push_back(identifierFor(S.Name, StateNames));
  return std::move(Result);
}

Expected<Wiring> wireUp(const FeatureModel &Model, const staged::Automaton &A,
                        const FeatureOptions &Options) {
  return Wirer(Model, A).run(Options);
}

} // namespace gbt::reconfiguration
