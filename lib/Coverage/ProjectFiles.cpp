// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ProjectFiles.h"
#include "gbt/Support/Git.h"
#include "gbt/Support/SourceKind.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace gbt {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

bool isBuildFolder(const Twine &Folder) {
  // What a build leaves behind, and what shows that it ran among the sources.
  static constexpr std::pair<StringRef, StringRef> Traces[] = {
      {"CMakeCache.txt", "CMakeLists.txt"},
      {"config.status", "configure"},
      {"meson-private", "meson.build"},
      {"cmake.check_cache", "CMakeLists.txt"}};
  return llvm::any_of(Traces, [&](const auto &Trace) {
    return fs::exists(Folder + "/" + Trace.first) &&
           !fs::exists(Folder + "/" + Trace.second);
  });
}

bool BuildFolders::hold(StringRef Path) {
  for (size_t End = Path.find('/'); End != StringRef::npos;
       End = Path.find('/', End + 1)) {
    auto [Answer, IsNew] = Answers.try_emplace(Path.take_front(End));
    if (IsNew)
      Answer->second = isBuildFolder(Top + "/" + Answer->first());
    if (Answer->second)
      return true;
  }
  return false;
}

namespace {
/// Its paths start at the root. Those of folders are empty or end in a slash.
class Lister {
public:
  explicit Lister(StringRef Root) : Root(Root.str() + "/"), Builds(Root) {}

  ProjectFiles list() &&;

private:
  bool isPassedOver(StringRef Path) {
    return Path.starts_with(".") || Path.contains("/.") || Builds.hold(Path);
  }
  bool listWithGit(const std::string &Folder);
  void listFolder(const std::string &Folder);

  std::string Root;
  BuildFolders Builds;
  std::vector<std::string> Pending = {""};
  size_t NumVisited = 0;
  ProjectFiles Found;
};
} // namespace

bool Lister::listWithGit(const std::string &Folder) {
  // A repository around the root may ignore all of it, and so has no say.
  if (!fs::exists(Root + Folder + ".git") &&
      (!Folder.empty() ||
       llvm::expectedToOptional(askGit(Root, {"check-ignore", "."})) != ""))
    return false;
  std::optional<std::vector<std::string>> Names = llvm::expectedToOptional(
      askGitForRecords(Root + Folder, {"ls-files", "-z", "--cached", "--others",
                                       "--exclude-standard"}));
  if (!Names)
    return false;
  for (const std::string &Name : *Names) {
    const std::string Path = Folder + StringRef(Name).rtrim('/').str();
    if (sourceKind(Path) && !isPassedOver(Path))
      Found.Sources.push_back(Path);
    // git names another repository, but not its files.
    else if (fs::get_file_type(Root + Path, /*Follow=*/false) ==
                 fs::file_type::directory_file &&
             !isPassedOver(Path + "/"))
      Pending.push_back(Path + "/");
  }
  return true;
}

void Lister::listFolder(const std::string &Folder) {
  std::error_code EC;
  for (fs::directory_iterator
           Entry(Root + Folder, EC, /*follow_symlinks=*/false),
       End;
       !EC && Entry != End; Entry.increment(EC), ++NumVisited) {
    const bool IsFolder = Entry->type() == fs::file_type::directory_file;
    const std::string Path =
        (Folder + path::filename(Entry->path()) + (IsFolder ? "/" : "")).str();
    if ((IsFolder || sourceKind(Path)) && !isPassedOver(Path))
      (IsFolder ? Pending : Found.Sources).push_back(Path);
  }
  if (EC && EC != std::errc::no_such_file_or_directory)
    Found.Unsearched.emplace_back(Folder.empty() ? "." : Folder, EC.message());
}

ProjectFiles Lister::list() && {
  // The root may be a home folder, or the whole disk.
  constexpr size_t MostVisited = 200'000;
  while (!Pending.empty()) {
    if (NumVisited > MostVisited)
      return {.Unsearched = {{".", "it holds more than " +
                                       std::to_string(MostVisited) +
                                       " files; name a narrower --root"}}};
    const std::string Folder = std::move(Pending.back());
    Pending.pop_back();
    if (!listWithGit(Folder))
      listFolder(Folder);
  }
  return std::move(Found);
}

ProjectFiles listSources(StringRef Root) { return Lister(Root).list(); }

} // namespace gbt
