// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Variants.h"
#include "SourceTree.h"
#include "gbt/Model/Arms.h"
#include "gbt/Model/Scan.h"
#include "gbt/Support/Progress.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"
#include <set>

namespace gbt {

namespace {

/// Where each #include led, by the file that holds it and its hash.
using Edges =
    llvm::DenseMap<std::pair<const ScannedFile *, uint64_t>, ScannedFile *>;

/// The files of all units, and the ways from one to another. The builds tell
/// where the includes in live text led. Those in skipped arms are looked for in
/// the folders that the others were found in.
class IncludeGraph {
public:
  IncludeGraph(const Results &R, ArrayRef<std::string> ConfigHeaders);

  ScannedFile &add(const SourceFile &File);
  /// Null if the file is missing.
  ScannedFile *of(const MatchedSource &S) {
    return S.File ? &add(*S.File) : nullptr;
  }
  Edges edgesOf(const MatchedUnit &U);
  /// Whether \p Own leads nowhere else than the edges of all units do.
  bool isUsual(const Edges &Own) const {
    return llvm::all_of(Own, [&](const auto &Edge) {
      return AllEdges.lookup(Edge.first) == Edge.second;
    });
  }
  ScannedFile *find(const IncludeRequest &Request, const Edges &Own);

private:
  uint64_t hashOf(const ScannedFile &File, const Directive &D);
  void inferFolders(const ScannedFile &File);
  ScannedFile *open(StringRef Folder, StringRef Name);

  SourceTree &Tree;
  ArrayRef<std::string> ConfigHeaders;
  /// By FileName::Absolute.
  llvm::StringMap<ScannedFile> Files;
  llvm::DenseMap<const ScannedFile *, StringRef> Paths;
  llvm::DenseMap<const Directive *, uint64_t> Hashes;
  Edges AllEdges;
  llvm::SetVector<StringRef> Folders;
  llvm::StringMap<ScannedFile *> Opened;
};

} // namespace

/// What stands between the quotes or angle brackets; empty for a macro.
static StringRef headerName(StringRef Spelled) {
  if (Spelled.consume_front("\""))
    return Spelled.split('"').first;
  return Spelled.consume_front("<") ? Spelled.split('>').first : "";
}

static StringRef headerName(const LexedFile &File, const Directive &D) {
  if (!nameOf(File, D).starts_with("include") || D.End < D.Begin + 3)
    return "";
  return headerName(
      StringRef(File.Text).substr(File.Tokens[D.Begin + 2].Offset));
}

ScannedFile &IncludeGraph::add(const SourceFile &File) {
  auto [Entry, IsNew] = Files.try_emplace(File.name().Absolute);
  if (IsNew) {
    Entry->second = {File.name().Path, &File.lexed(),
                     isNamedBy(Entry->first(), ConfigHeaders)};
    Paths[&Entry->second] = Entry->first();
  }
  return Entry->second;
}

Edges IncludeGraph::edgesOf(const MatchedUnit &U) {
  Edges Own;
  for (auto [Compiled, S] :
       llvm::zip_equal(U.Recorded->Model.Sources, U.Sources))
    for (const Include &I : Compiled.Includes)
      Own.try_emplace({of(S), I.Hash}, of(U.Sources[I.Target]));
  return Own;
}

uint64_t IncludeGraph::hashOf(const ScannedFile &File, const Directive &D) {
  auto [Known, IsNew] = Hashes.try_emplace(&D);
  if (IsNew)
    Known->second = hashDirective(*File.Lexed, D);
  return Known->second;
}

void IncludeGraph::inferFolders(const ScannedFile &File) {
  for (const Directive &D : File.Lexed->Directives) {
    const StringRef Name = headerName(*File.Lexed, D);
    if (Name.empty())
      continue;
    StringRef Folder = Paths.lookup(AllEdges.lookup({&File, hashOf(File, D)}));
    // A file beside its includer tells nothing of the search path.
    if (Folder.consume_back(Name) && Folder.consume_back("/") &&
        Folder != llvm::sys::path::parent_path(Paths[&File]))
      Folders.insert(Folder);
  }
}

IncludeGraph::IncludeGraph(const Results &R,
                           ArrayRef<std::string> ConfigHeaders)
    : Tree(*R.Units.Tree), ConfigHeaders(ConfigHeaders) {
  // Of several texts of a file, that in the report comes first.
  for (const FileResult &File : R.Files)
    add(*File.File);
  llvm::SetVector<const ScannedFile *> Read;
  for (const MatchedUnit &U : R.Units.Fresh) {
    const Edges Own = edgesOf(U);
    AllEdges.insert(Own.begin(), Own.end());
    for (auto [Compiled, S] :
         llvm::zip_equal(U.Recorded->Model.Sources, U.Sources)) {
      if (ScannedFile *File = of(S)) {
        File->IsConfigHeader |= Compiled.IsConfigHeader;
        Read.insert(File);
      }
    }
  }
  for (const ScannedFile *File : Read)
    inferFolders(*File);
}

ScannedFile *IncludeGraph::open(StringRef Folder, StringRef Name) {
  auto [Known, IsNew] = Opened.try_emplace((Folder + "/" + Name).str());
  if (!IsNew)
    return Known->second;
  TreeFile &File = Tree.file(absolutePath(Known->first()));
  if (auto Read = Files.find(File.name().Absolute); Read != Files.end())
    return Known->second = &Read->second;
  return Known->second = File.onDisk() ? &add(*File.onDisk()) : nullptr;
}

ScannedFile *IncludeGraph::find(const IncludeRequest &Request,
                                const Edges &Own) {
  const StringRef Name = headerName(Request.Name);
  // A macro that the sources define may name another file in each case.
  if (Name == headerName(*Request.From->Lexed, *Request.By))
    for (const Edges *Known : {&Own, &std::as_const(AllEdges)})
      if (ScannedFile *Found =
              Known->lookup({Request.From, hashOf(*Request.From, *Request.By)}))
        return Found;
  if (Name.empty())
    return nullptr;
  if (Request.Name.front() == '"')
    if (ScannedFile *Beside =
            open(llvm::sys::path::parent_path(Paths[Request.From]), Name))
      return Beside;
  for (StringRef Folder : Folders)
    if (ScannedFile *Found = open(Folder, Name))
      return Found;
  return nullptr;
}

static auto guardedIn(const FileResult &File) {
  return llvm::make_filter_range(File.Variants, [](const VariantResult &V) {
    return V.Guard.has_value();
  });
}

/// Appends an arm for each branch of \p File, whose questions are answered,
/// and narrows the arms within branches.
static void addBranches(FamilyFile &Described, const FileResult &File,
                        const ScannedFile &Scanned) {
  const std::vector<Arm> Arms = findArms(File.File->lexed());
  for (auto [V, Answer] : llvm::zip_equal(guardedIn(File), Scanned.Questions)) {
    const ArmIndex Around = armAround(File.File->lexed(), Arms, V.At.First);
    const Condition Outer =
        Around == NoArm ? Condition() : Described.Arms[Around].Written;
    if (!V.IsBranch) {
      Described.Arms[V.Arm].Written = *V.Guard && Outer;
      Described.Arms[V.Arm].Presence = Answer.Presence;
      continue;
    }
    Described.Arms.resize(std::max<size_t>(Described.Arms.size(), V.Arm + 1));
    Described.Arms[V.Arm] = {.Line = V.At.begin().Line,
                             .EndLine = V.At.end().Line,
                             .Parent = Around,
                             .IsVariant = true,
                             .Written = Outer && *V.Guard,
                             .Presence = Answer.Presence};
  }
}

Family familyOf(const Results &R, ArrayRef<std::string> ConfigHeaders) {
  IncludeGraph Graph(R, ConfigHeaders);
  for (const FileResult &File : R.Files)
    for (const VariantResult &V : guardedIn(File))
      Graph.add(*File.File).Questions.push_back({V.At.First, *V.Guard});

  std::vector<OutsideMacro> Outside;
  for (const MatchedUnit &U : R.Units.Fresh)
    llvm::append_range(Outside, U.Recorded->Model.OutsideMacros);
  Scanner Scan(Outside);
  auto ScanUnit = [&](ArrayRef<ScannedFile *> Roots, const Edges &Own) {
    Scan.scanUnit(Roots, [&](const IncludeRequest &Request) {
      return Graph.find(Request, Own);
    });
  };
  // A scan covers all configurations, so one serves all builds of a source.
  std::set<SmallVector<ScannedFile *>> Scanned;
  Progress Scanning("reading #if conditions", R.Units.Fresh.size());
  for (const MatchedUnit &U : R.Units.Fresh) {
    Scanning.advance();
    const Unit &Model = U.Recorded->Model;
    SmallVector<ScannedFile *> Roots;
    for (auto [Compiled, S] : llvm::zip_equal(Model.Sources, U.Sources))
      if (Compiled.IsForced)
        Roots.push_back(Graph.of(S));
    Roots.push_back(Graph.of(U.Sources.front()));
    llvm::erase(Roots, nullptr);
    const Edges Own = Graph.edgesOf(U);
    if (!Graph.isUsual(Own) || Scanned.insert(Roots).second)
      ScanUnit(Roots, Own);
  }
  // The way to a file may lead through a system header, or a missing one.
  for (const FileResult &File : R.Files)
    if (ScannedFile &Own = Graph.add(*File.File); !Scan.hasScanned(Own))
      ScanUnit(&Own, Edges());

  Family Result = std::move(Scan).finish();
  for (const FileResult &File : R.Files)
    if (const ScannedFile &Own = Graph.add(*File.File); !Own.Questions.empty())
      addBranches(Result.Files[Own.Path], File, Own);
  return Result;
}

const FamilyArm &armOf(const Family &F, const VariantResult &V) {
  return F.Files.at(V.At.File->name().Path).Arms[V.Arm];
}

std::vector<std::pair<SourceLine, Condition>> missedArms(const Results &R,
                                                         const Family &F) {
  std::vector<std::pair<SourceLine, Condition>> Missed;
  for (const FileResult &File : R.Files)
    for (const VariantResult &V : File.Variants)
      if (V.status() == Status::Uncovered)
        Missed.emplace_back(
            SourceLine{File.File->name().Path, V.At.begin().Line},
            armOf(F, V).Presence);
  return Missed;
}

} // namespace gbt
