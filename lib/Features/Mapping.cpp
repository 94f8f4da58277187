// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/Mapping.h"
#include "Readers.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

using Role = Binding::Role;

std::string prefixOf(const FeatureModel &Model, const FeatureOptions &Options) {
  return Options.Prefix.value_or(Model.KconfigPrefix.value_or(""));
}

static std::string macroOf(const Feature &F, StringRef Prefix,
                           const Family &Code) {
  std::optional<StringRef> Named = F.Attributes.getString("macro");
  std::string Macro = Named ? Named->str() : Prefix.str() + F.Name;
  // Beyond ASCII, only the code can tell what its compiler takes for a letter.
  if (Code.Macros.contains(Macro))
    return Macro;
  std::ranges::replace_if(Macro, std::not_fn(llvm::isAlnum), '_');
  return Macro.empty() || llvm::isDigit(Macro.front()) ? "_" + Macro : Macro;
}

/// Of a feature that no directive tests. Defining a bare name such as `Router`
/// or `log` would break the code that has another use for it.
static bool needsMacro(const FeatureModel &Model, FeatureID ID, StringRef Macro,
                       StringRef Prefix, const CodeBase &Base) {
  const Feature &F = Model.Features[ID];
  if (F.IsAbstract || F.IsDynamic)
    return false;
  if (!Prefix.empty() || Model.KconfigPrefix || F.Attributes.get("macro"))
    return true;
  return ID != Model.Root &&
         (Base.Code.Files.empty() ||
          (Base.Text.Words.contains(Macro) && Macro == Macro.upper()));
}

/// The macros of which some #if asks whether they are defined, other than to
/// give the default that a configuration header has for them.
static llvm::StringSet<> testedForDefinition(const Family &Code) {
  std::vector<Condition> Tests;
  for (const auto &[Path, File] : Code.Files)
    for (const FamilyArm &Arm : File.Arms) {
      const Condition &C = Arm.Written;
      const auto Known = C.kind() == Condition::Kind::Literal && C.isNegated()
                             ? Code.Macros.find(C.atom().Name)
                             : Code.Macros.end();
      if (Known == Code.Macros.end() ||
          Known->second.Setting != SourceLine{Path, Arm.Line + 1})
        Tests.insert(Tests.end(), {C, Arm.Presence});
    }
  llvm::StringSet<> Macros;
  for (const Atom &A : atomsOf(Tests))
    if (A.Is == Atom::Kind::Defined)
      Macros.insert(A.Name);
  return Macros;
}

/// Whether \p Macro is usually a number, and the code uses it.
static bool isUsedAsNumber(StringRef Macro, const CodeBase &Base) {
  const auto Usual = Base.Usual.find(Macro);
  return Usual != Base.Usual.end() && Usual->second.IsDefined &&
         Base.Text.Words.contains(Macro) &&
         numberIn(Usual->second.Text, Base.Usual);
}

Expected<std::vector<Binding>> bindFeatures(FeatureModel &Model,
                                            const CodeBase &Base,
                                            const FeatureOptions &Options) {
  const std::string Prefix = prefixOf(Model, Options);
  const llvm::StringSet<> MustBeUndefined = testedForDefinition(Base.Code);
  std::vector<Binding> Bindings(Model.Features.size());
  llvm::StringMap<FeatureID> ByMacro;
  for (FeatureID ID : Model.namedFeatures()) {
    const Feature &F = Model.Features[ID];
    Binding &B = Bindings[ID];
    B.Macro = macroOf(F, Prefix, Base.Code);
    const bool IsTested = Base.Code.Macros.contains(B.Macro);
    if (!IsTested && !needsMacro(Model, ID, B.Macro, Prefix, Base))
      continue;
    if (F.IsDynamic)
      Model.Warnings.push_back({F.At, "a directive tests " + B.Macro +
                                          ", although '" + F.Name +
                                          "' is bound only in dynamic stages"});
    if (auto [Other, IsNew] = ByMacro.try_emplace(B.Macro, ID); !IsNew) {
      const std::string Clash = "the features '" +
                                Model.Features[Other->second].Name + "' and '" +
                                F.Name + "' both map to the macro " + B.Macro;
      const std::string Remedy =
          "; rename one, or in UVL give it the attribute {macro 'NAME'}";
      if (IsTested)
        return malformed(F.At, Clash + Remedy);
      Model.Warnings.push_back({F.At, Clash + ", so neither sets it" + Remedy});
      Bindings[Other->second].Is = Role::None;
      continue;
    }
    B.Is = Role::Settable;
    B.IsAlwaysDefined =
        F.Has == Feature::Type::Boolean &&
        (Options.IsAlwaysDefined ||
         (!Model.KconfigPrefix && !MustBeUndefined.contains(B.Macro) &&
          isUsedAsNumber(B.Macro, Base)));
  }
  return Bindings;
}

Mismatches findMismatches(const ProductLine &Line, const CodeBase &Base,
                          const FeatureOptions &Options) {
  const Family &Code = Base.Code;
  Mismatches Found;
  if (Line.Declared.empty() || Code.Files.empty())
    return Found;
  llvm::DenseSet<FeatureID> Modules;
  for (FeatureID ID : Line.Declared) {
    const Feature &F = Line.Model.Features[ID];
    if (F.AsModule)
      Modules.insert(*F.AsModule);
    if (!F.IsAbstract && !F.IsDynamic && ID != Line.Model.Root &&
        !Modules.contains(ID) &&
        !Base.Text.Words.contains(Line.Bindings[ID].Macro))
      Found.Unused.push_back(ID);
  }
  const std::string Prefix = prefixOf(Line.Model, Options);
  for (const Binding &B : Line.Bindings) {
    auto Known = Code.Macros.find(B.Macro);
    if (B.Is == Role::Given && B.Macro.starts_with(Prefix) &&
        Known != Code.Macros.end() && !Known->second.Tests.empty() &&
        Known->second.Is == FamilyMacro::Kind::Feature)
      Found.Undeclared.push_back(B.Macro);
  }
  return Found;
}

} // namespace gbt
