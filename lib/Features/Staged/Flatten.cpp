// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/Flatten.h"
#include "../Readers.h"
#include "Logic.h"
#include "gbt/Features/Staging.h"
#include "llvm/ADT/DenseMap.h"
#include <map>

namespace gbt::staged {

constexpr uint64_t MostValues = 4096;
/// A part of a formula with more atoms is not written twice.
constexpr size_t MostRepeated = 8;

namespace {

class Flattener {
public:
  explicit Flattener(const FeatureModel &Model) : Model(Model) {}
  Expected<FeatureModel> run();

private:
  struct Translation {
    Formula Holds;
    size_t NumAtoms;
  };

  FeatureID add(std::string Name, const SourceLine &At, bool IsAbstract);
  void addGroup(FeatureID Parent, std::vector<FeatureID> Members,
                bool IsMandatory);
  void addValues(FeatureID Parent, const Variable &V, StringRef Separator);
  void addFeatures();
  void addBindingTimes();
  void addConstraints();
  void countUses(const Formula &F);
  Translation reaches(FeatureID Holder, int64_t Bound) const;
  Translation translate(const Formula &F);

  const FeatureModel &Model;
  FeatureModel Flat;
  /// By the ID of an item.
  std::map<FeatureID, FeatureID> Features;
  /// By the holder of a variable: its domain, and a feature for each value.
  std::map<FeatureID, std::pair<const Domain *, std::vector<FeatureID>>> Values;
  llvm::DenseMap<const void *, unsigned> Uses;
  llvm::DenseMap<const void *, Translation> Translations;
  std::vector<FeatureID> Terms;
};

} // namespace

/// The name is checked when all are there. In UVL it cannot hold a dot.
FeatureID Flattener::add(std::string Name, const SourceLine &At,
                         bool IsAbstract) {
  std::ranges::replace(Name, '.', ':');
  std::ranges::replace(Name, '"', '\'');
  Flat.Features.push_back(
      {.Name = std::move(Name), .At = At, .IsAbstract = IsAbstract});
  return Flat.Features.size() - 1;
}

void Flattener::addGroup(FeatureID Parent, std::vector<FeatureID> Members,
                         bool IsMandatory) {
  const unsigned Size = Members.size();
  if (Size)
    Flat.Groups.push_back(
        {Parent, std::move(Members), IsMandatory ? Size : 0, Size});
}

void Flattener::addValues(FeatureID Parent, const Variable &V,
                          StringRef Separator) {
  const Feature Above = Flat.Features[Parent];
  const std::string Prefix = Above.Name + Separator.str();
  std::vector<FeatureID> Members;
  for (uint64_t Rank = 0; Rank < V.Values.size(); ++Rank)
    Members.push_back(add(Prefix + V.spell(V.Values[Rank]), Above.At,
                          /*IsAbstract=*/false));
  Flat.Groups.push_back({Parent, Members, 1, 1});
  Values[V.Holder] = {&V.Values, std::move(Members)};
}

void Flattener::addFeatures() {
  for (const Item &I : Model.Staged->Items) {
    const Feature &F = Model.Features[I.ID];
    Features[I.ID] = add(F.Name, F.At, F.IsAbstract || I.isAttribute());
    if (I.isAttribute())
      addValues(Features[I.ID], *I.Value, "=");
  }
  Flat.Root = Features[*Model.Root];
  for (Group G : Model.Groups) {
    G.Parent = Features[G.Parent];
    for (FeatureID &Member : G.Members)
      Member = Features[Member];
    Flat.Groups.push_back(std::move(G));
  }
}

void Flattener::addBindingTimes() {
  const FeatureID Top = add("binding-times", Model.Features[*Model.Root].At,
                            /*IsAbstract=*/true);
  std::vector<FeatureID> OfFeatures;
  for (const Item &I : Model.Staged->Items) {
    const Feature &F = Model.Features[I.ID];
    const FeatureID Time = add(F.Name + "@", F.At, /*IsAbstract=*/true);
    addValues(Time, I.Binding, "");
    if (!I.isAttribute()) {
      OfFeatures.push_back(Time);
      continue;
    }
    addGroup(OfFeatures.back(), {Time}, /*IsMandatory=*/false);
    Flat.Constraints.push_back({Formula::same(
        Formula::selected(Features[I.Owner]), Formula::selected(Time))});
  }
  addGroup(Top, std::move(OfFeatures), /*IsMandatory=*/true);
  addGroup(*Flat.Root, {Top}, /*IsMandatory=*/true);
}

/// No constraint depends on it where the variable has no value.
Flattener::Translation Flattener::reaches(FeatureID Holder,
                                          int64_t Bound) const {
  const auto &[Numbers, Members] = Values.at(Holder);
  const size_t Rank = Numbers->rankOf(Bound);
  const bool HasFewerBelow = 2 * Rank < Members.size();
  std::vector<Formula> Side;
  for (FeatureID Value : HasFewerBelow ? ArrayRef(Members).take_front(Rank)
                                       : ArrayRef(Members).drop_front(Rank))
    Side.push_back(Formula::selected(Value));
  const Formula Any = anyOf(Side);
  return {HasFewerBelow ? negated(Any) : Any, Side.size()};
}

void Flattener::countUses(const Formula &F) {
  if (++Uses[F.identity()] == 1)
    for (const Formula &Operand : F.operands())
      countUses(Operand);
}

/// Arithmetic shares parts so much that its text would grow exponentially. So
/// a long part that is used twice gets a feature, which is equivalent to it.
Flattener::Translation Flattener::translate(const Formula &F) {
  using enum Formula::Kind;
  if (auto Known = Translations.find(F.identity()); Known != Translations.end())
    return Known->second;
  Translation T{F, 0};
  std::vector<Formula> Operands;
  for (const Formula &Operand : F.operands()) {
    const Translation Part = translate(Operand);
    Operands.push_back(Part.Holds);
    T.NumAtoms += Part.NumAtoms;
  }
  assert(F.kind() != AtLeast && "only groups count");
  if (F.kind() == Selected)
    T = {Formula::selected(Features.at(F.feature())), 1};
  else if (F.kind() == Reaches)
    T = reaches(F.feature(), F.number());
  else if (F.kind() == Not)
    T.Holds = negated(Operands[0]);
  else if (F.kind() == Same)
    T.Holds = Formula::same(Operands[0], Operands[1]);
  else
    T.Holds = (F.kind() == All ? allOf : anyOf)(std::move(Operands));

  if (Uses[F.identity()] > 1 && T.NumAtoms > MostRepeated) {
    Terms.push_back(add("term-" + std::to_string(Terms.size() + 1),
                        {Model.Path}, /*IsAbstract=*/true));
    const Formula Term = Formula::selected(Terms.back());
    Flat.Constraints.push_back({Formula::same(Term, T.Holds)});
    T = {Term, 1};
  }
  Translations.try_emplace(F.identity(), T);
  return T;
}

/// Groups have taken the place of those that keep values within their domains.
void Flattener::addConstraints() {
  auto Written = llvm::make_filter_range(Model.Constraints, [](const auto &C) {
    return C.From == Constraint::Origin::Model;
  });
  for (const Constraint &C : Written)
    countUses(C.Holds);
  for (const Constraint &C : Written)
    if (const Formula Holds = translate(C.Holds).Holds; !Holds.isConstant(true))
      Flat.Constraints.push_back({Holds, C.At, C.Text});
  addGroup(*Flat.Root, Terms, /*IsMandatory=*/false);
}

Expected<FeatureModel> Flattener::run() {
  for (const Item &I : Model.Staged->Items)
    if (I.isAttribute() && I.Value->Values.size() > MostValues)
      return malformed(Model.Features[I.ID].At,
                       "'" + Model.Features[I.ID].Name + "' has " +
                           Twine(I.Value->Values.size()) +
                           " values, and at most " + Twine(MostValues) +
                           " can become features");
  addFeatures();
  addBindingTimes();
  addConstraints();
  for (Feature &F : std::exchange(Flat.Features, {}))
    if (Error E = Flat.add(std::move(F)).takeError())
      return E;
  return std::move(Flat);
}

Expected<FeatureModel> flatten(const FeatureModel &Model) {
  return Flattener(Model).run();
}

} // namespace gbt::staged
