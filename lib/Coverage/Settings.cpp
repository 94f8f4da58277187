// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Settings.h"
#include "GateSettings.h"
#include "ProofFile.h"
#include "SourceTree.h"
#include "Tests/TestSettings.h"
#include "gbt/Coverage/Justify.h"
#include "gbt/Support/Paths.h"
#include "gbt/Support/PlacedError.h"
#include "gbt/Support/YAML.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace gbt {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr unsigned Version = 1;
constexpr uint64_t MostMegabytes = 16;

std::string Settings::resolve(StringRef Written) const {
  return absolutePath(inFolder(Folder, Written));
}

std::string Settings::relative(const FileName &Source) const {
  return Folder.empty() || !fs::exists(Source.Absolute)
             ? Source.Path
             : pathFrom(Folder, Source.Absolute);
}

std::string findSettings(StringRef Folder) {
  const std::string Start = realPath(absolutePath(Folder));
  for (StringRef Above = Start; !Above.empty();
       Above = path::parent_path(Above)) {
    // A link that leads nowhere is found, and then cannot be read.
    const std::string Path = (Above.rtrim('/') + "/.gbt.yaml").str();
    if (fs::exists(Path) || fs::is_symlink_file(Path))
      return pathFrom(realPath(absolutePath(".")), Path);
  }
  return "";
}

/// Comes before all other keys, which a later version may have changed.
static Error checkVersion(const YAMLValue &File) {
  for (const YAMLValue &Entry : File.Children) {
    unsigned Written = Version;
    if (Entry.Key == "version")
      if (Error E = fromYAML(Entry, Written))
        return E;
    if (Written != Version)
      return Entry.At.error("this release of gbt reads version " +
                            Twine(Version) + " of the file, not " +
                            Twine(Written));
  }
  return Error::success();
}

static YAMLKey::Reader patterns(std::vector<std::string> &Out) {
  return [&Out](const YAMLValue &List) -> Error {
    if (Error E = fromYAML(List, Out))
      return E;
    for (auto [Index, Pattern] : llvm::enumerate(Out))
      if (Error E = checkPattern(List.Key, Pattern))
        return List.element(Index).At.error(std::move(E));
    return Error::success();
  };
}

static Error readRoot(const YAMLValue &Value, Settings &S) {
  std::string Root;
  if (Error E = fromYAML(Value, Root))
    return E;
  S.Chosen.Sources.Root = S.resolve(Root);
  S.Chosen.MayChooseRoot = false;
  return Error::success();
}

static Error readData(const YAMLValue &Paths, Settings &S) {
  if (Error E = fromYAML(Paths, S.Data))
    return E;
  for (std::string &Path : S.Data)
    Path = S.resolve(Path);
  return Error::success();
}

static Error readPathMaps(const YAMLValue &Maps, Settings &S) {
  if (Error E = Maps.expectMap("OLD: NEW"))
    return E;
  for (const YAMLValue &Map : Maps.Children) {
    std::string New;
    if (Error E = fromYAML(Map, New))
      return E;
    S.Chosen.Sources.PathMaps.push_back({Map.Key, S.resolve(New)});
  }
  return Error::success();
}

static Error readJustifications(const YAMLValue &List, Settings &S) {
  std::vector<JustificationEntry> &Entries = S.Chosen.Waivers.Justifications;
  if (Error E = fromYAML(List, Entries))
    return E;
  for (JustificationEntry &Entry : Entries)
    Entry.AbsoluteFile = realPath(S.resolve(Entry.File));
  return Error::success();
}

/// Messages name these files, so their paths start at the current folder.
static void resolveForMessages(const Settings &S, std::string &Path) {
  Path = pathFrom(realPath(absolutePath(".")), S.resolve(Path));
}

static Error readFeatureModelPath(const YAMLValue &Value, Settings &S) {
  if (Error E = fromYAML(Value, S.Variability.Model))
    return E;
  resolveForMessages(S, S.Variability.Model);
  return Error::success();
}

static Error readConfigHeaders(const YAMLValue &Value, Settings &S) {
  if (Error E = fromYAML(Value, S.Variability.ConfigHeaders))
    return E;
  for (std::string &Path : S.Variability.ConfigHeaders)
    resolveForMessages(S, Path);
  return Error::success();
}

static Error readProofPaths(const YAMLValue &Value, Settings &S) {
  if (Error E = fromYAML(Value, S.Chosen.Proofs))
    return E;
  for (std::string &Path : S.Chosen.Proofs) {
    Path = suitePath(S.resolve(Path));
    resolveForMessages(S, Path);
  }
  return Error::success();
}

static Error readFeatureStyle(const YAMLValue &Value, Settings &S) {
  std::string Style;
  if (Error E = fromYAML(Value, Style))
    return E;
  if (Error E = setFeatureStyle(Style, S.Variability))
    return Value.At.error(std::move(E));
  return Error::success();
}

static Expected<YAMLValue> parseFile(StringRef Path) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::make_error<PlacedError>(Path, "cannot read the settings: " +
                                                   Buffer.getError().message());
  if ((*Buffer)->getBufferSize() > MostMegabytes << 20)
    return llvm::make_error<PlacedError>(
        Path, "settings can have at most " + Twine(MostMegabytes) + " MB");
  return parseYAML((*Buffer)->getBuffer(), Path);
}

Expected<Settings> readSettings(StringRef Path) {
  Expected<YAMLValue> File = parseFile(Path);
  if (!File)
    return File.takeError();
  if (Error E = checkVersion(*File))
    return E;

  Settings S{Path.str(), realPath(path::parent_path(absolutePath(Path)))};
  Selection &Chosen = S.Chosen;
  Chosen.Sources.Root = Chosen.FiltersFolder = Chosen.ExcludesFolder = S.Folder;
  Chosen.MayChooseRoot = true;
  auto With = [&](Error (*Read)(const YAMLValue &, Settings &)) {
    return [&S, Read](const YAMLValue &Value) { return Read(Value, S); };
  };
  unsigned CheckedVersion = 0;
  if (Error E = File->readKeys({
          {"version", CheckedVersion},
          {"root", With(readRoot)},
          {"data", With(readData)},
          {"filter", patterns(Chosen.Filters)},
          {"exclude", patterns(Chosen.Excludes)},
          {"path-map", With(readPathMaps)},
          {"test", Chosen.Tests},
          {"exclude-test", Chosen.ExcludedTests},
          {"exclude-failed", Chosen.ExcludesFailed},
          {"exclude-generated", Chosen.ExcludesGenerated},
          {"config", Chosen.Configs},
          {"exclude-macro", Chosen.Waivers.Macros},
          {"exclude-function", Chosen.Waivers.Functions},
          {"no-markers", Chosen.Waivers.IgnoresMarkers},
          {"justifications", With(readJustifications)},
          {"proofs", With(readProofPaths)},
          {"check", With(readGate)},
          {"hints", With(readHintSettings)},
          {"select", With(readSelectSettings)},
          {"feature-model", With(readFeatureModelPath)},
          {"feature-prefix", S.Variability.Prefix},
          {"feature-style", With(readFeatureStyle)},
          {"features", S.Variability.Macros},
          {"config-header", With(readConfigHeaders)},
      }))
    return E;
  return S;
}

} // namespace gbt
