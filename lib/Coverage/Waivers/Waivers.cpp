// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Waivers.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace gbt {

static std::vector<const SourceFile *> selectedFiles(const Results &R,
                                                     Selector &Select) {
  // Session files can bring several texts of a file. Items are placed in one.
  llvm::MapVector<const FileName *, const SourceFile *> Files;
  for (const MatchedUnit &U : R.Units.Fresh)
    for (const MatchedSource &S : U.Sources)
      if (S.Live && U.Recorded->Model.Failure.empty() &&
          Select.selectsFile(*S.Name) && (S.HoldsItems || !Files[S.Name]))
        Files[S.Name] = S.File;
  auto Texts = llvm::make_second_range(Files);
  return {Texts.begin(), Texts.end()};
}

void applyWaivers(Results &R, const WaiverOptions &Options, Selector &Select,
                  const Lexer &Lex) {
  if (Options.IgnoresAll)
    return;
  Waiving W{R, Options, Outline(R), selectedFiles(R, Select)};
  applyExclusions(W);
  applyJustifications(W, Lex);
  if (R.Waivers.empty())
    return;

  llvm::DenseSet<const Waiver *> Used;
  for (const std::unique_ptr<FunctionResult> &F : R.Functions) {
    bool HasWaivedStatement = false;
    for (const ObligationResult &O : F->Obligations) {
      if (O.Waived) {
        Used.insert(O.Waived);
        HasWaivedStatement |= O.Of == Metric::Statement;
      }
    }
    if (HasWaivedStatement)
      updateLines(*F);
  }
  llvm::erase_if(R.Waivers, [&](const std::unique_ptr<Waiver> &Each) {
    return !Each->isJustification() && !Used.contains(Each.get());
  });
  auto Order = [](const Waiver &Each) {
    return std::tie(Each.Path, Each.At.Line, Each.At.Column, Each.Reason);
  };
  llvm::sort(R.Waivers,
             [&](auto &A, auto &B) { return Order(*A) < Order(*B); });
}

} // namespace gbt
