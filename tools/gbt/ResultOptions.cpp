// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ResultOptions.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Report/Wording.h"

namespace gbt {

Expected<SourceOptions> SourceFlags::get() const {
  SourceOptions Options{.Root = Root};
  for (StringRef Map : PathMaps) {
    auto [Old, New] = Map.split('=');
    if (Old.empty() || New.empty())
      return llvm::createStringError("--path-map '" + Map +
                                     "' must have the form OLD=NEW");
    Options.PathMaps.push_back({Old.str(), New.str()});
  }
  return Options;
}

Expected<LoadedResults> ResultFlags::load(ArrayRef<std::string> Paths,
                                          StringRef OnlyFile) const {
  Expected<SourceOptions> Where = Sources.get();
  if (!Where)
    return Where.takeError();
  const Selection Chosen{.Sources = *Where,
                         .MayChooseRoot = !Sources.namesRoot(),
                         .Filters = {Filters.begin(), Filters.end()},
                         .Excludes = {Excludes.begin(), Excludes.end()},
                         .OnlyFile = OnlyFile.str(),
                         .Tests = {Tests.begin(), Tests.end()},
                         .Configs = {Configs.begin(), Configs.end()}};

  const std::string Here = ".";
  Expected<Session> Loaded =
      loadSession(Paths.empty() ? ArrayRef(Here) : Paths);
  if (!Loaded)
    return Loaded.takeError();
  auto Recorded = std::make_unique<Session>(std::move(*Loaded));
  for (const Caveat &C : damageOf(*Recorded))
    printWarning(printable(C.Message), location(C));

  Expected<Results> R = computeResults(*Recorded, Chosen, lexFile);
  if (!R)
    return R.takeError();
  for (const Caveat &C : R->Caveats)
    if (C.Is == Caveat::Kind::Changed)
      printNote(C.Message, location(C));
  return LoadedResults{std::move(Recorded), std::move(*R)};
}

Expected<std::vector<Metric>> parseMetrics(ArrayRef<std::string> Names) {
  std::vector<Metric> Metrics;
  for (StringRef Name : Names) {
    Expected<Metric> M = parseMetric(Name.trim());
    if (!M)
      return M.takeError();
    Metrics.push_back(*M);
  }
  return Metrics;
}

void printRemainingCaveats(const Results &R) {
  for (const Caveat &C : R.Caveats) {
    if (C.Is == Caveat::Kind::LeftOut || C.Is == Caveat::Kind::Uninstrumented)
      printWarning(printable(C.Message), location(C));
    else if (C.At.Line)
      printNote(printable(C.Message), location(C));
  }
}

} // namespace gbt
