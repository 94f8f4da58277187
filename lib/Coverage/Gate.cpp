// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Gate.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace gbt {

constexpr size_t Decimals = 6;
constexpr uint32_t OnePercent = 1'000'000;
constexpr uint32_t Everything = 100 * OnePercent;

uint64_t Threshold::required(uint64_t Total) const {
  return llvm::divideCeil(Total * Share, uint64_t(Everything));
}

std::string Threshold::percent() const {
  std::string Text = llvm::utostr(Share / OnePercent) + '.' +
                     llvm::utostr(OnePercent + Share % OnePercent).substr(1);
  return StringRef(Text).rtrim('0').rtrim('.').str() + '%';
}

Expected<Threshold> parseThreshold(StringRef Text) {
  if (!Text.contains('='))
    return llvm::createStringError("'" + Text +
                                   "' is no threshold; write METRIC=PERCENT, "
                                   "such as branch=80");
  auto [Name, Percent] = Text.split('=');
  Expected<Metric> Of = parseMetric(Name.trim());
  if (!Of)
    return Of.takeError();

  Percent = Percent.trim();
  Percent.consume_back("%");
  auto [Whole, Fraction] = Percent.split('.');
  std::string Digits = (Whole + Fraction).str();
  uint32_t Share = 0;
  if (Digits.empty() || Fraction.size() > Decimals ||
      StringRef(Digits.append(Decimals - Fraction.size(), '0'))
          .getAsInteger(10, Share) ||
      Share > Everything)
    return llvm::createStringError(
        "the threshold in '" + Text +
        "' must be a number from 0 to 100, with at most six decimals");
  return Threshold{*Of, Share};
}

static ConservationVerdict checkConservation(const Results &R,
                                             AbruptEnds Ends) {
  llvm::DenseSet<const SourceFile *> Selected;
  for (const FileResult &File : R.Files)
    Selected.insert(File.File);

  ConservationVerdict Result;
  for (auto [U, Probes] : llvm::zip_equal(R.Units.Fresh, R.Probes)) {
    const Unit &Model = U.Recorded->Model;
    for (const Function &F : Model.Functions) {
      Range FunctionAt = U.resolve(F.At);
      if (!Selected.contains(FunctionAt.File))
        continue;
      if (F.IsIrregular || Model.Mode == CountMode::Hit) {
        ++Result.Skipped;
        continue;
      }
      ++Result.Checked;
      for (Violation &V : checkEquations(F, deriveCounters(F, Probes), Ends)) {
        Range At = U.resolve(F.Items[V.Item].At);
        Result.Violations.push_back({At.File ? At : FunctionAt, std::move(V)});
      }
    }
  }
  auto Order = [](const PlacedViolation &V) {
    return std::tie(V.At.File->name().Path, V.At.First, V.Broken.Equation,
                    V.Broken.Left, V.Broken.Right);
  };
  llvm::sort(Result.Violations,
             [&](auto &A, auto &B) { return Order(A) < Order(B); });
  return Result;
}

bool Verdict::passes() const {
  return Refused.empty() &&
         (!Conservation || Conservation->Violations.empty()) &&
         llvm::none_of(Thresholds,
                       [](const ThresholdVerdict &T) { return T.Lacking; });
}

Verdict judge(const Results &R, const Gate &G) {
  Verdict V;
  for (const Threshold &T : G.Thresholds) {
    const Tally &Reached = R.Figures[T.Of];
    uint64_t Required = T.required(Reached.Total);
    V.Thresholds.push_back(
        {T, Reached, Required - std::min(Required, Reached.Covered)});
  }
  if (G.Conservation)
    V.Conservation = checkConservation(R, *G.Conservation);
  for (const Caveat &C : R.Caveats)
    ++(G.Refuses.contains(C.Is) ? V.Refused : V.Tolerated)[C.Is];
  return V;
}

} // namespace gbt
