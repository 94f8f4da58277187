// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Coverage/TestLog.h"
#include "../SourceTree.h"
#include "gbt/Coverage/DataFiles.h"
#include "gbt/Coverage/FileLock.h"
#include "gbt/Coverage/Search.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <sys/syscall.h>

// On a processor that it does not know, it needs the numbers from above.
#include "gbt/runtime.h"

namespace gbt {

static_assert(GBT_SKIPPED == int(TestOutcome::Skipped) &&
              GBT_PASSED == int(TestOutcome::Passed) &&
              __gbt1_unfinished == int(TestOutcome::Unfinished) &&
              GBT_FAILED == int(TestOutcome::Failed) &&
              __gbt1_is_served == int(Mark::Served));

static Error logEvent(const std::string &Folder, int Kind,
                      const NamedTest &Test) {
  if (!llvm::sys::fs::create_directories(Folder) &&
      __gbt1_log_event(Folder.c_str(), Kind, Test.Name.str().c_str(),
                       Test.Info.encode()))
    return Error::success();
  return llvm::createStringError(
      "cannot record the test's outcome in '" + Folder +
      "'; set GBT_DIR to a folder that can be written");
}

Error logBeginning(const std::string &Folder, const NamedTest &Test) {
  return logEvent(Folder, __gbt1_begins, Test);
}

Error logEnd(const std::string &Folder, const NamedTest &Test) {
  return logEvent(Folder, __gbt1_ends, Test);
}

Error logMark(const std::string &Folder, Mark Kind, StringRef Text) {
  return logEvent(Folder, int(Kind), {Text});
}

Error logCommit(const std::string &Folder) {
  const std::string Commit = currentCommit(".");
  return Commit.empty() ? Error::success()
                        : logMark(Folder, Mark::Commit, Commit);
}

static Error switchFile(const std::string &Path, TestOutcome Ended,
                        const std::string &Next) {
  auto File = llvm::WriteThroughMemoryBuffer::getFile(Path);
  if (!File)
    return llvm::errorCodeToError(File.getError());
  const llvm::MutableArrayRef<char> Bytes = (*File)->getBuffer();
  Expected<StringRef> Counts = countsOf({Bytes.data(), Bytes.size()});
  if (!Counts)
    return Counts.takeError();
  const __gbt1_switch How = {nullptr, nullptr, Next.c_str(), int(Ended)};
  if (!__gbt1_switch_file(absolutePath(Path).c_str(),
                          &Bytes[Counts->data() - Bytes.data()], Counts->size(),
                          &How))
    return llvm::createStringError("cannot write the test log beside it");
  return Next.empty()
             ? Error::success()
             : logCommit(
                   llvm::sys::path::parent_path(absolutePath(Path)).str());
}

Error switchRunningTests(ArrayRef<std::string> Paths, TestOutcome Ended,
                         const std::string &Next) {
  Expected<FoundFiles> Found = findFiles(Paths);
  if (!Found)
    return Found.takeError();
  llvm::erase_if(Found->Counts, [](const std::string &Path) {
    return !FileLock::isHeld(Path);
  });
  if (Found->Counts.empty())
    return llvm::createStringError(
        "no instrumented program is running; start it first, and name the "
        "folder that it records in");
  Error Faults = Error::success();
  for (const std::string &Path : Found->Counts)
    if (Error E = switchFile(Path, Ended, Next))
      Faults = llvm::joinErrors(std::move(Faults),
                                llvm::createFileError(Path, std::move(E)));
  return Faults;
}

} // namespace gbt
