// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Report/Provenance.h"
#include "gbt/Support/Git.h"
#include "gbt/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <set>

namespace gbt {

namespace json = llvm::json;

namespace {
struct Entry {
  std::string Directory, File, Command;
  std::vector<std::string> Arguments;
};

// NOLINTNEXTLINE(readability-identifier-naming): llvm::json looks for it.
bool fromJSON(const json::Value &Value, Entry &E, json::Path Path) {
  json::ObjectMapper Object(Value, Path);
  return Object && Object.map("directory", E.Directory) &&
         Object.map("file", E.File) &&
         Object.mapOptional("command", E.Command) &&
         Object.mapOptional("arguments", E.Arguments);
}
} // namespace

Expected<CompileCommands> readCompileCommands(StringRef Build) {
  const std::string Path = (Build + "/compile_commands.json").str();
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::createFileError(Path, Buffer.getError());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  Expected<std::vector<Entry>> Entries = json::parse<std::vector<Entry>>(Text);
  if (!Entries)
    return llvm::createFileError(Path, Entries.takeError());

  CompileCommands Commands;
  for (const Entry &E : *Entries) {
    llvm::SmallString<128> File(inFolder(E.Directory, E.File));
    llvm::sys::path::remove_dots(File, /*remove_dot_dot=*/true);
    Commands.emplace(File.str(), E.Arguments.empty()
                                     ? E.Command
                                     : llvm::join(E.Arguments, " "));
  }
  return Commands;
}

std::string describeRevision(StringRef Folder, ArrayRef<StringRef> Sources) {
  std::string Commit, Changes, Files;
  Error E = askGitForLine(Folder, {"rev-parse", "HEAD"}).moveInto(Commit);
  if (!E)
    E = askGit(Folder, {"status", "--porcelain", "--untracked-files=no"})
            .moveInto(Changes);
  if (!E)
    E = askGit(Folder, {"ls-files", "-z", "--recurse-submodules"})
            .moveInto(Files);
  if (E)
    return "not known (" + llvm::toString(std::move(E)) + ")";

  if (!Changes.empty())
    Commit += ", with uncommitted changes";
  std::set<StringRef> Untracked(Sources.begin(), Sources.end());
  for (StringRef File : llvm::split(Files, '\0'))
    Untracked.erase(File);
  if (!Untracked.empty())
    Commit += ", which lacks " + llvm::join(Untracked, ", ");
  return Commit;
}

} // namespace gbt
