// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Session.h"
#include "gbt/Coverage/Binaries.h"
#include "gbt/Coverage/DataFiles.h"
#include "gbt/Coverage/FileLock.h"
#include "gbt/Coverage/Search.h"
#include "gbt/Coverage/SessionBuilder.h"
#include "gbt/Coverage/SessionFile.h"
#include "gbt/Coverage/TestMarks.h"
#include "gbt/Support/Paths.h"
#include "gbt/Support/Progress.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace gbt {

using llvm::MemoryBuffer;

bool hasLoaded(const RecordedUnit &U, const NamedTest &Test) {
  return U.Tests.contains(Test.Name) ||
         U.Tests.contains(Test.outerName().value_or(Test.Name));
}

std::vector<NamedTest> testsOf(const Session &S) {
  llvm::DenseSet<StringRef> Names;
  // Most suites have no code to set them up.
  for (const auto &[Name, Info] : S.Tests)
    if (!isMark(Name) && !servedPrefix({Name, Info}))
      Names.insert(Name);
  for (const auto &[Hash, U] : S.Units)
    for (const auto &[Name, Counts] : U.Tests)
      Names.insert(Name);
  std::vector<StringRef> Sorted(Names.begin(), Names.end());
  llvm::sort(Sorted);

  std::vector<NamedTest> Tests;
  llvm::DenseSet<StringRef> Generated;
  for (StringRef Name : Sorted) {
    NamedTest &Test = Tests.emplace_back(NamedTest{Name});
    if (auto Known = S.Tests.find(Name); Known != S.Tests.end())
      Test.Info = Known->second;
    Test.Info.IsGenerated |=
        Generated.contains(Test.outerName().value_or(Name));
    if (Test.Info.IsGenerated)
      Generated.insert(Name);
  }
  return Tests;
}

/// Gives \p Read the bytes of each of \p Paths, and notes what it finds wrong.
static void readFiles(Session &S, ArrayRef<std::string> Paths,
                      llvm::function_ref<Error(StringRef, StringRef)> Read) {
  Progress Files("reading data files", Paths.size());
  for (const std::string &Path : Paths) {
    Files.advance();
    // A copy, since a running program may be counting in the file.
    auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/true,
                                      /*IsVolatile=*/true);
    if (File)
      noteDamage(S, Path, Read((*File)->getBuffer(), Path));
    else if (File.getError() != std::errc::no_such_file_or_directory)
      noteDamage(S, Path, llvm::errorCodeToError(File.getError()));
  }
}

static void readBinaries(Session &S, ArrayRef<std::string> Paths) {
  Progress Files("reading binaries", Paths.size());
  for (const std::string &Path : Paths) {
    Files.advance();
    // Mapped, so that only their headers and models are ever read.
    if (auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false))
      noteDamage(S, Path, readBinary(S, (*File)->getBuffer(), Path));
  }
}

static Error readOtherFile(Session &S, StringRef Bytes, StringRef Path) {
  if (isBinary(Bytes))
    return readBinary(S, Bytes, Path);
  if (Bytes.starts_with(SessionFormat.Magic))
    return readSessionFile(S, Bytes);
  return llvm::createStringError(
      "not a gbt data file, a session file or an ELF binary");
}

/// While the lock of its folder is held, no test begins or ends. So a log and
/// the counts files beside it agree on whose counts are whose.
static void readCounts(Session &S, const ModuleLayouts &Modules,
                       FoundFiles &Found) {
  auto Read = [&](StringRef Bytes, StringRef Path) {
    return Path.ends_with(TestLogExtension) ? readTestLog(S, Modules, Bytes)
                                            : readCountsFile(S, Modules, Bytes);
  };
  llvm::StringMap<std::vector<std::string>> Logged;
  for (const std::string &Log : Found.TestLogs)
    Logged[llvm::sys::path::parent_path(Log)].push_back(Log);
  llvm::erase_if(Found.Counts, [&](const std::string &Path) {
    const auto Folder = Logged.find(llvm::sys::path::parent_path(Path));
    if (Folder != Logged.end())
      Folder->second.push_back(Path);
    return Folder != Logged.end();
  });
  for (const std::string &Log : Found.TestLogs) {
    const StringRef Folder = llvm::sys::path::parent_path(Log);
    const FileLock Turn = FileLock::share(inFolder(Folder, LockName));
    readFiles(S, std::exchange(Logged[Folder], {}), Read);
  }
  readFiles(S, Found.Counts, Read);
}

Expected<Session> loadSession(ArrayRef<std::string> Paths) {
  Expected<FoundFiles> Found = findFiles(Paths);
  if (!Found)
    return Found.takeError();

  Session S;
  for (const auto &[Folder, EC] : Found->Unreadable)
    noteDamage(S, Folder, llvm::errorCodeToError(EC));
  readFiles(S, Found->Sessions, [&](StringRef Bytes, StringRef) {
    return readSessionFile(S, Bytes);
  });
  readFiles(S, Found->Others, [&](StringRef Bytes, StringRef Path) {
    return readOtherFile(S, Bytes, Path);
  });
  readBinaries(S, Found->Binaries);

  ModuleLayouts Modules;
  readFiles(S, Found->Models, [&](StringRef Bytes, StringRef) {
    return readModelsFile(S, Modules, Bytes);
  });
  readCounts(S, Modules, *Found);
  return S;
}

} // namespace gbt
