// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Products.h"
#include "../Trial.h"
#include "gbt/Support/Paths.h"
#include "gbt/Support/Sorting.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

namespace gbt::family {

using llvm::formatv;

std::vector<const FamilyTest *> testsOf(const Ledger &Book, StringRef Source) {
  std::vector<const FamilyTest *> Tests;
  for (const FamilyTest &T : Book.Tests)
    if (T.Record.Source == Source && !T.On.isFalse())
      Tests.push_back(&T);
  sortBy(Tests, [](const FamilyTest *T) {
    return std::tuple(T->Line, T->Record.Function, T->Cost);
  });
  return Tests;
}

std::vector<Point> chooseProducts(const Ledger &Book, const ProductSpace &Space,
                                  const ProductSet &Care) {
  std::vector<ProductSet> Needs, Wishes;
  for (const FamilyTest &T : Book.Tests) {
    Needs.push_back(T.On & Care);
    for (const Case &C : T.Cases)
      Wishes.push_back(C.On);
  }
  for (const GoalRecord &G : Book.Goals)
    Needs.push_back(G.Covered & Care);
  return Space.cover(std::move(Needs), std::move(Wishes));
}

namespace {

using Spot = std::tuple<std::string, uint32_t, uint32_t, std::string>;

/// How the obligations at one spot have fared.
struct Fate {
  bool IsAnyMet = false, IsAnyMissed = false, IsAnyConstant = false;
};

} // namespace

static std::map<Spot, Fate> fatesIn(const Results &Coverage) {
  std::map<Spot, Fate> Fates;
  for (const FileResult &File : Coverage.Files) {
    for (const FileObligation &O : File.Obligations) {
      const Range &At = O.Item ? O.item().At : O.Function->At;
      if (!At.File)
        continue;
      Fate &F = Fates[{At.File->name().Absolute, At.begin().Line,
                       At.begin().Column, (name(O.Of) + name(O.Wants)).str()}];
      F.IsAnyMet |= O.status() == Status::Covered;
      F.IsAnyMissed |= O.status() == Status::Uncovered;
      F.IsAnyConstant |= O.status() == Status::Constant;
    }
  }
  return Fates;
}

/// \p Ran tells whether a test was part of the trial.
static void compare(const Expedition &Trip, const ProductSpace &Space,
                    const Point &P, const std::string &Name,
                    const std::map<Spot, Fate> &Fates,
                    llvm::function_ref<bool(const FamilyTest &)> Ran) {
  for (GoalRecord &G : Trip.Book.Goals) {
    const GoalVerdict &V = G.Described;
    const auto Found = Fates.find(
        {V.File, V.At.Line, V.At.Column, V.MetricName + V.EventName});
    if (Found == Fates.end() || Found->second.IsAnyConstant)
      continue;
    const Fate &F = Found->second;
    auto IsSeen = [&](const Sighting *S) {
      return llvm::any_of(S->By, [&](const auto &Each) {
        return Ran(*Each.first) && Space.contains(Each.second, P);
      });
    };
    const bool IsClaimed = Space.contains(G.Covered, P) &&
                           llvm::any_of(G.Ways, [&](const GoalRecord::Way &W) {
                             return Space.contains(W.Within, P) &&
                                    IsSeen(W.First) && IsSeen(W.Second);
                           });
    if (IsClaimed && F.IsAnyMet && !llvm::is_contained(G.Confirmed, Name))
      G.Confirmed.push_back(Name);
    const bool IsRefuted = Space.contains(G.Refuted, P);
    if (IsClaimed ? F.IsAnyMet : !IsRefuted || F.IsAnyMissed)
      continue;
    const std::string Flags = llvm::join(Space.flagsOf(P), " ");
    if (IsRefuted)
      Trip.Options.Warn(formatv(
          "with {0}, a test reaches code in '{1}' that gbt took for "
          "infeasible; its verdict there is withdrawn; please report this",
          Flags, V.Function));
    G.IsDoubted = true;
    G.Covered = G.Refuted = {};
    G.Confirmed.clear();
    G.Reason = "the tests go another way in a real build with " + Flags;
  }
}

void confirm(const Expedition &Trip, const ProductSpace &Space,
             const SourceTests &File, ArrayRef<Point> Products,
             ArrayRef<std::string> OverlayFlags) {
  const Dialect &Unit = File.dialect();
  const std::vector<const FamilyTest *> Tests =
      testsOf(Trip.Book, Unit.source());
  auto FolderOf = [&](const Twine &Name) {
    return inFolder(Trip.Pool.scratchFolder(), Name.str());
  };
  // gcc evaluates arguments in another order than Clang does.
  const auto Gcc =
      llvm::sys::findProgramByName(Unit.Includes.IsCXX ? "g++" : "gcc");
  const bool AsksGcc = Gcc && Unit.IsOrderDependent && OverlayFlags.empty();
  std::vector<TrialResult> Trials(Products.size()), WithGcc(Products.size());
  for (auto [Index, P] : llvm::enumerate(Products)) {
    TrialPlan Plan{Trip.Options, Trip.Pool, Unit.Compile.Directory,
                   buildFlags(Unit.Compile, Unit.Includes, Unit.Libraries)};
    llvm::append_range(Plan.Flags, Space.flagsOf(P));
    llvm::append_range(Plan.Flags, OverlayFlags);
    for (const FamilyTest *T : Tests)
      if (Space.contains(T->On, P))
        Plan.Tests.push_back(T->Head.Name);
    Plan.Write = [&](const std::string &Folder, const Complaints &LeftOut) {
      std::vector<const FamilyTest *> Left = Tests;
      std::erase_if(Left,
                    [&](auto *T) { return LeftOut.contains(T->Head.Name); });
      return File.write(TestFormat::Plain, Left, Folder, "tests");
    };
    llvm::sys::fs::remove_directories(FolderOf(nameOfProduct(Index)));
    if (Plan.Tests.empty())
      continue;
    startTrial(Plan, FolderOf(nameOfProduct(Index)),
               measuringCompilers(Trip.Options, Unit.Compile), Trials[Index]);
    if (AsksGcc)
      startTrial(Plan, FolderOf("gcc-" + Twine(Index)), Words{*Gcc},
                 WithGcc[Index]);
  }
  Trip.Pool.finishAll();

  Complaints Rejected;
  llvm::StringSet<> Told;
  for (auto [P, Trial, Other] : llvm::zip_equal(Products, Trials, WithGcc)) {
    const std::string Flags = llvm::join(Space.flagsOf(P), " ");
    Rejected.merge(Trial.Rejected);
    Rejected.merge(Other.Rejected);
    if (!Trial.Failure.empty() && Told.insert(Trial.Failure).second)
      Trip.Options.Warn(formatv(
          "the tests of '{0}' have passed within gbt, but {1} as a program of "
          "their own with {2}: {3}",
          Unit.Compile.File, Trial.IsBroken ? "fail" : "were not tried", Flags,
          Trial.Failure));
    for (const FamilyTest *T : Tests)
      if (Trial.IsBroken && Space.contains(T->On, P))
        Rejected.try_emplace(T->Head.Name, Trial.Failure);
  }
  for (FamilyTest &T : Trip.Book.Tests)
    if (const auto Cause = Rejected.find(T.Head.Name);
        Cause != Rejected.end() && !T.On.isFalse())
      Trip.Book.reject(T, Cause->second);
  for (size_t Index = 0; Index < Products.size(); ++Index)
    if (Trials[Index].Failure.empty())
      measureTrial(FolderOf(nameOfProduct(Index)),
                   [&](const Results &Coverage) {
                     compare(Trip, Space, Products[Index], nameOfProduct(Index),
                             fatesIn(Coverage), [&](const FamilyTest &T) {
                               return T.Record.Source == Unit.source() &&
                                      !T.On.isFalse();
                             });
                   });
}

} // namespace gbt::family
