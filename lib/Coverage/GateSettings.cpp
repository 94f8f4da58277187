// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "GateSettings.h"
#include "gbt/Support/Spelling.h"

namespace gbt {

using Thresholds = std::vector<Threshold>;

/// Calls \p Read for each text of a list, and places its error there.
static YAMLKey::Reader names(std::function<Error(StringRef)> Read) {
  return [Read = std::move(Read)](const YAMLValue &List) -> Error {
    std::vector<std::string> Names;
    if (Error E = fromYAML(List, Names))
      return E;
    for (auto [Index, Name] : llvm::enumerate(Names))
      if (Error E = Read(Name))
        return List.element(Index).At.error(std::move(E));
    return Error::success();
  };
}

static YAMLKey::Reader minima(FileScope In, Thresholds &Out) {
  return [In = std::move(In), &Out](const YAMLValue &Map) -> Error {
    if (Error E = Map.expectMap("line: 80"))
      return E;
    for (const YAMLValue &Entry : Map.Children) {
      Expected<Metric> Of = parseMetric(Entry.Key);
      if (!Of)
        return Entry.KeyAt.error(Of.takeError());
      std::optional<uint32_t> Share = parseShare(Entry.Text);
      if (!Share)
        return Entry.mismatch(
            "a number from 0 to 100, with at most six decimals");
      Out.push_back({*Of, *Share, In});
    }
    return Error::success();
  };
}

static std::vector<YAMLKey> keysOfScope(FileScope In, Thresholds &Out) {
  FileScope InEach = In, InEachConfig = In;
  InEach.IsPerFile = true;
  InEachConfig.IsPerConfig = true;
  return {{"min", minima(std::move(In), Out)},
          {"min-per-file", minima(std::move(InEach), Out)},
          {"min-per-config", minima(std::move(InEachConfig), Out)}};
}

/// An \p Entry that adds none to \p Out has most likely lost its indentation.
static Error readSome(const YAMLValue &Entry, ArrayRef<YAMLKey> Keys,
                      const Thresholds &Out) {
  const size_t Known = Out.size();
  if (Error E = Entry.readKeys(Keys))
    return E;
  if (Out.size() > Known)
    return Error::success();
  return Entry.KeyAt.error("'" + Entry.Key +
                           "' has no threshold; indent one below it, such as "
                           "'min: {line: 100}'");
}

static std::vector<YAMLKey> keysOfThresholds(const std::string &Folder,
                                             Thresholds &Out) {
  std::vector<YAMLKey> Keys = keysOfScope({.Folder = Folder}, Out);
  Keys.emplace_back("paths", [&Folder, &Out](const YAMLValue &Map) -> Error {
    if (Error E = Map.expectMap("src/core: {min: {line: 100}}"))
      return E;
    for (const YAMLValue &Entry : Map.Children)
      if (Error E = readSome(Entry, keysOfScope({Entry.Key, Folder}, Out), Out))
        return E;
    return Error::success();
  });
  return Keys;
}

static YAMLKey::Reader findings(Gate &G, bool Refuses) {
  return names([&G, Refuses](StringRef Name) -> Error {
    Expected<const Finding &> F = lookUpName("finding", Name, allFindings());
    if (!F)
      return F.takeError();
    if (G.Refuses.try_emplace(&*F, Refuses).first->second != Refuses)
      return llvm::createStringError("'" + Name +
                                     "' is in both 'allow' and 'fail-on'");
    return Error::success();
  });
}

static Error readConservation(const YAMLValue &Value, Gate &G) {
  bool IsOn = false;
  if (Value.Text == "strict")
    G.Conservation = AbruptEnds::RuledOut;
  else if (llvm::errorToBool(fromYAML(Value, IsOn)))
    return Value.mismatch("true, false or strict");
  if (IsOn)
    G.Conservation = AbruptEnds::Possible;
  return Error::success();
}

Error readGate(const YAMLValue &Check, Settings &S) {
  GateSettings &Out = S.Check;
  Gate &G = Out.Demands;
  std::vector<YAMLKey> Keys = keysOfThresholds(S.Folder, G.Thresholds);
  Keys.emplace_back("diff", [&](const YAMLValue &Diff) {
    Thresholds &OfDiff = Out.DiffThresholds.emplace();
    return readSome(Diff, keysOfThresholds(S.Folder, OfDiff), OfDiff);
  });
  Keys.emplace_back("baseline-metric", names([&](StringRef Name) {
                      return parseMetric(Name).moveInto(
                          Out.BaselineMetrics.emplace_back());
                    }));
  Keys.emplace_back("allow", findings(G, /*Refuses=*/false));
  Keys.emplace_back("fail-on", findings(G, /*Refuses=*/true));
  Keys.emplace_back("conservation", [&](const YAMLValue &Value) {
    return readConservation(Value, G);
  });
  return Check.readKeys(Keys);
}

} // namespace gbt
