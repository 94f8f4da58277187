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

static void checkArms(const ProductLine &Line, const Family &Code,
                      FeatureCheck &Check) {
  std::vector<std::pair<StringRef, const FamilyArm *>> Arms;
  for (const auto &[Path, File] : Code.Files)
    for (const FamilyArm &Arm : File.Arms)
      if (Arm.IsVariant)
        Arms.emplace_back(Path, &Arm);

  const ArrayRef<Constraint> Rules = Line.Rules;
  const size_t FirstError = Rules.size() - Code.Errors.size();
  SourceLine DeadUntil;
  for (Constant &C : findConstants(Rules, Line.Arms, /*ExplainsTrue=*/true)) {
    const StringRef Path = Arms[C.Question].first;
    const FamilyArm &Arm = *Arms[C.Question].second;
    ArmFinding Finding{{Path.str(), Arm.Line}, Arm.Written, C.Because};
    if (C.Holds) {
      Check.AlwaysCompiled.push_back(std::move(Finding));
      continue;
    }
    if (Finding.At < DeadUntil)
      continue;
    DeadUntil = {Path.str(), Arm.EndLine};
    if (llvm::none_of(C.Because, [&](unsigned Rule) {
          return Rule >= FirstError && Finding.At < Rules[Rule].At &&
                 Rules[Rule].At < DeadUntil;
        }))
      Check.NeverCompiled.push_back(std::move(Finding));
  }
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
  return Check;
}

} // namespace gbt
