// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The code under test runs on this machine, whatever its command was meant for.

#ifndef GBT_LIB_GENERATE_SUBJECT_HOST_H
#define GBT_LIB_GENERATE_SUBJECT_HOST_H

#include "gbt/Frontend/RealCompiler.h"
#include "llvm/ADT/StringSet.h"

namespace gbt {

using WarningHandler = llvm::function_ref<void(const Twine &)>;

struct HostCommand {
  /// The user's, without the flags for other targets and other instrumentation.
  CompileCommand Compile;
  /// The file, with links and dots resolved.
  std::string Path;
  /// The compiler that gbt's Clang is to pass for, if any.
  std::optional<RealCompiler> Real;
  /// What gbt's Clang takes in place of the command's own arguments.
  std::vector<Argument> Arguments;
  std::vector<std::string> Flags;
  /// It was meant for another target; and the flags are those of hideAsm.
  bool IsForeign = false, HidesAsm = false;
  /// As in SubjectOptions, or null.
  const std::map<std::string, std::string> *Overlays = nullptr;
  /// As in Subject.
  std::string Unfaithful;
};

Expected<HostCommand> commandForHost(CompileCommand Compile,
                                     WarningHandler Warn);

/// Lets \p Command find the headers that \p Other finds.
void addSearchPaths(HostCommand &Command, const HostCommand &Other);

struct LinkedLibraries {
  std::vector<std::string> Paths;
  /// All that they define.
  llvm::StringSet<> Symbols;
  /// By symbol, the object file that defines it, unless only weakly.
  llvm::StringMap<std::string> Objects;
};

/// Those that \p Compile names, other than the parts of the C library.
LinkedLibraries findLibraries(const CompileCommand &Compile,
                              WarningHandler Warn);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_HOST_H
