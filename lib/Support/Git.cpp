// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Support/Git.h"
#include "gbt/Support/Process.h"
#include "llvm/ADT/StringExtras.h"

namespace gbt {

/// Hooks set the first three, for the top of their own repository.
constexpr StringRef MisleadingVariables[] = {"GIT_DIR",
                                             "GIT_WORK_TREE",
                                             "GIT_INDEX_FILE",
                                             "GIT_GLOB_PATHSPECS",
                                             "GIT_ICASE_PATHSPECS",
                                             "GIT_LITERAL_PATHSPECS",
                                             "GIT_NOGLOB_PATHSPECS"};

Expected<std::string> askGit(StringRef Folder, ArrayRef<std::string> Arguments,
                             StringRef Input) {
  Process Git{.Words = {"env"},
              .Input = Input.str(),
              .CapturesOutput = true,
              .CapturesErrors = true};
  for (StringRef Name : MisleadingVariables)
    Git.Words.insert(Git.Words.end(), {"-u", Name.str()});
  Git.Words.insert(Git.Words.end(),
                   {"git", "--no-optional-locks", "-C", Folder.str()});
  llvm::append_range(Git.Words, Arguments);
  Expected<ProcessResult> Result = runProcess(Git);
  if (!Result)
    return Result.takeError();
  if (!Result->Status || (Result->Status == 1 && Result->Errors.empty()))
    return std::move(Result->Output);
  constexpr int NotFound = 127;
  StringRef Cause = StringRef(Result->Errors).split('\n').first;
  Cause.consume_front("fatal: ");
  return llvm::createStringError(
      Result->Status == NotFound ? "git is not installed" : Cause);
}

Expected<std::string> askGitForLine(StringRef Folder,
                                    ArrayRef<std::string> Arguments) {
  Expected<std::string> Output = askGit(Folder, Arguments);
  if (Output && Output->ends_with('\n'))
    Output->pop_back();
  return Output;
}

Expected<std::vector<std::string>>
askGitForRecords(StringRef Folder, ArrayRef<std::string> Arguments,
                 StringRef Input) {
  Expected<std::string> Output = askGit(Folder, Arguments, Input);
  if (!Output)
    return Output.takeError();
  std::vector<std::string> Records;
  for (StringRef Record : llvm::split(*Output, StringRef("\0", 1)))
    if (!Record.empty())
      Records.push_back(Record.str());
  return Records;
}

} // namespace gbt
