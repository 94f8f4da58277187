// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Session.h"
#include "gbt/Coverage/Binaries.h"
#include "gbt/Coverage/DataFiles.h"
#include "gbt/Coverage/Search.h"
#include "gbt/Coverage/SessionBuilder.h"
#include "gbt/Coverage/SessionFile.h"
#include "gbt/Support/Progress.h"
#include "llvm/Support/MemoryBuffer.h"

namespace gbt {

using llvm::MemoryBuffer;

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
  readFiles(S, Found->Counts, [&](StringRef Bytes, StringRef) {
    return readCountsFile(S, Modules, Bytes);
  });
  return S;
}

} // namespace gbt
