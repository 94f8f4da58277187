// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/Reset.h"
#include "gbt/Coverage/DataFiles.h"
#include "gbt/Coverage/FileLock.h"
#include "gbt/Coverage/Search.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace gbt {

namespace fs = llvm::sys::fs;

static Error removeFile(const Twine &Path) {
  if (std::error_code EC = fs::remove(Path))
    return llvm::createFileError(Path, EC);
  return Error::success();
}

static Error zeroCounts(StringRef Path) {
  auto File = llvm::WriteThroughMemoryBuffer::getFile(Path);
  if (!File)
    return llvm::createFileError(Path, File.getError());
  llvm::MutableArrayRef<char> Bytes = (*File)->getBuffer();
  Expected<StringRef> Counts = countsOf({Bytes.data(), Bytes.size()});
  if (!Counts)
    return llvm::createFileError(Path, Counts.takeError());
  std::fill_n(&Bytes[Counts->data() - Bytes.data()], Counts->size(), 0);
  return Error::success();
}

static Error resetFolder(StringRef Folder) {
  FileLock Turn = FileLock::waitFor(Folder + "/" + LockName);
  // Programs may have started before our turn came.
  std::vector<std::string> Counts, Others;
  std::error_code EC;
  for (fs::directory_iterator Entry(Folder, EC), End; !EC && Entry != End;
       Entry.increment(EC)) {
    if (Entry->path().ends_with(ModelsExtension) ||
        Entry->path().ends_with(TestLogExtension) ||
        Entry->path().ends_with(ImportExtension))
      Others.push_back(Entry->path());
    else if (Entry->path().ends_with(CountsExtension))
      Counts.push_back(Entry->path());
  }
  if (EC)
    return llvm::createFileError(Folder, EC);

  llvm::StringSet<> InUse;
  for (const std::string &Path : Counts) {
    bool IsRunning = FileLock::isHeld(Path);
    if (IsRunning)
      InUse.insert(modelsFileOf(Path));
    if (Error E = IsRunning ? zeroCounts(Path) : removeFile(Path))
      return E;
  }
  for (const std::string &Path : Others)
    if (!InUse.contains(Path))
      if (Error E = removeFile(Path))
        return E;
  return removeFile(Folder + "/" + DraftName);
}

Error resetData(ArrayRef<std::string> Folders) {
  for (const std::string &Folder : Folders)
    if (fs::is_regular_file(Folder))
      return llvm::createStringError(
          "'" + Folder + "' is a file; name the folders that hold the data");
  Expected<FoundFiles> Found = findFiles(Folders);
  if (!Found)
    return Found.takeError();

  Error Faults = Error::success();
  for (const auto &[Folder, EC] : Found->Unreadable)
    Faults =
        llvm::joinErrors(std::move(Faults), llvm::createFileError(Folder, EC));
  for (const std::string &Folder : Found->DataFolders)
    Faults = llvm::joinErrors(std::move(Faults), resetFolder(Folder));
  return Faults;
}

} // namespace gbt
