// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/FeatureModel.h"
#include "Readers.h"
#include "gbt/Support/Spelling.h"

namespace gbt {

std::string placeOf(const SourceLine &At) {
  return At.Line ? At.Path + ":" + std::to_string(At.Line) : At.Path;
}

Expected<FeatureID> FeatureModel::add(Feature F) {
  const auto ID = FeatureID(Features.size());
  if (ID == MaxFeatures)
    return malformed(F.At, "the model has more than " + Twine(MaxFeatures) +
                               " features, which is the limit");
  if (!F.IsAuxiliary) {
    if (F.Name.empty())
      return malformed(F.At, "this feature has no name");
    if (!llvm::json::isUTF8(F.Name))
      return malformed(F.At, "the name of this feature is not UTF-8; save the "
                             "file in that encoding");
    if (auto [Known, IsNew] = ByName.try_emplace(F.Name, ID); !IsNew)
      return malformed(F.At, "the feature '" + F.Name +
                                 "' is already declared at " +
                                 placeOf(Features[Known->second].At) +
                                 "; rename one of them");
  }
  Features.push_back(std::move(F));
  return ID;
}

std::optional<FeatureID> FeatureModel::find(StringRef Name) const {
  auto Found = ByName.find(Name);
  return Found == ByName.end() ? std::nullopt : std::optional(Found->second);
}

Expected<FeatureID> FeatureModel::lookUp(StringRef Name,
                                         const SourceLine &At) const {
  if (std::optional<FeatureID> Found = find(Name))
    return *Found;
  SmallVector<StringRef> Known;
  for (FeatureID F : namedFeatures())
    Known.push_back(Features[F].Name);
  return malformed(At, llvm::toString(unknownName("feature", Name, Known)));
}

std::vector<FeatureID> FeatureModel::namedFeatures() const {
  std::vector<FeatureID> Named;
  for (FeatureID F = 0; F < Features.size(); ++F)
    if (!Features[F].IsAuxiliary)
      Named.push_back(F);
  return Named;
}

static void addRules(const FeatureModel &Model, const Group &G,
                     std::vector<Constraint> &Rules) {
  const Formula Parent = Formula::selected(G.Parent);
  const std::string &ParentName = Model.Features[G.Parent].Name;
  const bool NeedsAll = G.Min == G.Members.size();

  std::vector<Formula> Members;
  for (FeatureID ID : G.Members) {
    const Feature &F = Model.Features[ID];
    const Formula &Member = Members.emplace_back(Formula::selected(ID));
    Rules.push_back({Formula::implies(Member, Parent), F.At,
                     F.Name + " needs its parent " + ParentName});
    if (NeedsAll)
      Rules.push_back({Formula::implies(Parent, Member), F.At,
                       F.Name + " is mandatory under " + ParentName});
  }
  if (G.Min > 0 && !NeedsAll)
    Rules.push_back({Formula::implies(Parent, Formula::atLeast(G.Min, Members)),
                     G.At,
                     ParentName + " needs at least " + std::to_string(G.Min) +
                         " of this group"});
  if (G.Max < Members.size())
    Rules.push_back({!Formula::atLeast(G.Max + 1, Members), G.At,
                     ParentName + " allows at most " + std::to_string(G.Max) +
                         " of this group"});
}

std::vector<Constraint> rulesOf(const FeatureModel &Model) {
  std::vector<Constraint> Rules;
  if (Model.Root) {
    const Feature &Root = Model.Features[*Model.Root];
    Rules.push_back(
        {Formula::selected(*Model.Root), Root.At, Root.Name + " is the root"});
  }
  for (const Group &G : Model.Groups)
    addRules(Model, G, Rules);
  llvm::append_range(Rules, Model.Constraints);
  return Rules;
}

} // namespace gbt
