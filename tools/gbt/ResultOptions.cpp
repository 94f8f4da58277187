// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ResultOptions.h"
#include "gbt/Coverage/Changes.h"
#include "gbt/Coverage/DataFiles.h"
#include "gbt/Coverage/GeneratedTests.h"
#include "gbt/Coverage/NamePatterns.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Report/Wording.h"
#include "llvm/Support/FileSystem.h"

namespace gbt {

Expected<Settings> SettingsFlags::read(StringRef Folder) const {
  const bool NamesFile = SettingsFile.getNumOccurrences() > 0;
  if (NamesFile && NoSettings)
    return llvm::createStringError(
        "give --settings or --no-settings, not both");
  const std::string Path =
      NamesFile || NoSettings ? SettingsFile.getValue() : findSettings(Folder);
  if (Path.empty() && !NamesFile)
    return Settings{.Chosen = {.MayChooseRoot = true}};
  return readSettings(Path);
}

Expected<Settings> SourceFlags::settings() const {
  Expected<Settings> S = File.read(Root);
  if (!S)
    return S;

  SourceOptions &Options = S->Chosen.Sources;
  if (Root.getNumOccurrences()) {
    Options.Root = Root;
    S->Chosen.MayChooseRoot = false;
  }
  if (!PathMaps.empty())
    Options.PathMaps.clear();
  for (StringRef Map : PathMaps) {
    auto [Old, New] = Map.split('=');
    if (Old.empty() || New.empty())
      return llvm::createStringError("--path-map '" + Map +
                                     "' must have the form OLD=NEW");
    Options.PathMaps.push_back({Old.str(), New.str()});
  }
  return S;
}

/// Puts the values of \p Flag, if it was given, in place of those of \p Key.
template <typename T>
static bool replaceKey(const cl::list<std::string> &Flag, std::vector<T> &Key) {
  if (!Flag.empty())
    Key.clear();
  for (const std::string &Value : Flag)
    Key.push_back({Value});
  return !Flag.empty();
}

Expected<Settings> ResultFlags::settings() const {
  Expected<Settings> S = Sources.settings();
  if (!S)
    return S;
  Selection &Chosen = S->Chosen;
  if (replaceKey(Filters, Chosen.Filters))
    Chosen.FiltersFolder = ".";
  if (replaceKey(Excludes, Chosen.Excludes))
    Chosen.ExcludesFolder = ".";
  replaceKey(Tests, Chosen.Tests);
  replaceKey(ExcludedTests, Chosen.ExcludedTests);
  if (ExcludesFailed.getNumOccurrences())
    Chosen.ExcludesFailed = ExcludesFailed;
  if (ExcludesGenerated.getNumOccurrences())
    Chosen.ExcludesGenerated = ExcludesGenerated;
  replaceKey(Configs, Chosen.Configs);
  replaceKey(Macros, Chosen.Waivers.Macros);
  replaceKey(Functions, Chosen.Waivers.Functions);
  if (NoProofs)
    Chosen.Proofs.clear();
  replaceKey(Proofs, Chosen.Proofs);
  Chosen.Waivers.IgnoresAll = NoWaivers;
  if (NoMarkers.getNumOccurrences())
    Chosen.Waivers.IgnoresMarkers = NoMarkers;
  return S;
}

std::vector<std::string> dataPaths(ArrayRef<std::string> Given,
                                   const Settings &S) {
  if (!Given.empty())
    return Given;
  if (!S.Data.empty())
    return S.Data;
  if (dataFolder() != DefaultDataFolder &&
      llvm::sys::fs::is_directory(dataFolder()))
    return {".", dataFolder()};
  return {"."};
}

Expected<LoadedResults> loadResults(ArrayRef<std::string> Paths,
                                    const Settings &S) {
  Expected<Session> Loaded = loadSession(dataPaths(Paths, S));
  if (!Loaded)
    return Loaded.takeError();
  auto Recorded = std::make_unique<Session>(std::move(*Loaded));
  for (const Caveat &C : damageOf(*Recorded))
    printWarning(printable(C.Message), location(C));

  markGeneratedTests(*Recorded, S.Chosen.Sources, lexFile);
  Expected<Results> R = computeResults(*Recorded, S.Chosen, lexFile);
  if (!R)
    return R.takeError();
  for (const Caveat &C : R->Caveats)
    if (C.Is == Caveat::Kind::Changed)
      printNote(C.Message, location(C));
    else if (isRefutation(C))
      printWarning(printable(C.Message), location(C));
  for (const Caveat &C : findIdlePatterns(*R, S.Chosen.Waivers))
    printWarning(printable(C.Message), C.Path.empty() ? "gbt" : location(C));
  return LoadedResults{std::move(Recorded), std::move(*R)};
}

Expected<LoadedResults> loadResultsOf(StringRef File,
                                      ArrayRef<std::string> Paths, Settings S) {
  S.Chosen.OnlyFile = File;
  Expected<LoadedResults> Loaded = loadResults(Paths, S);
  if (!Loaded || !Loaded->Coverage.Files.empty())
    return Loaded;
  printRemainingCaveats(Loaded->Coverage);
  return llvm::createStringError("'" + File + "' has no figures");
}

Error DiffFlag::narrow(Results &R) const {
  return isGiven() ? narrowToChanges(R, Revision, lexFile) : Error::success();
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
    if (C.Is == Caveat::Kind::LeftOut || C.Is == Caveat::Kind::Uninstrumented ||
        C.Is == Caveat::Kind::OtherTests || C.Is == Caveat::Kind::Marker ||
        C.Is == Caveat::Kind::Justification || C.Is == Caveat::Kind::Discarded)
      printWarning(printable(C.Message), location(C));
    else if (C.At.Line && !isRefutation(C))
      printNote(printable(C.Message), location(C));
  }
}

} // namespace gbt
