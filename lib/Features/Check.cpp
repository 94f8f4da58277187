// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/Check.h"

namespace gbt {

namespace {
/// A formula that is constant in the valid products.
struct Constant {
  size_t Question;
  bool Holds;
  Causes Because;
};
} // namespace

static std::vector<Constant> findConstants(ArrayRef<Constraint> Rules,
                                           ArrayRef<Formula> Questions,
                                           bool ExplainsTrue) {
  std::vector<Constant> Constants;
  std::vector<Formula> Impossible;
  const std::vector<Occurrence> Answers = *classify(Rules, Questions);
  for (auto [I, Question, Answer] : llvm::enumerate(Questions, Answers)) {
    if (Answer == Occurrence::Sometimes)
      continue;
    const bool Holds = Answer == Occurrence::Always;
    Constants.push_back({I, Holds});
    if (!Holds || ExplainsTrue)
      Impossible.push_back(Holds ? !Question : Question);
  }
  std::vector<Causes> Found = findCauses(Rules, Impossible);
  auto Next = Found.begin();
  for (Constant &C : Constants)
    if (!C.Holds || ExplainsTrue)
      C.Because = std::move(*Next++);
  return Constants;
}

/// A guess may carry a finding of the model into the code, but make none.
static bool isMereGuess(ArrayRef<Constraint> Rules, const Causes &Because) {
  auto Has = [&](Constraint::Origin From) {
    return llvm::any_of(
        Because, [&](unsigned Rule) { return Rules[Rule].From == From; });
  };
  return Has(Constraint::Origin::Guess) && !Has(Constraint::Origin::Model);
}

static void checkArms(const ProductLine &Line, const Family &Code,
                      FeatureCheck &Check) {
  std::vector<std::pair<StringRef, const FamilyArm *>> Arms;
  for (const auto &[Path, File] : Code.Files)
    for (const FamilyArm &Arm : File.Arms)
      if (Arm.IsVariant)
        Arms.emplace_back(Path, &Arm);

  // Whether each arm can be compiled, and then whether it can be skipped.
  std::vector<Formula> Questions = Line.Arms;
  for (const Formula &Reached : Line.Reached)
    Questions.push_back(!Reached);
  const ArrayRef<Constraint> Rules = Line.Rules;
  SourceLine DeadUntil;
  llvm::BitVector IsDead(Arms.size());
  for (Constant &C : findConstants(Rules, Questions, /*ExplainsTrue=*/false)) {
    const size_t Index = C.Question % Arms.size();
    if (C.Holds || IsDead[Index] || isMereGuess(Rules, C.Because))
      continue;
    const StringRef Path = Arms[Index].first;
    const FamilyArm &Arm = *Arms[Index].second;
    ArmFinding Finding{{Path.str(), Arm.Line}, Arm.Written, C.Because};
    if (C.Question >= Arms.size()) {
      Check.AlwaysCompiled.push_back(std::move(Finding));
      continue;
    }
    IsDead.set(Index);
    if (Finding.At < DeadUntil)
      continue;
    DeadUntil = {Path.str(), Arm.EndLine};
    if (llvm::none_of(C.Because, [&](unsigned Rule) {
          return Rules[Rule].From == Constraint::Origin::Error &&
                 Finding.At < Rules[Rule].At && Rules[Rule].At < DeadUntil;
        }))
      Check.NeverCompiled.push_back(std::move(Finding));
  }
}

static std::vector<OpaqueCondition> findOpaque(const Family &Code) {
  std::vector<Condition> Presences;
  for (const auto &[Path, File] : Code.Files)
    for (const FamilyArm &Arm : File.Arms)
      Presences.push_back(Arm.Presence);
  std::set<Atom> Unplaced;
  for (const Atom &A : atomsOf(Presences))
    if (A.Is == Atom::Kind::Opaque)
      Unplaced.insert(A);

  // An atom that comes of expanding macros is written nowhere.
  std::vector<OpaqueCondition> Found;
  for (Condition FamilyArm::*Part : {&FamilyArm::Written, &FamilyArm::Presence})
    for (const auto &[Path, File] : Code.Files)
      for (const FamilyArm &Arm : File.Arms)
        if (!Unplaced.empty())
          for (const Atom &A : atomsOf(Arm.*Part))
            if (Unplaced.erase(A))
              Found.push_back({{Path, Arm.Line}, A.Name});
  llvm::sort(Found);
  return Found;
}

FeatureCheck checkFeatures(const ProductLine &Line, const Family &Code,
                           bool ExplainsCore) {
  FeatureCheck Check{findContradiction(Line.Rules)};
  if (Check.Void)
    return Check;
  std::vector<Formula> Features;
  for (FeatureID F : Line.Declared)
    Features.push_back(Formula::selected(F));
  for (Constant &C : findConstants(rulesOf(Line.Model), Features, ExplainsCore))
    (C.Holds ? Check.Core : Check.Dead)
        .push_back({Line.Declared[C.Question], std::move(C.Because)});
  if (!Line.Arms.empty())
    checkArms(Line, Code, Check);
  Check.Opaque = findOpaque(Code);
  return Check;
}

} // namespace gbt
