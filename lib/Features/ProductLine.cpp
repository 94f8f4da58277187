// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/ProductLine.h"
#include "gbt/Features/Mapping.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/GlobPattern.h"

namespace gbt {

using Origin = Constraint::Origin;
using Role = Binding::Role;
using Type = Feature::Type;

namespace {

class Joiner {
public:
  Joiner(FeatureModel Model, const CodeBase &Base,
         const FeatureOptions &Options)
      : Line{std::move(Model)}, Base(Base), Code(Base.Code), Options(Options),
        Prefix(prefixOf(Line.Model, Options)), Groups(Base.Groups) {}
  Expected<ProductLine> run();

private:
  Error bindDeclared();
  Error readGlobs();
  bool isSettable(StringRef Macro, const FamilyMacro &Known) const;
  FeatureID addFeature(Binding B);
  Formula addUnknown(StringRef Text = "");
  FeatureID featureOf(const std::string &Macro);
  void takeUsualSetting(FeatureID ID);
  void specializeGroups();
  void noteTests(FeatureID ID, ArrayRef<Atom> Tests);
  void translateAtoms();
  Formula atLeast(FeatureID F, int64_t Bound) const;
  Formula translate(const Atom &A);
  Formula translate(const Condition &C);
  void addError(unsigned Index);
  void addArms();

  ProductLine Line;
  const CodeBase &Base;
  const Family &Code;
  const FeatureOptions &Options;
  const std::string Prefix;
  std::vector<llvm::GlobPattern> Globs;
  bool HasHeader = false;
  std::vector<UnitGroup> Groups;
  /// For each group that has an #error of its own: that it is built.
  std::map<const UnitGroup *, Formula> Built;

  llvm::StringMap<FeatureID> ByMacro;
  /// Boolean features whose value a rule gives, so that it can be a cause.
  llvm::DenseSet<FeatureID> ValuedByRule;
  std::map<Atom, Formula> AtomFormulas;
  llvm::DenseMap<uint64_t, Formula> Formulas;
};

} // namespace

void Joiner::takeUsualSetting(FeatureID ID) {
  Feature &F = Line.Model.Features[ID];
  Binding &B = Line.Bindings[ID];
  auto Found = Base.Usual.find(B.Macro);
  if (Found == Base.Usual.end() || F.Has == Type::Text)
    return;
  B.Usual = Found->second;
  B.UsualNumber = numberIn(B.Usual.Text, Base.Usual);
  B.UsualInputs = macrosBehind(B.Usual.Text, Base.Usual);
  const bool IsOff = F.Has == Type::Boolean && B.UsualNumber == 0;
  F.IsUsuallySelected = B.Usual.IsDefined && !IsOff;
  if (B.UsualNumber && !IsOff)
    F.UsualValue = *B.UsualNumber;
}

Error Joiner::bindDeclared() {
  Line.Declared = Line.Model.namedFeatures();
  if (Error E = bindFeatures(Line.Model, Base, Options).moveInto(Line.Bindings))
    return E;
  for (FeatureID ID : Line.Declared) {
    Line.Factors.push_back(Formula::selected(ID));
    if (Line.Bindings[ID].Is == Role::Settable) {
      ByMacro[Line.Bindings[ID].Macro] = ID;
      takeUsualSetting(ID);
    }
  }
  return Error::success();
}

Error Joiner::readGlobs() {
  for (const std::string &Text : Options.Macros) {
    Expected<llvm::GlobPattern> Glob = llvm::GlobPattern::create(Text);
    if (!Glob)
      return llvm::createStringError("cannot match features with '" + Text +
                                     "': " + llvm::toString(Glob.takeError()));
    if (llvm::none_of(Code.Macros, [&](const auto &Known) {
          return Glob->match(Known.first);
        }))
      Line.Model.Warnings.push_back(
          {{}, "the code tests no macro that matches '" + Text + "'"});
    Globs.push_back(std::move(*Glob));
  }
  return Error::success();
}

/// Of a macro that the model lacks. The most specific word of the user counts.
bool Joiner::isSettable(StringRef Macro, const FamilyMacro &Known) const {
  if (!Globs.empty() || !Line.Declared.empty())
    return llvm::any_of(Globs, [&](const auto &G) { return G.match(Macro); });
  // Setting a header's name would lead past the directives that are known.
  return Macro.starts_with(Prefix) &&
         !Base.Text.IncludedMacros.contains(Macro) &&
         (HasHeader ? Known.Setting.has_value()
                    : Known.Is == FamilyMacro::Kind::Feature);
}

FeatureID Joiner::addFeature(Binding B) {
  Line.Model.Features.push_back({.Name = B.Macro,
                                 .Has = Type::Integer,
                                 .IsAuxiliary = B.Is == Role::Opaque,
                                 .IsFixed = B.Is == Role::Given});
  Line.Bindings.push_back(std::move(B));
  return Line.Bindings.size() - 1;
}

Formula Joiner::addUnknown(StringRef Text) {
  return Formula::selected(addFeature({Role::Opaque, Text.str()}));
}

FeatureID Joiner::featureOf(const std::string &Macro) {
  if (auto Found = ByMacro.find(Macro); Found != ByMacro.end())
    return Found->second;
  const auto Found = Code.Macros.find(Macro);
  const FamilyMacro Known =
      Found == Code.Macros.end() ? FamilyMacro() : Found->second;
  const bool IsSettable = isSettable(Macro, Known);
  const FeatureID ID =
      addFeature({IsSettable ? Role::Settable : Role::Given, Macro});
  const SourceLine At = Known.Tests.empty() ? SourceLine() : Known.Tests[0];
  if (IsSettable && Options.IsAlwaysDefined) {
    Line.Model.Features[ID].UsualValue = 0;
    Line.Rules.push_back({Formula::selected(ID), At,
                          "feature-style 'value' always defines " + Macro,
                          Origin::Mapping});
  } else if (!IsSettable && Known.Is == FamilyMacro::Kind::Derived &&
             !Line.Declared.empty() && !Base.Usual.contains(Macro)) {
    Line.Rules.push_back({!Formula::selected(ID), At,
                          "gbt assumes that only the sources define " + Macro +
                              ", since it is no feature",
                          Origin::Guess});
  }
  takeUsualSetting(ID);
  return ByMacro[Macro] = ID;
}

/// Takes out of the conditions of each group what is settled for it: a macro
/// that is given and differs between groups, and the include guard of a header
/// that only other units read.
void Joiner::specializeGroups() {
  auto ValueIn = [](const UnitGroup &G, StringRef Macro) {
    const auto Found = G.Defined.find(Macro);
    return Found == G.Defined.end() ? MacroValue() : Found->second;
  };
  llvm::StringSet<> Differing;
  for (const auto &[Macro, ID] : ByMacro)
    for (const UnitGroup &G : Groups)
      if (Line.Bindings[ID].Is == Role::Given &&
          ValueIn(G, Macro) != ValueIn(Groups.front(), Macro))
        Differing.insert(Macro);

  for (UnitGroup &G : Groups) {
    auto Settle = [&](const Atom &A) -> std::optional<Condition> {
      if (A.Is == Atom::Kind::Opaque ||
          (Code.Macros.contains(A.Name) && !Differing.contains(A.Name)))
        return std::nullopt;
      return Condition::constant(A.holdsFor(ValueIn(G, A.Name)));
    };
    for (auto &[Index, When] :
         llvm::concat<decltype(G.Arms)::value_type>(G.Arms, G.Errors))
      When = substitute(When, Settle);
  }
}

/// Whether \p A asks no more of a macro than whether it is on.
static bool isPlain(const Atom &A) {
  return A.Is == Atom::Kind::Defined || A.Number == 1 ||
         (A.Is == Atom::Kind::Equals && A.Number == 0);
}

void Joiner::noteTests(FeatureID ID, ArrayRef<Atom> Tests) {
  Feature &F = Line.Model.Features[ID];
  Binding &B = Line.Bindings[ID];
  B.IsValueTested = llvm::any_of(
      Tests, [](const Atom &A) { return A.Is != Atom::Kind::Defined; });
  if (!B.IsValueTested || F.Has != Type::Boolean ||
      (Tests.size() == 1 && isPlain(Tests.front()) && F.UsualValue == 1))
    return;
  // Only Kconfig can say that a feature is a number, so the code has to.
  const bool IsNumber =
      !Line.Model.KconfigPrefix &&
      (F.UsualValue > 1 ||
       llvm::any_of(Tests, [](const Atom &A) { return A.Number > 1; }));
  if (IsNumber)
    F.Has = Type::Integer;
  else
    ValuedByRule.insert(ID);
  const Formula IsOn = Formula::reaches(ID, 1);
  Line.Rules.push_back(
      {IsNumber ? IsOn : Formula::all({IsOn, !Formula::reaches(ID, 2)}), F.At,
       "gbt assumes that " + B.Macro + " is " + (IsNumber ? "at least " : "") +
           "1 where its feature is selected",
       Origin::Mapping});
}

void Joiner::translateAtoms() {
  std::vector<Condition> Conditions;
  for (const ConditionalCode &Arm : Base.Arms)
    Conditions.push_back(Arm.Presence);
  for (const UnitGroup &G : Groups) {
    llvm::append_range(Conditions, llvm::make_second_range(G.Arms));
    llvm::append_range(Conditions, llvm::make_second_range(G.Errors));
  }
  std::vector<Atom> Atoms = atomsOf(Conditions);
  llvm::sort(Atoms);

  std::map<FeatureID, std::vector<Atom>> Tests;
  for (const Atom &A : Atoms)
    if (A.Is != Atom::Kind::Opaque)
      Tests[featureOf(A.Name)].push_back(A);
  for (const auto &[ID, OfFeature] : Tests)
    noteTests(ID, OfFeature);
  for (const Atom &A : Atoms) {
    const Formula &Test = AtomFormulas.emplace(A, translate(A)).first->second;
    if (A.Is == Atom::Kind::Opaque)
      continue;
    const FeatureID F = featureOf(A.Name);
    if (Line.Bindings[F].Is == Role::Settable &&
        Line.Model.Features[F].Has != Type::Boolean)
      Line.Factors.push_back(Test);
  }
}

/// As in the preprocessor, a macro that is not defined is 0.
Formula Joiner::atLeast(FeatureID F, int64_t Bound) const {
  const Formula Selected = Formula::selected(F);
  const Formula Reaches =
      Line.Model.Features[F].Has == Type::Boolean && !ValuedByRule.contains(F)
          ? Formula::constant(Bound <= 1)
          : Formula::reaches(F, Bound);
  return Bound > 0 ? Formula::all({Selected, Reaches})
                   : Formula::implies(Selected, Reaches);
}

Formula Joiner::translate(const Atom &A) {
  if (A.Is == Atom::Kind::Opaque)
    return addUnknown(A.Name);
  const FeatureID F = featureOf(A.Name);
  if (A.Is == Atom::Kind::Defined && Line.Bindings[F].IsAlwaysDefined) {
    const Formula IsDefined = addUnknown();
    Line.Rules.push_back({IsDefined, Line.Model.Features[F].At,
                          "feature-style 'value' always defines " + A.Name,
                          Origin::Mapping});
    return IsDefined;
  }
  if (A.Is == Atom::Kind::Defined)
    return Formula::selected(F);
  if (A.Is == Atom::Kind::AtLeast || A.Number == INT64_MAX)
    return atLeast(F, A.Number);
  return Formula::all({atLeast(F, A.Number), !atLeast(F, A.Number + 1)});
}

Formula Joiner::translate(const Condition &C) {
  if (C.isTrue() || C.isFalse())
    return Formula::constant(C.isTrue());
  if (C.kind() == Condition::Kind::Literal) {
    const Formula &Plain = AtomFormulas.at(C.atom());
    return C.isNegated() ? !Plain : Plain;
  }
  if (auto Known = Formulas.find(C.id()); Known != Formulas.end())
    return Known->second;
  std::vector<Formula> Operands;
  for (const Condition &Operand : C.operands())
    Operands.push_back(translate(Operand));
  const Formula Joined = C.kind() == Condition::Kind::And
                             ? Formula::all(std::move(Operands))
                             : Formula::any(std::move(Operands));
  Formulas.try_emplace(C.id(), Joined);
  return Joined;
}

/// Only an #error that stops every source alike makes a product invalid.
void Joiner::addError(unsigned Index) {
  auto WhenIn = [&](const UnitGroup &G) {
    const auto Found = G.Errors.find(Index);
    return Found == G.Errors.end() ? Condition::constant(false) : Found->second;
  };
  const bool HasSources =
      llvm::any_of(Groups, std::mem_fn(&UnitGroup::AreSources));
  SmallVector<Condition> InSources;
  for (const UnitGroup &G : Groups)
    if (G.AreSources || !HasSources)
      InSources.push_back(WhenIn(G));
  const Condition InAll = llvm::all_equal(InSources)
                              ? InSources.front()
                              : Condition::constant(false);

  std::vector<Formula> Stops = {translate(InAll)};
  for (const UnitGroup &G : Groups) {
    const Condition When = WhenIn(G);
    if (When.isFalse() || When == InAll)
      continue;
    if (!Built.contains(&G))
      Built.emplace(&G, addUnknown());
    Stops.push_back(Formula::all({Built.at(&G), translate(When)}));
  }
  const FamilyError &E = Code.Errors[Index];
  Line.Rules.push_back({!Formula::any(std::move(Stops)), E.At,
                        "#error " + E.Message, Origin::Error});
  Line.Avoided.push_back(
      {!translate(HasSources ? Condition::anyOf(InSources) : InAll),
       !Base.OptionalSources.contains(E.At.Path)});
}

void Joiner::addArms() {
  std::vector<std::vector<Formula>> Ways(Base.Arms.size());
  for (const UnitGroup &G : Groups) {
    const auto IsBuilt = Built.find(&G);
    for (const auto &[Index, When] : G.Arms)
      Ways[Index].push_back(
          IsBuilt == Built.end()
              ? translate(When)
              : Formula::all({IsBuilt->second, translate(When)}));
  }
  for (auto [Arm, Any] : llvm::zip_equal(Base.Arms, Ways)) {
    Line.Arms.push_back(Any.size() == 1 ? Any.front() : Formula::any(Any));
    Line.Reached.push_back(translate(Arm.Presence));
  }
}

Expected<ProductLine> Joiner::run() {
  HasHeader = llvm::any_of(
      Code.Macros, [](const auto &M) { return M.second.Setting.has_value(); });
  Line.Rules = rulesOf(Line.Model);
  if (Error E = readGlobs())
    return E;
  if (Error E = bindDeclared())
    return E;
  for (const auto &[Macro, Known] : Code.Macros)
    featureOf(Macro);

  specializeGroups();
  translateAtoms();
  for (unsigned Index = 0; Index < Code.Errors.size(); ++Index)
    addError(Index);
  addArms();
  return std::move(Line);
}

Expected<ProductLine> makeProductLine(FeatureModel Model, const CodeBase &Base,
                                      const FeatureOptions &Options) {
  return Joiner(std::move(Model), Base, Options).run();
}

} // namespace gbt
