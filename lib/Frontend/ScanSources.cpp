// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Frontend/ScanSources.h"
#include "gbt/Frontend/Lexer.h"
#include "gbt/Model/Scan.h"
#include "gbt/Support/Paths.h"
#include "gbt/Support/Progress.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace gbt {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace {

/// Reads each file once.
class Disk {
public:
  explicit Disk(ArrayRef<std::string> ConfigHeaders)
      : ConfigHeaders(ConfigHeaders) {}

  /// Null if it cannot be read.
  ScannedFile *open(StringRef Folder, StringRef Name);

private:
  struct File {
    LexedFile Lexed;
    ScannedFile Scanned;
  };

  ArrayRef<std::string> ConfigHeaders;
  llvm::StringMap<ScannedFile *> BySpelling;
  llvm::StringMap<File> ByRealPath;
};

/// What a command line says to the preprocessor.
struct SearchPath {
  std::vector<std::string> Quoted, Angled, Forced;
  std::vector<OutsideMacro> Defined;
};

} // namespace

ScannedFile *Disk::open(StringRef Folder, StringRef Name) {
  const std::string Path = inFolder(Folder, Name);
  auto [Spelling, IsNew] = BySpelling.try_emplace(Path);
  llvm::SmallString<256> Real;
  if (!IsNew || !fs::is_regular_file(Path) || fs::real_path(Path, Real))
    return Spelling->second;
  if (!ByRealPath.contains(Real)) {
    auto Buffer = llvm::MemoryBuffer::getFile(Real);
    if (!Buffer)
      return nullptr;
    File &New = ByRealPath[Real];
    New.Lexed = lexFile((*Buffer)->getBuffer().str());
    New.Scanned = {Real.c_str(), &New.Lexed, isNamedBy(Real, ConfigHeaders)};
  }
  return Spelling->second = &ByRealPath[Real].Scanned;
}

static SearchPath searchPathOf(const CompileCommand &Compile) {
  SearchPath Search;
  for (const Argument &A : Compile.Arguments) {
    if (A.name().starts_with("-I") || A.name().starts_with("-idirafter")) {
      Search.Angled.push_back(inFolder(Compile.Directory, A.Value));
    } else if (A.name().starts_with("-iquote")) {
      Search.Quoted.push_back(inFolder(Compile.Directory, A.Value));
    } else if (A.name().starts_with("-D")) {
      auto [Name, Value] = StringRef(A.Value).split('=');
      Search.Defined.push_back(
          {Name.str(), Name == A.Value ? "1" : Value.str()});
    } else if (A.Is == Argument::Kind::ForcedInclude &&
               !A.name().ends_with("pch")) {
      Search.Forced.push_back(A.Value);
    }
  }
  llvm::append_range(Search.Quoted, Search.Angled);
  return Search;
}

static ScannedFile *findHeader(Disk &Files, const SearchPath &Search,
                               StringRef Home, StringRef Spelled) {
  for (const OutsideMacro &Macro : llvm::reverse(Search.Defined))
    if (Macro.Name == Spelled)
      Spelled = Macro.Value;
  const bool IsQuoted = Spelled.starts_with("\"");
  if (Spelled.size() < 3 || !(IsQuoted || Spelled.starts_with("<")))
    return nullptr;
  StringRef Name = Spelled.drop_front().split(IsQuoted ? '"' : '>').first;
  if (ScannedFile *Beside = IsQuoted ? Files.open(Home, Name) : nullptr)
    return Beside;
  for (const std::string &Folder : IsQuoted ? Search.Quoted : Search.Angled)
    if (ScannedFile *Found = Files.open(Folder, Name))
      return Found;
  return nullptr;
}

static bool isHeader(const CompileCommand &Compile) {
  return path::extension(Compile.File).starts_with_insensitive(".h");
}

Expected<Family> scanSources(ArrayRef<CompileCommand> Units,
                             ArrayRef<std::string> ConfigHeaders,
                             std::vector<OutsideMacro> Outside) {
  Disk Files(ConfigHeaders);
  for (const CompileCommand &Compile : Units)
    llvm::append_range(Outside, searchPathOf(Compile).Defined);
  Scanner Scan(Outside);
  Progress Scanning("scanning sources", Units.size());
  for (bool Headers : {false, true}) {
    for (const CompileCommand &Compile : Units) {
      if (isHeader(Compile) != Headers)
        continue;
      Scanning.advance();
      ScannedFile *Main = Files.open(Compile.Directory, Compile.File);
      if (!Main)
        return llvm::createStringError("cannot read '" + Compile.File + "'");
      if (Headers && Scan.hasScanned(*Main))
        continue;
      const SearchPath Search = searchPathOf(Compile);
      SmallVector<ScannedFile *> Roots;
      for (const std::string &Name : Search.Forced)
        if (ScannedFile *Forced =
                findHeader(Files, Search, Compile.Directory, '"' + Name + '"'))
          Roots.push_back(Forced);
      Roots.push_back(Main);
      Scan.scanUnit(Roots, [&](const IncludeRequest &Request) {
        return findHeader(Files, Search, path::parent_path(Request.From->Path),
                          Request.Name);
      });
    }
  }
  // Its settings matter even if no include has led to it.
  for (const std::string &Name : ConfigHeaders)
    if (ScannedFile *Header = Files.open("", Name);
        Header && !Scan.hasScanned(*Header))
      Scan.scanUnit(Header, [](const IncludeRequest &) { return nullptr; });
  return std::move(Scan).finish();
}

} // namespace gbt
