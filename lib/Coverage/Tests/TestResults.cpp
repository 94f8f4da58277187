// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/TestResults.h"
#include "llvm/ADT/DenseSet.h"

namespace gbt {

TestResults::TestResults(const Results &R) : R(R) {
  for (const std::vector<uint64_t> &Sums : R.Probes) {
    Owners.emplace_back(Sums.size());
    Probes.emplace_back(Sums.size());
  }
  for (const auto &F : R.Functions)
    for (const FunctionBuild &Build : F->Builds)
      for (const Item &I : Build.Model->Items)
        for (const Measurement &M : I.Probes)
          Owners[Build.Unit - R.Units.Fresh.data()][M.Probe] = F.get();
}

TestResults::Functions TestResults::functionsOf(TestIndex Test) {
  auto ForEachCount = [&](auto Use) {
    for (auto [Number, U] : llvm::enumerate(R.Units.Fresh))
      if (const auto Own = U.Recorded->Tests.find(R.Tests[Test].Name);
          Own != U.Recorded->Tests.end())
        for (const ProbeCount &C : Own->second)
          Use(Number, C);
  };
  Functions Ran;
  ForEachCount([&](size_t Unit, ProbeCount C) {
    Probes[Unit][C.Probe] = C.Count;
    if (const FunctionResult *F = Owners[Unit][C.Probe])
      Ran.try_emplace(F);
  });
  for (auto &[F, Own] : Ran) {
    std::vector<FunctionBuild> Builds = F->Builds;
    for (FunctionBuild &Build : Builds)
      Build.Probes = Probes[Build.Unit - R.Units.Fresh.data()];
    Own = mergeBuilds(std::move(Builds));
  }
  ForEachCount([&](size_t Unit, ProbeCount C) { Probes[Unit][C.Probe] = 0; });
  return Ran;
}

static uint64_t countIn(const FunctionResult &F, const ObligationResult &Like) {
  for (auto O = llvm::partition_point(
           F.Obligations,
           [&](const ObligationResult &O) { return O.Item < Like.Item; });
       O != F.Obligations.end() && O->Item == Like.Item; ++O)
    if (O->Of == Like.Of && O->Wants == Like.Wants)
      return O->Count;
  return 0;
}

std::vector<FileResult> TestResults::filesOf(std::optional<TestIndex> Test,
                                             bool IsWhole) {
  const Functions Ran = Test ? functionsOf(*Test) : Functions();
  auto LineOf = [](const ItemResult &I) {
    return std::pair(I.At.File, I.At.begin().Line);
  };
  // Several functions can share a line.
  llvm::DenseMap<std::pair<const SourceFile *, uint32_t>, uint64_t> Lines;
  llvm::DenseSet<const SourceFile *> Touched;
  for (const auto &[F, Own] : Ran) {
    for (const ObligationResult &O : Own.Obligations) {
      Touched.insert(Own.Items[O.Item].At.File);
      if (O.Of == Metric::Line) {
        uint64_t &Count = Lines[LineOf(Own.Items[O.Item])];
        Count = std::max(Count, O.Count);
      }
    }
  }

  std::vector<FileResult> Files;
  for (const FileResult &File : R.Files) {
    if (IsWhole ? !File.hasItems() : !Touched.contains(File.File))
      continue;
    FileResult &Part = Files.emplace_back(FileResult{File.File});
    for (FileObligation O : File.Obligations) {
      const auto Own = Ran.find(O.Function);
      const bool IsLine = O.Of == Metric::Line;
      const bool IsRun =
          IsLine ? Lines.contains(LineOf(O.item())) : Own != Ran.end();
      if (!IsWhole && !IsRun && O.Of != Metric::Function)
        continue;
      O.IsRuledOut &= !O.Count;
      O.Count = !IsRun   ? 0
                : IsLine ? Lines.lookup(LineOf(O.item()))
                         : countIn(Own->second, O);
      Part.Obligations.push_back(O);
    }
  }
  return Files;
}

} // namespace gbt
