// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Confirm.h"
#include "gbt/Support/Paths.h"
#include "llvm/Support/Program.h"

namespace gbt {

Confirmation confirm(const Workbench &Bench, ArrayRef<WrittenTest> Tests) {
  const Subject &S = Bench.S;
  TrialResult WithGcc;
  auto Without = [&](const Complaints &LeftOut) {
    std::vector<WrittenTest> Left = Tests.vec();
    std::erase_if(Left, [&](const WrittenTest &T) {
      return WithGcc.Rejected.contains(T.Name) || LeftOut.contains(T.Name);
    });
    return Left;
  };
  auto Start = [&](const std::string &Folder, ArrayRef<Words> Compilers,
                   TrialResult &Result) {
    TrialPlan Plan{Bench.Options, Bench.Pool, S.Compile.Directory,
                   buildFlags(S.Compile, S.Includes, S.Libraries)};
    for (const WrittenTest &T : Without({}))
      Plan.Tests.push_back(T.Name);
    Plan.Write = [&](const std::string &In, const Complaints &LeftOut) {
      return writeTests(TestFormat::Plain,
                        {S.Includes, S.Api, Without(LeftOut), In, "tests"});
    };
    if (!Plan.Tests.empty())
      startTrial(Plan, Folder, Compilers, Result);
  };

  // gcc evaluates arguments in another order than Clang does.
  if (auto Gcc = llvm::sys::findProgramByName(S.Includes.IsCXX ? "g++" : "gcc");
      Gcc && !S.OrderDependent.empty())
    Start(inFolder(Bench.Pool.scratchFolder(), "gcc"), Words{*Gcc}, WithGcc);
  if (Bench.Options.NumWorkers == 1)
    Bench.Pool.finishAll();

  // It seldom rejects a test, so the measured build does not wait for it.
  const std::string Folder = inFolder(Bench.Pool.scratchFolder(), "measured");
  Confirmation Result;
  size_t NumLeftOut = 0;
  do {
    NumLeftOut = WithGcc.Rejected.size();
    Result = {};
    Start(Folder, measuringCompilers(Bench.Options, S.Compile), Result);
    Bench.Pool.finishAll();
  } while (NumLeftOut < WithGcc.Rejected.size());

  // That gcc cannot build the file says nothing; that it was stopped does.
  if (Result.Failure.empty() && !WithGcc.IsBroken)
    Result.Failure = WithGcc.Failure;
  if (Result.Failure.empty() && !Without(Result.Rejected).empty())
    measureTrial(Folder, [&](const Results &Coverage) {
      Result.Measured = findMeasured(Coverage, S.Model, S.Paths);
    });
  Result.Rejected.merge(WithGcc.Rejected);
  return Result;
}

} // namespace gbt
