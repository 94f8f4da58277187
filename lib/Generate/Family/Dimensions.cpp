// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dimensions.h"
#include "gbt/Conditions/Expression.h"
#include "gbt/Features/Analysis.h"
#include "gbt/Features/Mapping.h"
#include "gbt/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/GlobPattern.h"
#include <ranges>

namespace gbt::family {

constexpr size_t MostValues = 1024, MostListed = 8;

namespace {

/// A feature that the user has named, or that the model or a header has.
struct Candidate {
  std::string Name, Macro;
  std::optional<FeatureID> InModel;
  bool IsAlwaysDefined = false;
  std::set<int64_t> Range;
};

class Surveyor {
public:
  Surveyor(const Outline &Code, const FamilyOptions &Options,
           llvm::function_ref<void(const Twine &)> Warn);

  Expected<ProductSpace> run();

private:
  bool isKnown(StringRef Macro) const {
    return Tests.contains(Macro) || Code.Used.contains(Macro) ||
           (Macro == "NDEBUG" && Code.Used.contains("assert"));
  }
  /// Whether the code declares \p Name itself, so that it cannot be a macro.
  bool isDeclared(StringRef Name) const;
  bool isVariable(StringRef Name) const;
  Error addModel();
  Error addNamed(StringRef Word);
  Candidate &add(StringRef Macro);
  std::set<int64_t> rangeInModel(FeatureID ID) const;
  Dimension dimensionOf(const Candidate &C);

  const Outline &Code;
  const FamilyOptions &Options;
  llvm::function_ref<void(const Twine &)> Warn;
  FeatureModel Model;
  const std::vector<Constraint> Rules;
  /// By macro, what directives ask about it.
  llvm::StringMap<std::vector<Atom>> Tests;
  /// The macros, in the order in which directives first name them.
  std::vector<std::string> Order;
  std::vector<Candidate> Candidates;
};

} // namespace

Surveyor::Surveyor(const Outline &Code, const FamilyOptions &Options,
                   llvm::function_ref<void(const Twine &)> Warn)
    : Code(Code), Options(Options), Warn(Warn), Model(Options.Model),
      Rules(rulesOf(Model)) {
  std::vector<Condition> Conditions;
  for (bool IsGiven : {true, false})
    for (const Region &R : Code.Regions)
      if (Code.Files[R.File].IsGiven == IsGiven)
        Conditions.push_back(R.Presence);
  for (const Atom &A : atomsOf(Conditions)) {
    for (StringRef Macro : macrosOf(A)) {
      if (!Tests.contains(Macro))
        Order.emplace_back(Macro);
      Tests[Macro].push_back(A);
    }
  }
}

bool Surveyor::isDeclared(StringRef Name) const {
  return !Tests.contains(Name) && !Code.Macros.contains(Name) &&
         llvm::any_of(Code.Declaring.lookup(Name), [&](ChunkIndex Index) {
           const Chunk &C = Code.Chunks[Index];
           const UnitFile &F = Code.Files[C.File];
           return llvm::any_of(llvm::seq(C.First, C.End), [&](uint32_t At) {
             return F.spelling(At) == Name &&
                    llvm::is_contained({";", ",", "=", "{", "}"},
                                       F.spelling(At + 1)) &&
                    !llvm::is_contained({"=", "(", "+", "-", "*", "?", ":"},
                                        F.spelling(At - 1));
           });
         });
}

bool Surveyor::isVariable(StringRef Name) const {
  return isDeclared(Name) &&
         llvm::none_of(Code.Declaring.lookup(Name), [&](ChunkIndex Index) {
           const Chunk &C = Code.Chunks[Index];
           const UnitFile &F = Code.Files[C.File];
           return F.spelling(C.First) == "typedef" ||
                  (F.spelling(C.End - 2) == "}" &&
                   llvm::is_contained({"struct", "class", "union", "enum"},
                                      F.spelling(C.First)));
         });
}

static std::string listed(ArrayRef<std::string> Names) {
  return llvm::join(Names.take_front(MostListed), ", ") +
         (Names.size() > MostListed
              ? llvm::formatv(" and {0} more", Names.size() - MostListed).str()
              : "");
}

Error Surveyor::addModel() {
  if (const std::optional<Causes> Void = findContradiction(Rules)) {
    std::string Message =
        "the feature model '" + Model.Path + "' is void: no product is valid";
    for (unsigned Index : *Void)
      Message += "\n  " + placeOf(Rules[Index].At) + ": " + Rules[Index].Text;
    return llvm::createStringError(Message);
  }
  Expected<std::vector<Binding>> Bindings =
      bindFeatures(Model, Options.Base, Options.Features);
  if (!Bindings)
    return Bindings.takeError();
  std::vector<std::string> Unused;
  for (FeatureID ID : Model.namedFeatures()) {
    const Feature &F = Model.Features[ID];
    const Binding &B = (*Bindings)[ID];
    const bool IsConcrete = !F.IsAbstract && ID != Model.Root;
    if ((IsConcrete && isVariable(B.Macro)) ||
        (B.Is == Binding::Role::Settable && isKnown(B.Macro) &&
         !isDeclared(B.Macro)))
      Candidates.push_back({F.Name, B.Macro, ID, B.IsAlwaysDefined});
    else if (IsConcrete)
      Unused.push_back(F.Name);
  }
  if (!Unused.empty())
    Warn("the code never tests these features of '" + Model.Path +
         "': " + listed(Unused));
  return Error::success();
}

static Expected<std::set<int64_t>> parseRange(StringRef Word) {
  auto Refuse = [&](const Twine &Cause) {
    return llvm::createStringError("in the feature '" + Word + "': " + Cause);
  };
  std::set<int64_t> Range;
  for (StringRef Part : llvm::split(Word.split('=').second, ':')) {
    const auto [From, To] = Part.split("..");
    int32_t Low = 0, High = 0;
    if (From.trim().getAsInteger(0, Low) ||
        (Part.contains("..") ? To : From).trim().getAsInteger(0, High) ||
        Low > High)
      return Refuse("write its values as in LEVEL=1..4 or LEVEL=1:2:8, with "
                    "numbers that fit an int");
    for (int64_t Value = Low; Value <= High && Range.size() <= MostValues;
         ++Value)
      Range.insert(Value);
  }
  if (Range.size() > MostValues)
    return Refuse("it may have " + Twine(MostValues) + " values at most");
  return Range;
}

Candidate &Surveyor::add(StringRef Macro) {
  auto Known = llvm::find_if(Candidates, [&](const Candidate &C) {
    return C.Macro == Macro || C.Name == Macro;
  });
  return Known != Candidates.end()
             ? *Known
             : Candidates.emplace_back(Candidate{Macro.str(), Macro.str()});
}

Error Surveyor::addNamed(StringRef Word) {
  const StringRef Name = Word.split('=').first.trim();
  std::set<int64_t> Range;
  if (Word.contains('='))
    if (Error E = parseRange(Word).moveInto(Range))
      return E;
  Expected<llvm::GlobPattern> Glob = llvm::GlobPattern::create(Name);
  if (!Glob)
    return llvm::createStringError("cannot match features with '" + Name +
                                   "': " + toString(Glob.takeError()));
  const std::string Prefixed = prefixOf(Model, Options.Features) + Name.str();
  std::vector<std::string> Found;
  if (isIdentifier(Name)) {
    if (isKnown(Name) || isKnown(Prefixed))
      Found.push_back(isKnown(Prefixed) ? Prefixed : Name.str());
  } else {
    for (StringRef Macro : Order)
      if (Glob->match(Macro) && !isPlatformMacro(Macro) &&
          Options.Base.Code.Macros.contains(Macro))
        Found.emplace_back(Macro);
    std::set<StringRef> Values;
    for (StringRef Used : Code.Used.keys())
      if (Glob->match(Used) && !Tests.contains(Used) && Name != "*" &&
          (!Code.Declaring.contains(Used) || isVariable(Used) ||
           Options.Base.Usual.contains(Used)))
        Values.insert(Used);
    Found.insert(Found.end(), Values.begin(), Values.end());
  }
  if (Found.empty()) {
    const StringRef Near =
        nearestName(Name, std::vector<StringRef>(Order.begin(), Order.end()));
    Warn("the code never tests the feature '" + Name + "'" +
         (Near.empty() ? "" : "; did you mean '" + Near.str() + "'?"));
  }
  for (const std::string &Macro : Found) {
    if (isDeclared(Macro) && !isVariable(Macro))
      return llvm::createStringError(
          "'" + Macro +
          "' is a type or an enumerator of the source, which no build can "
          "change; a feature is a macro or a variable");
    add(Macro).Range.insert(Range.begin(), Range.end());
  }
  return Error::success();
}

/// Empty unless the rules leave the feature few values.
std::set<int64_t> Surveyor::rangeInModel(FeatureID ID) const {
  auto MayReach = [&](int64_t Bound, bool Reaches) {
    const Formula Asked = Formula::reaches(ID, Bound);
    return classify(Rules, Formula::all({Formula::selected(ID),
                                         Reaches ? Asked : !Asked}))
               ->front() != Occurrence::Never;
  };
  auto FirstWhere = [](auto Holds) {
    return *std::ranges::partition_point(
        std::views::iota(int64_t(INT32_MIN), int64_t(INT32_MAX)),
        std::not_fn(Holds));
  };
  if (MayReach(INT32_MAX, true) || MayReach(INT32_MIN + 1, false))
    return {};
  const int64_t Low = FirstWhere([&](int64_t B) { return MayReach(B, false); }),
                End = FirstWhere([&](int64_t B) { return !MayReach(B, true); });
  std::set<int64_t> Range;
  for (int64_t Value = Low - 1; Value < End && End - Low < int(MostValues);
       ++Value)
    Range.insert(Value);
  return Range;
}

Dimension Surveyor::dimensionOf(const Candidate &C) {
  Dimension D{C.Name, C.Macro};
  D.IsVariable = isVariable(C.Macro);
  if (D.IsVariable)
    D.Macro = MacroPrefix.str() + C.Macro;
  const std::vector<Atom> Asked = Tests.lookup(C.Macro);
  const auto NumDefinedTests = llvm::count_if(
      Asked, [](const Atom &A) { return A.Is == Atom::Kind::Defined; });
  const bool IsUsed = Code.Used.contains(C.Macro),
             IsCompared = NumDefinedTests < std::ssize(Asked);
  const Feature Plain;
  const Feature &F = C.InModel ? Model.Features[*C.InModel] : Plain;
  MacroSetting Usual;
  if (auto Known = Options.Base.Usual.find(C.Macro);
      Known != Options.Base.Usual.end())
    Usual = Known->second;
  std::optional<int64_t> UsualNumber = numberIn(Usual.Text, Options.Base.Usual);
  if (!UsualNumber && F.Has != Feature::Type::Boolean)
    UsualNumber = F.UsualValue;

  std::set<int64_t> Numbers = C.Range;
  if (Numbers.empty() &&
      (F.Has == Feature::Type::Integer || F.Has == Feature::Type::Hexadecimal))
    Numbers = rangeInModel(*C.InModel);
  const bool HasRange = !Numbers.empty(),
             IsSwitch = C.InModel && F.Has == Feature::Type::Boolean,
             IsOpaque = llvm::any_of(Asked, [](const Atom &A) {
               return A.Is == Atom::Kind::Opaque;
             });
  if (!HasRange) {
    Numbers.insert(UsualNumber.value_or(0) && F.Has != Feature::Type::Text
                       ? *UsualNumber
                       : 1);
    // One value for each stretch between the bounds that directives know.
    for (const Atom &A : Asked) {
      if (A.Is != Atom::Kind::Equals && A.Is != Atom::Kind::AtLeast)
        continue;
      const int64_t Above = A.Number + (A.Is == Atom::Kind::Equals);
      if (A.Number > 1 || A.Number < 0 ||
          (!IsSwitch && A.Number == 0 && A.Is == Atom::Kind::AtLeast))
        Numbers.insert({A.Number - 1, A.Number, Above});
    }
    if (!IsSwitch &&
        llvm::is_contained(Asked, Atom{Atom::Kind::Equals, C.Macro, 1}) &&
        llvm::any_of(Asked, [](const Atom &A) {
          return A.Is == Atom::Kind::Equals ? A.Number == 0
                                            : A.Is == Atom::Kind::AtLeast;
        }))
      Numbers.insert(2);
    D.IsOpen = !IsUsed && Numbers.size() > 1 && !IsOpaque;
    if (D.IsOpen)
      Numbers.insert({0, 1, 2});
  }
  const bool IsNumber = Numbers != std::set<int64_t>{1} &&
                        F.Has != Feature::Type::Text && (IsUsed || IsCompared);
  const bool IsAlwaysDefined = D.IsVariable || C.IsAlwaysDefined ||
                               Options.Features.IsAlwaysDefined ||
                               (IsUsed && NumDefinedTests == 0);
  if (IsAlwaysDefined && F.Has != Feature::Type::Text &&
      (C.InModel ? F.Has == Feature::Type::Boolean : !IsNumber && !HasRange))
    Numbers.insert(0);
  else if (C.InModel || (!HasRange && !IsAlwaysDefined))
    D.Values.emplace_back();
  for (int64_t Number : Numbers)
    D.Values.push_back({Number, llvm::itostr(Number)});

  // What is no number keeps its usual text.
  D.IsOnlyDefined = !IsNumber && !IsCompared && !D.Values.front().Number;
  if (F.Has == Feature::Type::Text && Usual.Text.empty())
    D.Values.back().Text = "\"\"";
  else if (!HasRange && !IsNumber && !UsualNumber && !Usual.Text.empty())
    D.Values.back().Text = Usual.Text;
  if (!HasRange && ((IsNumber && IsUsed) || (IsOpaque && !IsSwitch)))
    Warn(llvm::formatv(
        "the feature '{0}' has no range, so it only takes {1}; "
        "give one as in --features {0}=1..8",
        C.Name, llvm::join(llvm::map_range(Numbers, llvm::itostr), ", ")));
  return D;
}

Expected<ProductSpace> Surveyor::run() {
  if (!Model.Features.empty())
    if (Error E = addModel())
      return E;
  for (const std::string &Word : Options.Features.Macros)
    if (Error E = addNamed(Word))
      return E;
  // A configuration header alone makes features of what directives test.
  if (Model.Features.empty() && Options.Features.Macros.empty())
    for (const std::string &Macro : Order)
      if (auto Known = Options.Base.Code.Macros.find(Macro);
          Known != Options.Base.Code.Macros.end() && Known->second.Setting &&
          Macro.starts_with(prefixOf(Model, Options.Features)) &&
          !Options.Base.Text.IncludedMacros.contains(Macro))
        add(Macro);
  if (Candidates.empty())
    return llvm::createStringError(
        "the code tests none of the features; see 'gbt features list', or "
        "leave them out to test the one product that the flags give");

  std::vector<Dimension> Dimensions;
  for (const Candidate &C : Candidates)
    Dimensions.push_back(dimensionOf(C));
  ProductSpace Space(std::move(Dimensions));
  std::map<FeatureID, FeatureDimension> Shown;
  for (auto [Index, C] : llvm::enumerate(Candidates)) {
    if (!C.InModel)
      continue;
    const MacroValue Off = Space.dimensions()[Index].Values.front().Number;
    Shown[*C.InModel] = {Index, Space.where(Index, [&](MacroValue Value) {
                           return Value && (Off != 0 || Value != 0);
                         })};
  }
  Expected<ProductSet> Allowed = projectRules(Rules, Space, Shown);
  if (!Allowed)
    return Allowed.takeError();
  Space.restrictTo(*Allowed);
  if (Space.valid().isFalse())
    return llvm::createStringError(
        "no product of '" + Model.Path +
        "' has the values that its features can take; see --features");
  return Space;
}

Expected<ProductSpace> spaceOf(const Outline &Code,
                               const FamilyOptions &Options,
                               llvm::function_ref<void(const Twine &)> Warn) {
  return Surveyor(Code, Options, Warn).run();
}

} // namespace gbt::family
