// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs other programs. Unlike llvm::sys::ExecuteAndWait, this can start them in
// another folder, tells which signal ended them, and leaves no file behind.

#ifndef GBT_SUPPORT_PROCESS_H
#define GBT_SUPPORT_PROCESS_H

#include "gbt/Support/LLVM.h"
#include <optional>
#include <string>
#include <vector>

namespace gbt {

struct Process {
  /// The first is the program, which is looked up in PATH.
  std::vector<std::string> Words;
  /// Empty for the current folder.
  std::string Directory;
  /// The standard input, if it is not to be ours.
  std::optional<std::string> Input;
  bool CapturesOutput = false;
  bool CapturesErrors = false;
};

struct ProcessResult {
  /// As a shell has it: 128 plus the signal, if there was one.
  int Status = 0;
  std::string Output, Errors;
};

/// Runs \p P and waits for it. It is an error if it cannot be started.
Expected<ProcessResult> runProcess(const Process &P);

/// Has the command \p Words take the place of this process, or says why not.
Error replaceProcess(std::vector<std::string> Words);

} // namespace gbt

#endif // GBT_SUPPORT_PROCESS_H
