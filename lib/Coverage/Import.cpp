// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Import.h"
#include "gbt/Coverage/Binaries.h"
#include "gbt/Coverage/DataFiles.h"
#include "gbt/Coverage/SerialLog.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

namespace gbt {

using llvm::createFileError;
using llvm::MemoryBuffer;

static Expected<Session> readProgram(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return llvm::errorCodeToError(File.getError());
  if (!isBinary((*File)->getBuffer()))
    return llvm::createStringError(
        "not an ELF file; name the linker's output, not an image made from it");
  Session S;
  if (Error E = readBinary(S, (*File)->getBuffer(), Path))
    return E;
  if (S.Units.empty())
    return llvm::createStringError(
        "no models; build the program with runtime=bare, and do not discard "
        "its section gbt_models");
  return S;
}

Expected<std::vector<DamagedFile>> importLog(const ImportOptions &Options) {
  Expected<Session> S = readProgram(Options.Program);
  if (!S)
    return createFileError(Options.Program, S.takeError());
  auto Log = MemoryBuffer::getFileOrSTDIN(Options.Log);
  if (!Log)
    return createFileError(Options.Log, Log.getError());
  StringRef Text = (*Log)->getBuffer();
  if (Error E = readSerialLog(*S, Text, Options.Log, Options.Test))
    return E;

  if (std::error_code EC =
          llvm::sys::fs::create_directories(Options.DataFolder))
    return createFileError(Options.DataFolder, EC);
  std::string Path = llvm::formatv(
      "{0}/{1:x-16}-{2:x-16}{3}", Options.DataFolder, llvm::xxh3_64bits(Text),
      llvm::xxh3_64bits(Options.Test), ImportExtension);
  if (Error E = writeSessionFile(*S, Path))
    return E;
  return std::move(S->Damaged);
}

} // namespace gbt
