// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Results.h"
#include "ApplyProofs.h"
#include "Caveats.h"
#include "FindVariants.h"
#include "NoResults.h"
#include "Waivers/Waivers.h"
#include "gbt/Support/Progress.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Parallel.h"
#include <bitset>

namespace gbt {

void Totals::add(Metric M, Status S) {
  Tally &T = Tallies[unsigned(M)];
  T.Total += isCounted(S);
  T.Covered += S == Status::Covered;
  T.Constant += S == Status::Constant;
  T.Excluded += S == Status::Excluded;
  T.Justified += S == Status::Justified;
  T.Infeasible += S == Status::Infeasible;
}

static void listTests(Results &R, const Session &S,
                      ArrayRef<NamedTest> Selected) {
  llvm::DenseSet<StringRef> Recorded, Usable;
  for (const auto &[Hash, U] : S.Units)
    for (const auto &[Name, Counts] : U.Tests)
      Recorded.insert(Name);
  for (const MatchedUnit &U : R.Units.Fresh)
    for (const auto &[Name, Counts] : U.Recorded->Tests)
      Usable.insert(Name);
  for (const NamedTest &Test : Selected) {
    if (Usable.contains(Test.Name) || !Recorded.contains(Test.Name) ||
        Usable.contains(Test.outerName().value_or(Test.Name)))
      R.Tests.push_back(Test);
  }
}

static void sumProbes(Results &R) {
  for (const MatchedUnit &U : R.Units.Fresh) {
    const Unit &Model = U.Recorded->Model;
    R.Configs.insert(Model.Config);
    R.IsHitOnly |= Model.Mode == CountMode::Hit;
    std::vector<uint64_t> &Sums = R.Probes.emplace_back(Model.NumProbes);
    for (const auto &[Test, Counts] : U.Recorded->Tests) {
      if (!findTest(R.Tests, Test))
        continue;
      for (const ProbeCount &C : Counts)
        Sums[C.Probe] = llvm::SaturatingAdd(Sums[C.Probe], C.Count);
    }
  }
}

static void mergeFunctions(Results &R, Selector &Select) {
  // In source order within each file, whatever the order of the units.
  using Key = std::tuple<uint32_t, StringRef, uint64_t, StringRef>;
  std::map<Key, std::vector<FunctionBuild>> Builds;
  auto KeyOf = [](const MatchedUnit &U, const Function &F, StringRef Name) {
    return Key{U.resolve(F.At).First, Name, F.At.Path,
               U.Sources[F.At.Source].Name->Path};
  };
  // Where #if gives a function several heads, it is known by its last token.
  std::map<Key, Key> ByEnd;
  std::vector<FunctionBuild> Renamed;
  for (auto [U, Probes] : llvm::zip_equal(R.Units.Fresh, R.Probes)) {
    const Unit &Model = U.Recorded->Model;
    for (const Function &F : Model.Functions) {
      if (!Model.Renames.empty() && writtenName(Model, F) != F.Name) {
        Renamed.push_back({&U, &F, Probes});
        continue;
      }
      Key Identity = KeyOf(U, F, F.Name);
      const Place &Body = F.Items[F.child(0, Role::Body)].At;
      if (Body.Source == F.At.Source) {
        Key End = Identity;
        std::get<0>(End) = U.resolve(Body).Last;
        const Key &Earlier = ByEnd.try_emplace(End, Identity).first->second;
        if (!Builds.contains(Identity) && Earlier != Identity &&
            Builds[Earlier].back().Unit != &U)
          Identity = Earlier;
        ByEnd[End] = Identity;
      }
      Builds[Identity].push_back({&U, &F, Probes});
    }
  }
  // A macro that makes several functions of one text looks like a Rename, but
  // then no build has the written name.
  for (const FunctionBuild &B : Renamed) {
    const std::string Name = writtenName(B.Unit->Recorded->Model, *B.Model);
    if (auto Plain = Builds.find(KeyOf(*B.Unit, *B.Model, Name));
        Plain != Builds.end())
      Plain->second.push_back(B);
    else
      Builds[KeyOf(*B.Unit, *B.Model,
                   Name == "main" ? "main" : StringRef(B.Model->Name))]
          .push_back(B);
  }

  auto IsSelected = [&](const FunctionBuild &Build) {
    auto IsInSelectedFile = [&](const Place &P) {
      return Select.selectsFile(*Build.Unit->Sources[P.Source].Name);
    };
    return IsInSelectedFile(Build.Model->At) ||
           llvm::any_of(Build.Model->Items,
                        [&](const Item &I) { return IsInSelectedFile(I.At); });
  };
  std::vector<std::vector<FunctionBuild>> Selected;
  for (auto &[Key, OfFunction] : Builds)
    if (llvm::any_of(OfFunction, IsSelected))
      Selected.push_back(std::move(OfFunction));

  R.Functions.resize(Selected.size());
  Progress Merging("counting functions", Selected.size());
  // In batches, because only this thread may show progress.
  constexpr size_t BatchSize = 1024;
  for (size_t Begin = 0; Begin < Selected.size(); Begin += BatchSize) {
    const size_t End = std::min(Begin + BatchSize, Selected.size());
    llvm::parallelFor(Begin, End, [&](size_t Index) {
      R.Functions[Index] = std::make_unique<FunctionResult>(
          mergeBuilds(std::move(Selected[Index])));
    });
    Merging.advance(End - Begin);
  }
}

namespace {
using MetricSet = std::bitset<NumMetrics>;

/// The obligations of one item.
struct ItemObligations {
  const FunctionResult *Function;
  ArrayRef<ObligationResult> All;
};

/// A file whose items are still being found.
struct GatheredFile {
  FileResult Result;
  std::vector<ItemObligations> Items;
  /// For each of Items, its first token and its index.
  std::vector<std::pair<uint32_t, uint32_t>> Order;
  size_t NumObligations = 0;
};
} // namespace

/// Lists the obligations in source order, just one for each line, and counts
/// them.
static FileResult finishFile(GatheredFile Gathered, MetricSet Wanted,
                             Totals &Overall) {
  FileResult File = std::move(Gathered.Result);
  std::vector<FileObligation> &Sorted = File.Obligations;
  Sorted.reserve(Gathered.NumObligations);
  llvm::sort(Gathered.Order);
  uint32_t LastLine = 0;
  size_t LastLineIndex = 0;
  for (auto [Token, Index] : Gathered.Order) {
    const auto &[Function, All] = Gathered.Items[Index];
    for (const ObligationResult &O : All) {
      if (!Wanted[unsigned(O.Of)])
        continue;
      if (O.Of == Metric::Line) {
        const uint32_t Line = File.File->lexed().Tokens[Token].Line;
        if (std::exchange(LastLine, Line) == Line) {
          FileObligation &Kept = Sorted[LastLineIndex];
          if (mergeLine(Kept, O))
            Kept.Function = Function;
          continue;
        }
        LastLineIndex = Sorted.size();
      }
      Sorted.push_back({O, Function});
    }
  }
  for (const FileObligation &O : Sorted) {
    File.Figures.add(O);
    Overall.add(O);
  }
  return File;
}

static void gatherFiles(Results &R, Selector &Select, ArrayRef<Metric> Only) {
  MetricSet Wanted;
  for (const MetricInfo &M : allMetrics())
    Wanted[unsigned(M.Id)] = Only.empty() || llvm::is_contained(Only, M.Id);
  llvm::MapVector<const SourceFile *, GatheredFile> Files;
  auto FileOf = [&](const Range &At) -> GatheredFile * {
    if (!At.File || !Select.selectsFile(At.File->name()))
      return nullptr;
    return &Files[At.File];
  };
  for (const std::unique_ptr<FunctionResult> &F : R.Functions) {
    Totals Figures;
    for (ArrayRef<ObligationResult> Rest = F->Obligations; !Rest.empty();) {
      const ItemIndex Item = Rest.front().Item;
      ArrayRef<ObligationResult> OfItem = Rest.take_while(
          [&](const ObligationResult &O) { return O.Item == Item; });
      Rest = Rest.drop_front(OfItem.size());
      const Range &At = F->Items[Item].At;
      GatheredFile *File = FileOf(At);
      if (!File)
        continue;
      const size_t Before = File->NumObligations;
      for (const ObligationResult &O : OfItem) {
        if (Wanted[unsigned(O.Of)]) {
          ++File->NumObligations;
          Figures.add(O);
        }
      }
      if (File->NumObligations > Before) {
        File->Order.emplace_back(At.First, File->Items.size());
        File->Items.push_back({F.get(), OfItem});
      }
    }
    if (GatheredFile *File = FileOf(F->At))
      File->Result.Functions.push_back({F.get(), Figures});
  }

  for (auto &[Source, File] : Files) {
    File.Result.File = Source;
    R.Files.push_back(finishFile(std::move(File), Wanted, R.Figures));
  }
}

static void addVariants(Results &R, Selector &Select,
                        const WaiverOptions &Waivers) {
  findVariants(R, Select);
  excludeVariants(R, Waivers);
  for (FileResult &File : R.Files)
    countVariants(File, R.Figures);
}

static void sortFiles(Results &R) {
  llvm::sort(R.Files, [](const FileResult &A, const FileResult &B) {
    return A.File->name().Path < B.File->name().Path;
  });
}

static bool needsAnotherRoot(const MatchedUnits &Units) {
  return Units.Fresh.empty() && Units.Stale.empty() &&
         !Units.Unwanted.empty() &&
         llvm::all_of(Units.Unwanted, [](const MatchedUnit &U) {
           return !U.Recorded->Texts.empty() &&
                  !U.Sources.front().Name->IsUnderRoot;
         });
}

Expected<Results> computeResults(const Session &S, const Selection &Chosen,
                                 const Lexer &Lex) {
  Expected<Selector> Select = Selector::create(Chosen);
  if (!Select)
    return Select.takeError();
  const std::vector<NamedTest> Tests = selectTests(testsOf(S), Chosen);
  Expected<std::vector<const RecordedUnit *>> Units =
      selectUnits(S, Chosen, *Select, Tests);
  if (!Units)
    return Units.takeError();
  Expected<std::vector<StoredUnit>> Proofs = readProofs(Chosen.Proofs);
  if (!Proofs)
    return Proofs.takeError();

  Results R;
  R.Units = matchUnits(*Units, Chosen.Sources, Lex, [&](const FileName &File) {
    return Select->selectsFile(File);
  });
  if (Chosen.MayChooseRoot && needsAnotherRoot(R.Units)) {
    Selection Elsewhere = Chosen;
    Elsewhere.MayChooseRoot = false;
    Elsewhere.Sources.Root = commonFolder(R.Units.Unwanted);
    return computeResults(S, Elsewhere, Lex);
  }
  listTests(R, S, Tests);
  sumProbes(R);
  mergeFunctions(R, *Select);
  findOmissions(R, *Select);
  applyWaivers(R, Chosen.Waivers, *Select, Lex);
  applyProofs(R, *Proofs, Chosen.Sources, *Select, Lex);
  gatherFiles(R, *Select, Chosen.Metrics);
  if (Chosen.Metrics.empty() ||
      llvm::is_contained(Chosen.Metrics, Metric::Variant))
    addVariants(R, *Select, Chosen.Waivers);
  sortFiles(R);
  findCaveats(R, S, *Select);
  if (Error E = requireResults(R, Chosen, Tests))
    return E;
  return R;
}

} // namespace gbt
