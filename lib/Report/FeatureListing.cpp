// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Report/FeatureListing.h"
#include "gbt/Conditions/Expression.h"
#include "gbt/Conditions/Simplify.h"
#include "gbt/Features/Anomalies.h"
#include "gbt/Features/SampleFormats.h"
#include "gbt/Report/Wording.h"
#include "gbt/Support/SourceKind.h"
#include "llvm/ADT/StringExtras.h"

namespace json = llvm::json;

namespace gbt {

namespace {
struct TestedMacro {
  StringRef Name, Kind;
  /// If the model has it.
  const Feature *Declared;
  ArrayRef<SourceLine> Tests;
};
} // namespace

static std::vector<TestedMacro> testedMacros(const FeatureListing &L,
                                             bool ListsAll) {
  std::vector<TestedMacro> Tested;
  for (auto [ID, B] : llvm::enumerate(L.Line.Bindings)) {
    auto Known = L.Code.Macros.find(B.Macro);
    const bool IsSettable = B.Is == Binding::Role::Settable;
    if (Known == L.Code.Macros.end() || Known->second.Tests.empty() ||
        !(IsSettable || (ListsAll && B.Is == Binding::Role::Given)))
      continue;
    const FamilyMacro::Kind Is = Known->second.Is;
    Tested.push_back({B.Macro,
                      IsSettable                         ? "feature"
                      : Is == FamilyMacro::Kind::Feature ? "other"
                                                         : name(Is),
                      llvm::binary_search(L.Line.Declared, ID)
                          ? &L.Line.Model.Features[ID]
                          : nullptr,
                      Known->second.Tests});
  }
  llvm::sort(Tested, [](auto &A, auto &B) { return A.Name < B.Name; });
  return Tested;
}

bool testsFeatures(const FeatureListing &L) {
  return !testedMacros(L, /*ListsAll=*/false).empty();
}

void writeFeatureList(const FeatureListing &L, bool ListsAll, raw_ostream &OS) {
  for (const TestedMacro &M : testedMacros(L, ListsAll)) {
    OS << printable(M.Name);
    if (M.Declared && M.Declared->Name != M.Name)
      OS << " (feature " << printable(M.Declared->Name) << ')';
    else if (M.Kind != "feature")
      OS << " (" << M.Kind << ')';
    StringRef Path;
    for (const SourceLine &At : M.Tests)
      if (std::exchange(Path, At.Path) == At.Path)
        OS << ", " << At.Line;
      else
        OS << "\n  " << printable(placeOf(At));
    OS << '\n';
  }
}

static json::Object toJSON(const SourceLine &At) {
  return json::Object{{"path", printable(At.Path)}, {"line", At.Line}};
}

static void writeJSON(const FeatureListing &L, json::Object Top,
                      raw_ostream &OS) {
  json::Array Unused, Undeclared;
  for (FeatureID F : L.Unmatched.Unused)
    Unused.push_back(L.Line.Model.Features[F].Name);
  for (const std::string &Macro : L.Unmatched.Undeclared)
    Undeclared.push_back(printable(Macro));
  Top["version"] = FeaturesFormatVersion;
  Top["unused"] = std::move(Unused);
  Top["undeclared"] = std::move(Undeclared);
  json::OStream(OS, 2).value(std::move(Top));
  OS << '\n';
}

void writeFeatureListJSON(const FeatureListing &L, bool ListsAll,
                          raw_ostream &OS) {
  json::Array Macros;
  for (const TestedMacro &M : testedMacros(L, ListsAll)) {
    json::Array Tests;
    for (const SourceLine &At : M.Tests)
      Tests.push_back(toJSON(At));
    json::Object Entry{{"macro", printable(M.Name)},
                       {"kind", M.Kind},
                       {"tests", std::move(Tests)}};
    if (M.Declared)
      Entry["feature"] = M.Declared->Name;
    Macros.push_back(std::move(Entry));
  }
  writeJSON(L, json::Object{{"macros", std::move(Macros)}}, OS);
}

void writeCause(const Constraint &Rule, unsigned Indent, raw_ostream &OS) {
  OS.indent(Indent) << printable(placeOf(Rule.At)) << ": "
                    << printable(Rule.Text) << '\n';
}

json::Object causeJSON(const Constraint &Rule) {
  json::Object Entry = toJSON(Rule.At);
  Entry["text"] = printable(Rule.Text);
  return Entry;
}

void writeCauses(const ProductLine &Line, const Causes &Because,
                 raw_ostream &OS) {
  for (unsigned Index : Because)
    writeCause(Line.Rules[Index], 2, OS);
}

static void writeFeatures(const ProductLine &Line,
                          ArrayRef<FeatureFinding> Findings, StringRef Verdict,
                          raw_ostream &OS) {
  for (const FeatureFinding &Finding : Findings) {
    const Feature &F = Line.Model.Features[Finding.Feature];
    OS << printable(placeOf(F.At)) << ": '" << printable(F.Name) << "' is "
       << Verdict << '\n';
    writeCauses(Line, Finding.Because, OS);
  }
}

/// A model with stages has those that are core by declaration apart.
static void writeCoreFeatures(const ProductLine &Line,
                              ArrayRef<FeatureFinding> Core, raw_ostream &OS) {
  const llvm::BitVector IsDeclared = staged::coreByDeclaration(Line.Model);
  std::vector<FeatureFinding> Declared, Others;
  for (const FeatureFinding &F : Core)
    (Line.Model.Staged && IsDeclared[F.Feature] ? Declared : Others)
        .push_back(F);
  writeFeatures(Line, Declared, "core by declaration", OS);
  writeFeatures(Line, Others, "core", OS);
}

static size_t countAttributes(const ProductLine &Line) {
  return llvm::count_if(Line.Model.Features,
                        std::mem_fn(&Feature::IsAttribute));
}

static std::string conditionOf(const ArmFinding &Arm) {
  // A contradiction says more as it was written than as 0.
  const Condition Short = simplify(Arm.Written);
  return printable(
      (Short.isTrue() || Short.isFalse() ? Arm.Written : Short).str());
}

/// For a finding that needs no rule: where the sources set what \p Arm tests.
static void writeOwnDirectives(const FeatureListing &L, const ArmFinding &Arm,
                               raw_ostream &OS) {
  constexpr size_t MostShown = 3;
  OS << "  that follows from the sources' own directives\n";
  llvm::StringSet<> Shown;
  for (const Atom &A : atomsOf(Arm.Written))
    for (StringRef Macro : macrosOf(A)) {
      const auto Known = L.Code.Macros.find(Macro);
      if (Known == L.Code.Macros.end() || Known->second.Setting ||
          !Shown.insert(Macro).second)
        continue;
      const ArrayRef<MacroDirective> All = L.Text.directivesFor(Macro);
      for (const MacroDirective &D : All.take_front(MostShown)) {
        OS << "  " << printable(placeOf(D.At))
           << (D.Defines ? ": #define " : ": #undef ") << printable(Macro);
        if (All.size() == 1 && !D.IsFunctionLike &&
            sourceKind(D.At.Path) == SourceKind::Other)
          OS << "; if products differ in it, give --config-header "
             << printable(D.At.Path);
        OS << '\n';
      }
    }
}

static void writeArms(const FeatureListing &L, ArrayRef<ArmFinding> Findings,
                      StringRef Verdict, raw_ostream &OS) {
  for (const ArmFinding &Arm : Findings) {
    OS << printable(placeOf(Arm.At)) << ": " << Verdict
       << " compiles the arm for " << conditionOf(Arm) << '\n';
    writeCauses(L.Line, Arm.Because, OS);
    if (Arm.Because.empty())
      writeOwnDirectives(L, Arm, OS);
  }
}

void writeFeatureCheck(const FeatureListing &L, const FeatureCheck &Check,
                       raw_ostream &OS) {
  const ProductLine &Line = L.Line;
  if (Check.Void) {
    OS << "void: no product is valid\n";
    writeCauses(Line, *Check.Void, OS);
    return;
  }
  writeCoreFeatures(Line, Check.Core, OS);
  writeFeatures(Line, Check.Dead, "dead", OS);
  writeArms(L, Check.AlwaysCompiled, "every valid product", OS);
  writeArms(L, Check.NeverCompiled, "no valid product", OS);
  for (const OpaqueCondition &C : Check.Opaque)
    OS << printable(placeOf(C.At)) << ": '" << printable(C.Text)
       << "' is opaque, and may come out either way\n";
  if (const size_t NumAttributes = countAttributes(Line);
      !Line.Declared.empty())
    OS << counted(Line.Declared.size() - NumAttributes, "feature")
       << (NumAttributes ? " and " + counted(NumAttributes, "attribute") : "")
       << ": " << Check.Core.size() << " core, " << Check.Dead.size()
       << " dead\n";
  if (!L.Code.Files.empty())
    OS << counted(Line.Arms.size(), "arm") << ": "
       << Check.AlwaysCompiled.size() << " always compiled, "
       << Check.NeverCompiled.size() << " dead\n";
}

static json::Array toJSON(const ProductLine &Line, const Causes &Because) {
  json::Array Rules;
  for (unsigned Index : Because)
    Rules.push_back(causeJSON(Line.Rules[Index]));
  return Rules;
}

void writeFeatureCheckJSON(const FeatureListing &L, const FeatureCheck &Check,
                           json::Object More, raw_ostream &OS) {
  const ProductLine &Line = L.Line;
  json::Object Why;
  auto Names = [&](ArrayRef<FeatureFinding> Findings) {
    json::Array List;
    for (const FeatureFinding &F : Findings) {
      const std::string &Name = Line.Model.Features[F.Feature].Name;
      List.push_back(Name);
      if (!F.Because.empty())
        Why[Name] = toJSON(Line, F.Because);
    }
    return List;
  };
  auto Arms = [&](ArrayRef<ArmFinding> Findings) {
    json::Array List;
    for (const ArmFinding &Arm : Findings) {
      json::Object Entry = toJSON(Arm.At);
      Entry["condition"] = conditionOf(Arm);
      Entry["causes"] = toJSON(Line, Arm.Because);
      List.push_back(std::move(Entry));
    }
    return List;
  };
  json::Array Opaque;
  for (const OpaqueCondition &C : Check.Opaque) {
    json::Object Entry = toJSON(C.At);
    Entry["condition"] = printable(C.Text);
    Opaque.push_back(std::move(Entry));
  }
  json::Object Top{{"void", Check.Void.has_value()},
                   {"void_causes", toJSON(Line, Check.Void.value_or(Causes()))},
                   {"features", Line.Declared.size() - countAttributes(Line)},
                   {"core", Names(Check.Core)},
                   {"dead", Names(Check.Dead)},
                   {"arms", Line.Arms.size()},
                   {"constant_arms", Arms(Check.AlwaysCompiled)},
                   {"dead_arms", Arms(Check.NeverCompiled)}};
  Top["opaque"] = std::move(Opaque);
  Top["causes"] = std::move(Why);
  for (auto &[Key, Value] : More)
    Top[Key] = std::move(Value);
  writeJSON(L, std::move(Top), OS);
}

} // namespace gbt
