// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SourceTree.h"
#include "gbt/Model/Arms.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace gbt {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static std::string withoutDots(const Twine &Path) {
  llvm::SmallString<256> Result;
  Path.toVector(Result);
  path::remove_dots(Result, /*remove_dot_dot=*/true);
  return std::string(Result);
}

static std::string join(StringRef Folder, StringRef Rest) {
  return withoutDots(Folder.rtrim('/') + "/" + Rest);
}

std::string absolutePath(const Twine &Path) {
  llvm::SmallString<256> Result;
  Path.toVector(Result);
  // Without a current folder the path stays relative, and is not found later.
  std::ignore = fs::make_absolute(Result);
  return withoutDots(Result);
}

std::optional<StringRef> relativeTo(StringRef Path, StringRef Folder) {
  if (Folder.empty())
    return path::is_relative(Path) ? std::optional(Path) : std::nullopt;
  if (Path.consume_front(Folder.rtrim('/')) &&
      (Path.empty() || Path.consume_front("/")))
    return Path;
  return std::nullopt;
}

std::string pathFrom(StringRef Folder, StringRef File) {
  std::string Up;
  for (; !Folder.empty(); Folder = Folder.take_front(Folder.rfind('/'))) {
    if (std::optional<StringRef> Rest = relativeTo(File, Folder))
      return Up + Rest->str();
    Up += "../";
  }
  return Up + File.ltrim('/').str();
}

std::string realPath(StringRef Path) {
  llvm::SmallString<256> Real;
  for (StringRef Part = Path; !Part.empty(); Part = path::parent_path(Part))
    if (!fs::real_path(Part, Real))
      return join(Real, Path.drop_front(Part.size()).ltrim('/'));
  return Path.str();
}

static std::optional<std::string> mapPath(const PathMap &Map, StringRef Path) {
  if (std::optional<StringRef> Rest = relativeTo(Path, Map.Old))
    return join(Map.New, *Rest);
  return std::nullopt;
}

bool TreeFile::exists() {
  if (!Exists)
    Exists = fs::is_regular_file(Name.Absolute);
  return *Exists;
}

const SourceFile *TreeFile::onDisk() {
  if (!std::exchange(WasRead, true) && exists())
    if (auto Buffer = llvm::MemoryBuffer::getFile(Name.Absolute))
      OnDisk.emplace(Name, Lex((*Buffer)->getBuffer().str()));
  return OnDisk ? &*OnDisk : nullptr;
}

const SourceFile *TreeFile::embedded(StringRef Text) {
  if (OnDisk && OnDisk->lexed().Text == Text)
    return &*OnDisk;
  auto Found = Embedded.find(Text);
  if (Found == Embedded.end())
    Found = Embedded.try_emplace(Text, Name, Lex(Text.str())).first;
  return &Found->second;
}

void TreeFile::expectItems(const std::string *Embedded) {
  if (Embedded)
    TextsWithItems.insert(*Embedded);
  else
    HasItemsOnDisk = true;
}

const SourceFile *TreeFile::reference() {
  if (Reference)
    return Reference;
  // Among several versions from session files, the tree tells the current one.
  if (HasItemsOnDisk || (TextsWithItems.size() > 1 && onDisk() &&
                         TextsWithItems.contains(onDisk()->lexed().Text)))
    Reference = onDisk();
  if (!Reference && !TextsWithItems.empty())
    Reference = embedded(*TextsWithItems.begin());
  return Reference;
}

bool TreeFile::MatchKey::operator<(const MatchKey &Other) const {
  auto Tie = [](const MatchKey &K) {
    return std::tie(K.Compiled->CodeHash, K.Compiled->MacroHashes,
                    K.Compiled->Arms);
  };
  return File != Other.File ? std::less<>()(File, Other.File)
                            : Tie(*this) < Tie(Other);
}

const std::vector<uint32_t> *TreeFile::match(const SourceFile &File,
                                             const Source &Compiled) {
  auto [Entry, IsNew] = Matches.try_emplace({&File, &Compiled});
  std::optional<std::vector<uint32_t>> &Live = Entry->second;
  if (IsNew)
    Live = matchSource(Compiled, File.lexed());
  return Live ? &*Live : nullptr;
}

bool TreeFile::hasSameTests(const SourceFile &File, const Source &Compiled) {
  if (!Compiled.TestHash)
    return true;
  auto [Entry, IsNew] = SameTests.try_emplace(
      {&File, Compiled.TestHash, Compiled.TestedMacroHashes});
  if (IsNew)
    Entry->second = hashTests(File.lexed(), Compiled) == Compiled.TestHash &&
                    definesAll(File.lexed(), Compiled.TestedMacroHashes);
  return Entry->second;
}

SourceTree::SourceTree(const SourceOptions &Options, Lexer Lex)
    : Root(absolutePath(Options.Root)), Lex(std::move(Lex)) {
  // The system resolves the dots of "link/..", and differently from a shell.
  llvm::SmallString<256> Real;
  RealRoot = fs::real_path(Options.Root, Real) ? realPath(Root) : Real.c_str();
  if (realPath(Root) != RealRoot)
    Root = RealRoot;
  for (const PathMap &Map : Options.PathMaps)
    Maps.push_back({withoutDots(Map.Old), absolutePath(Map.New)});
}

TreeFile &SourceTree::file(StringRef AbsolutePath) {
  TreeFile *&Known = BySpelling[AbsolutePath];
  if (Known)
    return *Known;
  // A link under the root that leads out of it counts as under the root.
  std::string Real = realPath(AbsolutePath);
  std::optional<StringRef> Inside = relativeTo(Real, RealRoot);
  if (!Inside)
    Inside = relativeTo(AbsolutePath, RealRoot);
  if (!Inside)
    Inside = relativeTo(AbsolutePath, Root);
  FileName Name = Inside
                      ? FileName{Inside->str(), join(RealRoot, *Inside), true}
                      : FileName{Real, Real, false};
  Known = &ByName.try_emplace(Name.Absolute, Name, Lex).first->second;
  return *Known;
}

std::string SourceTree::expectedPath(StringRef Path) const {
  std::string Plain = withoutDots(Path);
  for (const PathMap &Map : Maps)
    if (std::optional<std::string> Mapped = mapPath(Map, Plain))
      return *Mapped;
  return path::is_absolute(Plain) ? Plain : join(RealRoot, Plain);
}

SmallVector<PathMap> SourceTree::possibleMoves(StringRef Path) {
  // The root may be just a part of the checkout, so folders above it are tried
  // too, but not those in which the file would only find itself.
  SmallVector<StringRef> Folders = {RealRoot};
  TreeFile &Original = file(Path);
  for (StringRef Above = path::parent_path(RealRoot);
       !Above.empty() &&
       !(Original.exists() && relativeTo(Original.name().Absolute, Above));
       Above = path::parent_path(Above))
    Folders.push_back(Above);

  SmallVector<PathMap> Moves;
  for (size_t Cut = 0; Cut != StringRef::npos; Cut = Path.find('/', Cut + 1))
    for (StringRef Folder : Folders)
      if (fs::is_regular_file(Folder + Path.drop_front(Cut)))
        Moves.push_back({Path.take_front(Cut + 1).str(), Folder.str()});
  return Moves;
}

SmallVector<TreeFile *> SourceTree::placesOf(StringRef Path) {
  const std::string Mapped = expectedPath(Path);
  TreeFile &Original = file(Mapped);
  SmallVector<TreeFile *> Places;
  if (!Original.name().IsUnderRoot || !Original.exists())
    for (const PathMap &Move : possibleMoves(Mapped))
      Places.push_back(&file(mapPath(Move, Mapped).value_or(Mapped)));
  Places.push_back(&Original);
  return Places;
}

bool SourceTree::isInPlace(const RecordedUnit &U) {
  TreeFile &Main = file(expectedPath(U.Model.Sources.front().Path));
  return Main.name().IsUnderRoot && (!U.Texts.empty() || Main.exists());
}

std::optional<PathMap> SourceTree::findMove(const RecordedUnit &U) {
  const Source &Main = U.Model.Sources.front();
  std::string Path = expectedPath(Main.Path);
  for (const PathMap &Move : possibleMoves(Path)) {
    TreeFile &Candidate = file(mapPath(Move, Path).value_or(Path));
    // A file that is gone from the root has not moved to a copy beside it.
    if (file(Path).name().IsUnderRoot && !Candidate.name().IsUnderRoot)
      continue;
    const SourceFile *Text = Candidate.onDisk();
    if (Text && Candidate.match(*Text, Main))
      return Move;
  }
  return std::nullopt;
}

/// For a unit whose main file matches nowhere. It may have changed since it was
/// compiled elsewhere, which must be noticed instead of the unit just staying
/// outside the root.
std::optional<PathMap>
SourceTree::guessMove(const RecordedUnit &U,
                      const llvm::StringMap<std::string> &Found) {
  std::string Path = expectedPath(U.Model.Sources.front().Path);
  TreeFile &Main = file(Path);
  if (Main.name().IsUnderRoot)
    return std::nullopt;
  for (size_t Cut = Path.rfind('/'); Cut != StringRef::npos;
       Cut = StringRef(Path).rfind('/', Cut))
    if (auto Move = Found.find(Path.substr(0, Cut + 1)); Move != Found.end())
      return PathMap{Move->first().str(), Move->second};
  if (!U.Texts.empty() || Main.exists())
    return std::nullopt;
  SmallVector<PathMap> Moves = possibleMoves(Path);
  return Moves.empty() ? std::nullopt : std::optional(Moves.front());
}

std::vector<std::vector<TreeFile *>>
SourceTree::locate(ArrayRef<const RecordedUnit *> Units) {
  std::vector<std::optional<PathMap>> Moves;
  llvm::StringMap<std::string> Found;
  for (const RecordedUnit *U : Units) {
    const std::optional<PathMap> &Move =
        Moves.emplace_back(isInPlace(*U) ? std::nullopt : findMove(*U));
    if (Move)
      Found.try_emplace(Move->Old, Move->New);
  }

  std::vector<std::vector<TreeFile *>> Result;
  for (auto [U, Move] : llvm::zip_equal(Units, Moves)) {
    if (!Move)
      Move = guessMove(*U, Found);
    std::vector<TreeFile *> &Files = Result.emplace_back();
    for (const Source &S : U->Model.Sources) {
      std::string Path = expectedPath(S.Path);
      TreeFile *File = &file(Path);
      // A file that the other checkout generated may exist only there.
      if (auto Moved = Move ? mapPath(*Move, Path) : std::nullopt)
        if (file(*Moved).exists() || !File->exists())
          File = &file(*Moved);
      Files.push_back(File);
    }
  }
  return Result;
}

} // namespace gbt
