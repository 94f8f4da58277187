// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/FamilySuites.h"
#include "ProofFile.h"
#include "SourceTree.h"
#include "gbt/Coverage/Proofs.h"
#include "gbt/Coverage/Search.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

namespace gbt {

namespace json = llvm::json;

namespace {

/// Finds the sources of suites among the files of a report.
class SourceMatcher {
public:
  explicit SourceMatcher(const Results &R) : Tree(*R.Units.Tree) {
    for (const FileResult &File : R.Files)
      Shown[File.File->name().Path] = File.File;
  }

  bool mayBeShown(const FamilySuite::Source &S) {
    return llvm::any_of(Tree.placesOf(S.Path), [&](const TreeFile *File) {
      return Shown.contains(File->name().Path);
    });
  }
  /// Gives \p Suite the paths of the report, or names a source that is lost.
  Error relocate(FamilySuite &Suite);

private:
  bool fits(TreeFile &File, const FamilySuite::Source &S) const;

  SourceTree &Tree;
  llvm::StringMap<const SourceFile *> Shown;
};

} // namespace

static bool fromJSON(const json::Value &V, FamilySuite::Source &S,
                     json::Path At) {
  json::ObjectMapper Fields(V, At);
  return Fields && Fields.map("path", S.Path) && Fields.map("hash", S.Hash);
}

static bool fromJSON(const json::Value &V, FamilySuite::Feature &F,
                     json::Path At) {
  json::ObjectMapper Fields(V, At);
  return Fields && Fields.map("macro", F.Macro) &&
         Fields.map("values", F.Values);
}

static bool fromJSON(const json::Value &V, FamilySuite::Product &P,
                     json::Path At) {
  json::ObjectMapper Fields(V, At);
  return Fields && Fields.map("name", P.Name) && Fields.map("flags", P.Flags);
}

static bool fromJSON(const json::Value &V, FamilySuite::Witness &W,
                     json::Path At) {
  json::ObjectMapper Fields(V, At);
  return Fields && Fields.map("test", W.Test) && Fields.map("on", W.On);
}

/// A mapper for the object \p Key within the object \p V.
static json::ObjectMapper within(const json::Value &V, StringRef Key,
                                 json::Path &At) {
  if (const json::Value *Inner = V.getAsObject()->get(Key))
    return {*Inner, At.field(Key)};
  return {nullptr, At.field(Key)};
}

static bool fromJSON(const json::Value &V, FamilySuite::Goal &G,
                     json::Path At) {
  json::ObjectMapper Fields(V, At);
  if (!Fields)
    return false;
  json::ObjectMapper On = within(V, "on", At);
  return On && On.map("covered", G.CoveredOn) &&
         On.map("infeasible", G.InfeasibleOn) &&
         On.map("unknown", G.UnknownOn) && Fields.map("file", G.Path) &&
         Fields.map("line", G.Line) && Fields.map("metric", G.MetricName) &&
         Fields.map("verdict", G.Verdict) &&
         Fields.map("description", G.Text) &&
         Fields.mapOptional("reason", G.Reason) &&
         Fields.mapOptional("by", G.By) &&
         Fields.mapOptional("confirmed", G.Confirmed);
}

static bool fromJSON(const json::Value &V, FamilySuite::Finding &F,
                     json::Path At) {
  json::ObjectMapper Fields(V, At);
  return Fields && Fields.map("file", F.Path) && Fields.map("line", F.Line) &&
         Fields.map("message", F.Message) && Fields.map("condition", F.On) &&
         Fields.mapOptional("reproducer", F.Reproducer);
}

static bool fromJSON(const json::Value &V, FamilySuite &S, json::Path At) {
  json::ObjectMapper Fields(V, At);
  if (!Fields)
    return false;
  json::ObjectMapper Family = within(V, "family", At);
  return Family && Family.map("mode", S.Mode) && Family.map("valid", S.Valid) &&
         Family.map("count", S.Count) && Family.map("features", S.Features) &&
         Family.map("products", S.Products) &&
         Family.map("sources", S.Sources) && Fields.map("verdicts", S.Goals) &&
         Fields.map("findings", S.Findings);
}

static Error damaged(const Twine &Cause) {
  return llvm::createStringError("it is damaged: " + Cause);
}

/// Nothing for the suite of a single product, or another tool's file.
static Expected<std::optional<FamilySuite>> readSuite(StringRef Path) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::createStringError("it cannot be read: " +
                                   Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  if (!Text.contains("\"family\"") || !Text.contains("\"goals\""))
    return std::nullopt;
  if (isTooDeep(Text))
    return damaged("it nests too deeply");
  Expected<json::Value> Parsed = json::parse(Text);
  if (!Parsed)
    return damaged(toString(Parsed.takeError()));
  const json::Object *Object = Parsed->getAsObject();
  if (!Object || !Object->get("family"))
    return std::nullopt;
  if (Object->getInteger("version") > SuiteVersion)
    return llvm::createStringError("it is from a newer gbt");
  FamilySuite Suite;
  Suite.Path = Path;
  if (json::Path::Root Root("suite"); !fromJSON(*Parsed, Suite, Root))
    return damaged(toString(Root.getError()));
  return Suite;
}

bool SourceMatcher::fits(TreeFile &File, const FamilySuite::Source &S) const {
  const SourceFile *Text = Shown.lookup(File.name().Path);
  if (!Text)
    Text = File.onDisk();
  uint64_t Hash = 0;
  return Text && !StringRef(S.Hash).getAsInteger(16, Hash) &&
         Hash == llvm::xxh3_64bits(StringRef(Text->lexed().Text));
}

Error SourceMatcher::relocate(FamilySuite &Suite) {
  llvm::StringMap<std::string> Paths;
  for (const FamilySuite::Source &S : Suite.Sources) {
    const SmallVector<TreeFile *> Places = Tree.placesOf(S.Path);
    const auto *Same =
        llvm::find_if(Places, [&](TreeFile *F) { return fits(*F, S); });
    if (Same == Places.end())
      return llvm::createStringError(
          "'" + Places.front()->name().Path + "' " +
          (Places.front()->exists() ? "has changed" : "is missing"));
    Paths[S.Path] = (*Same)->name().Path;
  }
  for (FamilySuite::Goal &G : Suite.Goals)
    G.Path = Paths.lookup(G.Path);
  llvm::erase_if(Suite.Goals, [&](const FamilySuite::Goal &G) {
    return !Shown.contains(G.Path);
  });
  for (FamilySuite::Finding &F : Suite.Findings)
    if (auto Known = Paths.find(F.Path); Known != Paths.end())
      F.Path = Known->second;
  return Error::success();
}

static Error addSuite(StringRef Path, SourceMatcher &Sources,
                      std::vector<FamilySuite> &Fitting) {
  std::optional<FamilySuite> Suite;
  if (Error E = readSuite(Path).moveInto(Suite))
    return E;
  auto MayBeShown = [&](const FamilySuite::Source &S) {
    return Sources.mayBeShown(S);
  };
  if (!Suite || llvm::none_of(Suite->Sources, MayBeShown))
    return Error::success();
  if (Error E = Sources.relocate(*Suite))
    return E;
  Fitting.push_back(std::move(*Suite));
  return Error::success();
}

Expected<FamilySuites> findFamilySuites(ArrayRef<std::string> Paths,
                                        const Results &R) {
  Expected<FoundFiles> Found = findFiles(Paths);
  if (!Found)
    return Found.takeError();
  FamilySuites Suites;
  SourceMatcher Sources(R);
  for (StringRef Path : Found->Suites) {
    Path.consume_front("./");
    if (Error E = addSuite(Path, Sources, Suites.Fitting))
      Suites.Ignored.push_back({Caveat::Kind::Discarded,
                                Path.str(),
                                {},
                                "this suite is ignored, since " +
                                    toString(std::move(E)) +
                                    "; 'gbt generate' writes it anew"});
  }
  return Suites;
}

} // namespace gbt
