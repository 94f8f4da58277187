// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/Outputs.h"
#include "gbt/Support/Progress.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <set>

namespace gbt {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Lists the files that gbt wrote into a folder, each followed by a zero byte.
constexpr StringRef ManifestName = ".gbt-files";
/// Always the same, so that the next run clears what a killed one left.
constexpr StringRef StagingName = ".gbt-staging";

namespace {
/// Passes bytes on, and counts them as progress.
class MeteredStream : public raw_ostream {
public:
  MeteredStream(raw_ostream &Target, Progress &Written)
      : Target(Target), Written(Written) {
    SetBufferSize(1 << 16);
  }
  ~MeteredStream() override { flush(); }

private:
  void write_impl(const char *Bytes, size_t Size) override {
    Target.write(Bytes, Size);
    Written.advance(Size);
  }
  uint64_t current_pos() const override { return Target.tell(); }

  raw_ostream &Target;
  Progress &Written;
};
} // namespace

static Error cannotWrite(StringRef Path, std::error_code Code) {
  if (!Code)
    return Error::success();
  std::string Name =
      Path == "-" ? "to standard output" : "'" + Path.str() + "'";
  return llvm::createStringError("cannot write " + Name + ": " +
                                 Code.message());
}

/// Takes over any error of \p OS, which the stream would make fatal.
static std::error_code finish(llvm::raw_fd_ostream &OS) {
  OS.flush();
  std::error_code Code = OS.error();
  OS.clear_error();
  return Code;
}

static std::error_code writeInPlace(llvm::raw_fd_ostream &OS,
                                    StreamWriter Write) {
  OS.enable_colors(OS.has_colors() &&
                   llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty());
  Write(OS);
  return finish(OS);
}

static std::error_code writeMetered(StringRef Path, StreamWriter Write,
                                    Progress &Written) {
  std::error_code Code;
  llvm::raw_fd_ostream File(Path, Code);
  if (Code)
    return Code;
  {
    MeteredStream OS(File, Written);
    Write(OS);
  }
  return finish(File);
}

Outputs::~Outputs() {
  for (const Move &M : Moves)
    std::ignore = fs::remove(M.From);
  for (const std::string &Folder : llvm::reverse(Folders))
    std::ignore = fs::remove(Folder);
}

Error Outputs::stageFile(StringRef Path, StreamWriter Write) {
  // The model holds no part of Path, in which a % would be replaced too.
  llvm::SmallString<8> Suffix;
  fs::createUniquePath(".%%%%%%", Suffix, /*MakeAbsolute=*/false);
  std::string Temporary = (Path + Suffix).str();
  llvm::sys::RemoveFileOnSignal(Temporary);
  Moves.push_back({Temporary, Path.str()});
  Progress Written("writing");
  return cannotWrite(Path, writeMetered(Temporary, Write, Written));
}

Error Outputs::addFile(StringRef Path, StreamWriter Write) {
  if (Path == "-")
    return cannotWrite(Path, writeInPlace(llvm::outs(), Write));
  fs::file_status Status;
  if (fs::status(Path, Status, /*follow=*/false) || fs::is_regular_file(Status))
    return stageFile(Path, Write);
  std::error_code Code;
  llvm::raw_fd_ostream OS(Path, Code);
  return cannotWrite(Path, Code ? Code : writeInPlace(OS, Write));
}

std::error_code Outputs::createFolder(StringRef Path) {
  if (Path.empty() || fs::is_directory(Path))
    return {};
  if (fs::exists(Path))
    return std::make_error_code(std::errc::not_a_directory);
  if (std::error_code Code = createFolder(path::parent_path(Path)))
    return Code;
  Folders.push_back(Path.str());
  return fs::create_directory(Path, /*IgnoreExisting=*/true, fs::all_all);
}

/// The files that an earlier run wrote into \p Folder.
static std::set<std::string> readManifest(StringRef Folder) {
  std::set<std::string> Names;
  if (auto File = llvm::MemoryBuffer::getFile(Folder + "/" + ManifestName))
    for (StringRef Name : llvm::split((*File)->getBuffer(), '\0'))
      if (!Name.empty() && !llvm::is_contained(llvm::split(Name, '/'), ".."))
        Names.insert(Name.str());
  return Names;
}

Error Outputs::addFolder(StringRef Path,
                         llvm::function_ref<void(FileSink)> Write) {
  const std::string Staging = (Path + "/" + StagingName).str();
  std::ignore = fs::remove_directories(Staging);
  std::error_code Code = createFolder(Staging);
  std::set<std::string> Earlier = readManifest(Path);
  std::string Manifest, Foreign;
  Progress Written("writing");

  auto Stage = [&](StringRef Name, StreamWriter WriteFile) {
    const Move M = {Staging + "/" + std::to_string(Moves.size()),
                    (Path + "/" + Name).str()};
    if (!Code)
      Code = createFolder(path::parent_path(M.To));
    if (Code)
      return;
    Moves.push_back(M);
    Code = writeMetered(M.From, WriteFile, Written);
  };
  Write([&](StringRef Name, StreamWriter WriteFile) {
    if (!Earlier.erase(Name.str()) && fs::exists(Path + "/" + Name))
      Foreign = (Path + "/" + Name).str();
    if (Foreign.empty())
      Stage(Name, WriteFile);
    Manifest += Name.str() + '\0';
  });
  if (!Foreign.empty())
    return llvm::createStringError(
        "'" + Foreign +
        "' was not written by gbt; remove it, or name another folder");
  Stage(ManifestName, [&](raw_ostream &OS) { OS << Manifest; });
  for (const std::string &Name : Earlier)
    Obsolete.push_back((Path + "/" + Name).str());
  return cannotWrite(Path, Code);
}

Error Outputs::commit() {
  for (const std::string &Path : std::exchange(Obsolete, {}))
    std::ignore = fs::remove(Path);
  for (const Move &M : Moves)
    if (std::error_code Code = fs::rename(M.From, M.To))
      return cannotWrite(M.To, Code);
  Moves.clear();
  return Error::success();
}

} // namespace gbt
