// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Search.h"
#include "gbt/Coverage/DataFiles.h"
#include "gbt/Coverage/SessionFile.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace gbt {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static bool isDataFile(StringRef Path) {
  return Path.ends_with(ModelsExtension) || Path.ends_with(CountsExtension) ||
         Path.ends_with(ImportExtension) || Path.ends_with(TestLogExtension);
}

static bool isSuite(StringRef Path) {
  return path::filename(Path) == "suite.json";
}

static bool mayBeBinary(StringRef Path) {
  static constexpr StringRef Extensions[] = {".a", ".axf", ".elf", ".lib",
                                             ".o", ".obj", ".out", ".so"};
  return llvm::is_contained(Extensions, path::extension(Path)) ||
         path::filename(Path).contains(".so.") || fs::can_execute(Path);
}

/// Version control, the programs with which build systems try a compiler, and
/// what is marked.
static bool isSkippedFolder(StringRef Path) {
  static constexpr StringRef Names[] = {
      ".git", ".hg", ".svn", "CMakeScratch", "CMakeTmp", "meson-private"};
  StringRef Name = path::filename(Path);
  return llvm::is_contained(Names, Name) || fs::exists(Path + "/.gbt-skip") ||
         (path::filename(path::parent_path(Path)) == "CMakeFiles" &&
          llvm::isDigit(Name.front()) && !Name.ends_with(".dir"));
}

namespace {
class Searcher {
public:
  void addNamedFile(const std::string &Path);
  void addNamedFolder(const std::string &Path);

  FoundFiles Found;

private:
  /// Returns the folders within.
  std::vector<std::string> listFolder(const std::string &Folder);
  void addFile(const std::string &Path, bool IsInDataFolder);
  void add(std::vector<std::string> &List, const std::string &Path);

  llvm::DenseSet<fs::UniqueID> Seen;
  // Of the named folder that is being searched.
  std::vector<std::string> Sessions;
  bool HasOnlySessions = true;
};
} // namespace

void Searcher::add(std::vector<std::string> &List, const std::string &Path) {
  fs::file_status Status;
  if (!fs::status(Path, Status) && fs::is_regular_file(Status) &&
      Seen.insert(Status.getUniqueID()).second)
    List.push_back(Path);
}

void Searcher::addFile(const std::string &Path, bool IsInDataFolder) {
  if (StringRef(Path).ends_with(SessionExtension)) {
    Sessions.push_back(Path);
    return;
  }
  bool IsHidden = path::filename(Path).starts_with(".");
  HasOnlySessions &= IsHidden;
  if (StringRef(Path).ends_with(ModelsExtension)) {
    add(Found.Models, Path);
  } else if (StringRef(Path).ends_with(CountsExtension)) {
    add(Found.Counts, Path);
    // A listing can miss the earlier of two files that appear during it.
    add(Found.Models, modelsFileOf(Path));
  } else if (StringRef(Path).ends_with(TestLogExtension)) {
    add(Found.TestLogs, Path);
  } else if (StringRef(Path).ends_with(ImportExtension)) {
    add(Found.Sessions, Path);
  } else if (isSuite(Path)) {
    add(Found.Suites, Path);
  } else if (IsInDataFolder && !IsHidden) {
    add(Found.Others, Path);
  } else if (mayBeBinary(Path)) {
    add(Found.Binaries, Path);
  }
}

std::vector<std::string> Searcher::listFolder(const std::string &Folder) {
  std::vector<std::string> Files, Folders;
  std::error_code EC;
  for (fs::directory_iterator Entry(Folder, EC, /*follow_symlinks=*/false), End;
       !EC && Entry != End; Entry.increment(EC)) {
    const std::string &Path = Entry->path();
    // Other links could lead anywhere, or in circles.
    bool IsLinkedData = path::filename(Path) == DefaultDataFolder &&
                        path::filename(Folder) != DefaultDataFolder &&
                        fs::is_directory(Path);
    if (Entry->type() != fs::file_type::directory_file && !IsLinkedData)
      Files.push_back(Path);
    else if (!isSkippedFolder(Path))
      Folders.push_back(Path);
  }

  bool HasDefaultName = path::filename(Folder) == DefaultDataFolder;
  if (EC && HasDefaultName)
    Found.Unreadable.emplace_back(Folder, EC);
  bool IsDataFolder = HasDefaultName || llvm::any_of(Files, isDataFile);
  if (IsDataFolder)
    Found.DataFolders.push_back(Folder);
  // With GBT_DIR set to a build folder, the other files are not foreign.
  bool IsOnlyForData = HasDefaultName || (IsDataFolder && Folders.empty() &&
                                          llvm::none_of(Files, mayBeBinary));
  llvm::sort(Files);
  for (const std::string &Path : Files)
    addFile(Path, IsOnlyForData);
  llvm::sort(Folders);
  return Folders;
}

void Searcher::addNamedFolder(const std::string &Path) {
  Sessions.clear();
  HasOnlySessions = true;
  std::vector<std::string> Pending = {Path};
  while (Pending.back().size() > 1 && Pending.back().ends_with('/'))
    Pending.back().pop_back();
  while (!Pending.empty()) {
    std::string Folder = std::move(Pending.back());
    Pending.pop_back();
    std::vector<std::string> Within = listFolder(Folder);
    llvm::append_range(Pending, llvm::reverse(Within));
  }
  if (HasOnlySessions)
    for (const std::string &File : Sessions)
      add(Found.Sessions, File);
}

void Searcher::addNamedFile(const std::string &Path) {
  if (isDataFile(Path) || isSuite(Path))
    addFile(Path, /*IsInDataFolder=*/true);
  else
    add(StringRef(Path).ends_with(SessionExtension) ? Found.Sessions
                                                    : Found.Others,
        Path);
}

Expected<FoundFiles> findFiles(ArrayRef<std::string> Paths) {
  Searcher S;
  std::vector<std::string> Folders;
  for (const std::string &Path : Paths) {
    fs::file_status Status;
    if (std::error_code EC = fs::status(Path, Status))
      return llvm::createFileError(Path, EC);
    if (fs::is_directory(Status))
      Folders.push_back(Path);
    else
      S.addNamedFile(Path);
  }
  for (const std::string &Folder : Folders)
    S.addNamedFolder(Folder);
  return std::move(S.Found);
}

} // namespace gbt
