// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Builds a file of tests with a real compiler, runs it, and finds out which of
// the tests are to blame if that fails.

#ifndef GBT_LIB_GENERATE_TRIAL_H
#define GBT_LIB_GENERATE_TRIAL_H

#include "Workers.h"
#include "gbt/Generate/Generate.h"

namespace gbt {

using Words = std::vector<std::string>;
/// By name, tests that do not build, fail, or trip a sanitizer, and how.
using Complaints = std::map<std::string, std::string>;

struct TrialPlan {
  const GenerateOptions &Options;
  Workers &Pool;
  /// As in CompileCommand.
  std::string Directory;
  Words Flags;
  /// The names of those to run.
  Words Tests;
  /// Writes them in the plain format, with the stem "tests".
  std::function<Expected<std::vector<WrittenFile>>(const std::string &Folder,
                                                   const Complaints &LeftOut)>
      Write;
};

struct TrialResult {
  Complaints Rejected;
  /// Why the tests could not be built or run at all; or empty.
  std::string Failure;
  /// That is the fault of the file, and not for lack of time.
  bool IsBroken = false;
};

/// What follows the name of a test file in the command that builds it.
Words buildFlags(const CompileCommand &Compile, const Harness &Includes,
                 ArrayRef<std::string> Libraries);

/// The Clang that gbt is built on, with the plugin.
Words measuringClang(StringRef Plugin, bool IsCXX);
/// The ways to build with probes, from the strictest down.
std::vector<Words> measuringCompilers(const GenerateOptions &Options,
                                      const CompileCommand &Compile);

/// Starts a job that takes the first of the \p Compilers that works. \p Result
/// is filled in when the job is finished.
void startTrial(const TrialPlan &Plan, const std::string &Folder,
                ArrayRef<Words> Compilers, TrialResult &Result);

/// Gives \p Use what the passing tests of a trial cover, if it was measured.
void measureTrial(StringRef Folder,
                  llvm::function_ref<void(const Results &)> Use);

} // namespace gbt

#endif // GBT_LIB_GENERATE_TRIAL_H
