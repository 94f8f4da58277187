// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/ProductLine.h"
#include "Readers.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/MemoryBuffer.h"
#include <set>

namespace gbt {

using Role = Binding::Role;
using Type = Feature::Type;

static bool continuesIdentifier(char C) { return llvm::isAlnum(C) || C == '_'; }

static std::string prefixOf(const FeatureModel &Model,
                            const FeatureOptions &Options) {
  return Options.Prefix.value_or(Model.KconfigPrefix.value_or(""));
}

static std::string macroOf(const Feature &F, StringRef Prefix) {
  std::optional<StringRef> Named = F.Attributes.getString("macro");
  std::string Macro = Named ? Named->str() : Prefix.str() + F.Name;
  std::replace_if(Macro.begin(), Macro.end(), std::not_fn(continuesIdentifier),
                  '_');
  return Macro.empty() || llvm::isDigit(Macro.front()) ? "_" + Macro : Macro;
}

/// The number that \p Text is, if it is a plain one.
static std::optional<int64_t> numberIn(StringRef Text) {
  int64_t Number;
  if (Text.trim("() \t").rtrim("uUlL").getAsInteger(0, Number))
    return std::nullopt;
  return Number;
}

namespace {

class Joiner {
public:
  Joiner(FeatureModel Model, const Family &Code, const FeatureOptions &Options,
         const MacroSettings &Usual)
      : Line{std::move(Model)}, Code(Code), Options(Options), Usual(Usual),
        Prefix(prefixOf(Line.Model, Options)) {}
  Expected<ProductLine> run(ArrayRef<ConditionalCode> Arms);

private:
  void collectAtoms(const Condition &C);
  Error bindDeclared();
  Error readGlobs();
  bool isSettable(StringRef Macro, const FamilyMacro &Known) const;
  FeatureID addFeature(Binding B);
  FeatureID featureOf(const std::string &Macro);
  void takeUsualSetting(FeatureID ID);
  void noteTest(const Atom &A);
  Formula atLeast(FeatureID F, int64_t Bound) const;
  Formula translate(const Atom &A);
  Formula translate(const Condition &C);

  ProductLine Line;
  const Family &Code;
  const FeatureOptions &Options;
  const MacroSettings &Usual;
  const std::string Prefix;
  std::vector<llvm::GlobPattern> Globs;
  bool HasHeader = false;

  llvm::StringMap<FeatureID> ByMacro;
  std::set<Atom> Atoms;
  llvm::DenseSet<uint64_t> Visited;
  std::map<Atom, Formula> AtomFormulas;
  llvm::DenseMap<uint64_t, Formula> Formulas;
};

} // namespace

void Joiner::collectAtoms(const Condition &C) {
  if (C.isTrue() || C.isFalse() || !Visited.insert(C.id()).second)
    return;
  if (C.kind() == Condition::Kind::Literal)
    Atoms.insert(C.atom());
  else
    for (const Condition &Operand : C.operands())
      collectAtoms(Operand);
}

void Joiner::takeUsualSetting(FeatureID ID) {
  Feature &F = Line.Model.Features[ID];
  Binding &B = Line.Bindings[ID];
  auto Found = Usual.find(B.Macro);
  if (Found == Usual.end() || F.Has == Type::Text)
    return;
  B.Usual = Found->second;
  const std::optional<int64_t> Number = numberIn(B.Usual.Text);
  const bool IsOff = F.Has == Type::Boolean && Number == 0;
  F.IsUsuallySelected = B.Usual.IsDefined && !IsOff;
  if (Number && !IsOff)
    F.UsualValue = *Number;
}

Error Joiner::bindDeclared() {
  const std::vector<Feature> &Features = Line.Model.Features;
  Line.Declared = Line.Model.namedFeatures();
  Line.Bindings.resize(Features.size());
  for (FeatureID ID : Line.Declared) {
    const Feature &F = Features[ID];
    const std::string Macro = macroOf(F, Prefix);
    Line.Factors.push_back(Formula::selected(ID));
    if (F.IsAbstract && !Code.Macros.contains(Macro))
      continue;
    if (auto [Other, IsNew] = ByMacro.try_emplace(Macro, ID); !IsNew)
      return malformed(F.At, "the features '" + Features[Other->second].Name +
                                 "' and '" + F.Name +
                                 "' both map to the macro " + Macro +
                                 "; rename one, or in UVL give it the "
                                 "attribute {macro 'NAME'}");
    Line.Bindings[ID] = {Role::Settable, Macro,
                         Options.IsAlwaysDefined && F.Has == Type::Boolean};
    takeUsualSetting(ID);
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
  return Macro.starts_with(Prefix) &&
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
    Line.Rules.push_back(
        {Formula::selected(ID), At, Macro + " is always defined"});
  } else if (!IsSettable && Known.Is == FamilyMacro::Kind::Derived &&
             !Usual.contains(Macro)) {
    Line.Rules.push_back({!Formula::selected(ID), At,
                          Macro + " is left to the sources to define"});
  }
  takeUsualSetting(ID);
  return ByMacro[Macro] = ID;
}

void Joiner::noteTest(const Atom &A) {
  if (A.Is == Atom::Kind::Opaque)
    return;
  const FeatureID ID = featureOf(A.Name);
  Feature &F = Line.Model.Features[ID];
  if (A.Is == Atom::Kind::Defined)
    return;
  Line.Bindings[ID].IsValueTested = true;
  // Only Kconfig can say that a feature is a number, so the code has to.
  if (A.Number > 1 && F.Has == Type::Boolean && !Line.Model.KconfigPrefix) {
    F.Has = Type::Integer;
    Line.Rules.push_back({Formula::reaches(ID, 1), F.At,
                          F.Name + " is at least 1 where it is selected"});
  }
}

/// As in the preprocessor, a macro that is not defined is 0.
Formula Joiner::atLeast(FeatureID F, int64_t Bound) const {
  const Formula Selected = Formula::selected(F);
  const Formula Reaches = Line.Model.Features[F].Has == Type::Boolean
                              ? Formula::constant(Bound <= 1)
                              : Formula::reaches(F, Bound);
  return Bound > 0 ? Formula::all({Selected, Reaches})
                   : Formula::implies(Selected, Reaches);
}

Formula Joiner::translate(const Atom &A) {
  if (A.Is == Atom::Kind::Opaque)
    return Formula::selected(addFeature({Role::Opaque, A.Name}));
  const FeatureID F = featureOf(A.Name);
  if (A.Is == Atom::Kind::Defined)
    return Line.Bindings[F].IsAlwaysDefined ? Formula::constant(true)
                                            : Formula::selected(F);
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

Expected<ProductLine> Joiner::run(ArrayRef<ConditionalCode> Arms) {
  HasHeader = llvm::any_of(
      Code.Macros, [](const auto &M) { return M.second.Setting.has_value(); });
  Line.Rules = rulesOf(Line.Model);
  if (Error E = readGlobs())
    return E;
  if (Error E = bindDeclared())
    return E;

  for (const ConditionalCode &Arm : Arms)
    collectAtoms(Arm.Presence);
  for (const FamilyError &E : Code.Errors)
    collectAtoms(E.Presence);
  for (const auto &[Macro, Known] : Code.Macros)
    featureOf(Macro);
  for (const Atom &A : Atoms)
    noteTest(A);
  for (const Atom &A : Atoms) {
    const Formula &Test = AtomFormulas.emplace(A, translate(A)).first->second;
    if (A.Is == Atom::Kind::Opaque)
      continue;
    const FeatureID F = featureOf(A.Name);
    if (Line.Bindings[F].Is == Role::Settable &&
        Line.Model.Features[F].Has != Type::Boolean)
      Line.Factors.push_back(Test);
  }

  for (const ConditionalCode &Arm : Arms)
    Line.Arms.push_back(translate(Arm.Presence));
  for (const FamilyError &E : Code.Errors)
    Line.Rules.push_back({!translate(E.Presence), E.At, "#error " + E.Message});
  return std::move(Line);
}

Expected<ProductLine> makeProductLine(FeatureModel Model, const Family &Code,
                                      ArrayRef<ConditionalCode> Arms,
                                      const FeatureOptions &Options,
                                      const MacroSettings &Usual) {
  return Joiner(std::move(Model), Code, Options, Usual).run(Arms);
}

/// No shell, build tool or preprocessor finds anything to expand in the result.
static std::string stringLiteral(StringRef Text) {
  std::string Literal = "\"";
  for (const unsigned char C : Text)
    if (llvm::isPrint(C) && !StringRef("\"\\'`$;#?").contains(C))
      Literal += C;
    else
      Literal +=
          {'\\', char('0' + C / 64), char('0' + C / 8 % 8), char('0' + C % 8)};
  return Literal + '"';
}

static std::string valueText(const FeatureModel &Model, const Feature &F,
                             const Binding &B, int64_t Value) {
  if (F.Has == Type::Text)
    return stringLiteral(Model.Texts[Value]);
  // The user's own spelling stays, unless the code might take it otherwise.
  const std::optional<int64_t> Written = numberIn(B.Usual.Text);
  const bool IsKnown = B.Usual.IsDefined || !B.Usual.Text.empty();
  if (Written ? Written == Value
              : IsKnown && !B.IsValueTested && !B.IsAlwaysDefined &&
                    !(Model.KconfigPrefix && F.Has != Type::Boolean))
    return B.Usual.Text;
  return F.Has == Type::Hexadecimal && Value >= 0
             ? "0x" + llvm::utohexstr(Value)
             : std::to_string(Value);
}

MacroSettings ProductLine::settingsOf(const Product &P) const {
  MacroSettings Settings;
  for (auto [ID, F, B] : llvm::enumerate(Model.Features, Bindings)) {
    if (B.Is != Role::Settable)
      continue;
    if (P.Selected[ID])
      Settings[B.Macro] = {true, valueText(Model, F, B, P.Values[ID])};
    else
      Settings[B.Macro] = {B.IsAlwaysDefined, B.IsAlwaysDefined ? "0" : ""};
  }
  return Settings;
}

std::vector<ConditionalCode> variantArms(const Family &Code) {
  std::vector<ConditionalCode> Arms;
  for (const auto &[Path, File] : Code.Files)
    for (const FamilyArm &Arm : File.Arms)
      if (Arm.IsVariant)
        Arms.push_back({{Path, Arm.Line}, Arm.Presence});
  return Arms;
}

/// Code also mentions features outside of directives: `if (ENABLE_X)`.
static llvm::StringSet<> wordsIn(const Family &Code,
                                 const FeatureOptions &Options) {
  llvm::StringSet<> Words;
  for (const auto &[Path, File] : Code.Files) {
    auto Buffer = llvm::MemoryBuffer::getFile(Path);
    if (!Buffer || llvm::any_of(Options.ConfigHeaders,
                                [&Path = Path](const std::string &Header) {
                                  return llvm::sys::fs::equivalent(Header,
                                                                   Path);
                                }))
      continue;
    for (StringRef Rest = (*Buffer)->getBuffer(); !Rest.empty();) {
      const StringRef Word = Rest.take_while(continuesIdentifier);
      Words.insert(Word);
      Rest = Rest.drop_front(Word.size()).drop_until(continuesIdentifier);
    }
  }
  return Words;
}

Mismatches findMismatches(const ProductLine &Line, const Family &Code,
                          const FeatureOptions &Options) {
  Mismatches Found;
  if (Line.Declared.empty() || Code.Files.empty())
    return Found;
  const llvm::StringSet<> Words = wordsIn(Code, Options);
  llvm::DenseSet<FeatureID> Modules;
  for (FeatureID ID : Line.Declared) {
    const Feature &F = Line.Model.Features[ID];
    if (F.AsModule)
      Modules.insert(*F.AsModule);
    if (!F.IsAbstract && ID != Line.Model.Root && !Modules.contains(ID) &&
        !Words.contains(Line.Bindings[ID].Macro))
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
