// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The thesis gives the criteria and no formula. A hint's score is the weighted
// mean of those criteria that there is data for.

#include "gbt/Coverage/Hints.h"
#include "gbt/Support/Git.h"
#include "gbt/Support/Sorting.h"
#include "llvm/ADT/StringMap.h"

namespace gbt {

namespace {
using Scorer = llvm::function_ref<double(const Hint &)>;
} // namespace

static void score(llvm::MutableArrayRef<Hint> Hints, Criterion C, Scorer Of) {
  for (Hint &H : Hints)
    H.Scores[unsigned(C)] = Of(H);
}

/// The same, as a share of the greatest.
static void scale(llvm::MutableArrayRef<Hint> Hints, Criterion C, Scorer Of) {
  score(Hints, C, Of);
  auto Own = [&](const Hint &H) { return H.Scores[unsigned(C)].value_or(0); };
  double Most = 0;
  for (const Hint &H : Hints)
    Most = std::max(Most, Own(H));
  score(Hints, C, [&](const Hint &H) { return Most > 0 ? Own(H) / Most : 0; });
}

static StringRef pathOf(const Hint &H) { return H.at().File->name().Path; }

static void scoreChanges(llvm::MutableArrayRef<Hint> Hints, StringRef Root) {
  // Outside a repository, the criterion has no data.
  const std::vector<std::string> Touched =
      llvm::expectedToOptional(
          askGitForRecords(Root, {"log", "--max-count=1000", "--format=",
                                  "--name-only", "-z", "--relative",
                                  "--no-renames", "--no-show-signature"}))
          .value_or(std::vector<std::string>());
  llvm::StringMap<unsigned> Commits;
  for (StringRef Path : Touched)
    ++Commits[Path.ltrim('\n')];
  auto Count = [&](const Hint &H) { return Commits.lookup(pathOf(H)); };
  if (llvm::any_of(Hints, Count))
    scale(Hints, Criterion::Changes, Count);
}

static void scoreUnchecked(llvm::MutableArrayRef<Hint> Hints,
                           const Results &OfAllTests) {
  auto KeyOf = [](const ItemResult &I, const ObligationResult &O) {
    return std::tuple(StringRef(I.At.File->name().Path), I.At.First, I.At.Last,
                      I.Model->At.Path, I.Model->Is, O.Of, O.Wants);
  };
  std::set<std::invoke_result_t<decltype(KeyOf), ItemResult, ObligationResult>>
      Met;
  for (const FileResult &File : OfAllTests.Files)
    for (const FileObligation &O : File.Obligations)
      if (O.Count)
        Met.insert(KeyOf(O.item(), O));
  score(Hints, Criterion::Unchecked, [&](const Hint &H) {
    return !Met.contains(KeyOf(H.Function->Items[H.Lacks->Item], *H.Lacks));
  });
}

static void scoreFiles(llvm::MutableArrayRef<Hint> Hints, Criterion C,
                       ArrayRef<Rating> Ratings) {
  llvm::StringMap<double> Values;
  scale(Hints, C, [&](const Hint &H) {
    auto [Entry, IsNew] = Values.try_emplace(pathOf(H));
    for (const Rating &R : IsNew ? Ratings : ArrayRef<Rating>())
      if (matchesPath(R.Pattern, pathOf(H)))
        Entry->second = R.Value;
    return Entry->second;
  });
}

static void scoreTests(llvm::MutableArrayRef<Hint> Hints, Criterion C,
                       ArrayRef<Rating> Ratings, ArrayRef<NamedTest> Tests) {
  double Most = 0;
  for (const Rating &R : Ratings)
    Most = std::max(Most, R.Value);
  // A test without a rating counts as the worst.
  std::vector<double> Values(Tests.size());
  for (const Rating &R : Ratings) {
    const double Share = Most > 0 ? R.Value / Most : 0;
    for (const NamedTest &Test : selectTests(Tests, {.Tests = {R.Pattern}}))
      if (std::optional<TestIndex> Index = findTest(Tests, Test.Name))
        Values[*Index] = C == Criterion::Effort ? 1 - Share : Share;
  }
  score(Hints, C, [&](const Hint &H) {
    double Best = 0;
    for (TestIndex Test : H.Tangent)
      Best = std::max(Best, Values[Test]);
    return Best;
  });
}

static double weightedMean(const Hint &H, const HintOptions &Options) {
  double Sum = 0, Weights = 0;
  for (auto [Score, Weight] : llvm::zip_equal(H.Scores, Options.Weights)) {
    if (Score) {
      Sum += *Score * Weight.value_or(1);
      Weights += Weight.value_or(1);
    }
  }
  return Weights > 0 ? Sum / Weights : 0;
}

void rankHints(std::vector<Hint> &Hints, const Results &R,
               const Results *OfAllTests, const HintOptions &Options,
               std::optional<Criterion> Only) {
  auto IsApart = [](const Hint &H) { return H.Is == HintKind::Function; };
  sortBy(Hints, IsApart);
  const llvm::MutableArrayRef<Hint> Ranked =
      llvm::MutableArrayRef<Hint>(Hints).drop_back(
          llvm::count_if(Hints, IsApart));

  score(Ranked, Criterion::Specific, [&](const Hint &H) {
    return R.Tests.size() < 2 ? 1
                              : 1 - (double(H.Tangent.size()) - 1) /
                                        double(R.Tests.size() - 1);
  });
  score(Ranked, Criterion::Predicate, [](const Hint &H) {
    return (H.Predicate != NoItem || H.Is == HintKind::Case) && !H.TestsForNull;
  });
  scale(Ranked, Criterion::Size, [](const Hint &H) { return H.Size; });
  scoreChanges(Ranked, R.Units.Root);
  if (OfAllTests)
    scoreUnchecked(Ranked, *OfAllTests);
  for (auto [C, Ratings] : llvm::enumerate(Options.Ratings)) {
    if (!Ratings.empty() && Criterion(C) < Criterion::Strength)
      scoreFiles(Ranked, Criterion(C), Ratings);
    else if (!Ratings.empty())
      scoreTests(Ranked, Criterion(C), Ratings, R.Tests);
  }
  for (Hint &H : Ranked)
    H.Score = weightedMean(H, Options);
  sortBy(Hints, [&](const Hint &H) {
    return std::tuple(IsApart(H),
                      Only ? -H.Scores[unsigned(*Only)].value_or(0) : 0,
                      -H.Score);
  });
}

} // namespace gbt
