// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Confirm.h"
#include "gbt/Support/Paths.h"
#include "llvm/Support/Program.h"

namespace gbt {

Confirmation confirm(const Workbench &Bench, ArrayRef<WrittenTest> Tests) {
  const Subject &S = Bench.S;
  Confirmation Result;
  auto Without = [&](const Complaints &LeftOut) {
    std::vector<WrittenTest> Left = Tests.vec();
    std::erase_if(Left, [&](const WrittenTest &T) {
      return Result.Rejected.contains(T.Name) || LeftOut.contains(T.Name);
    });
    return Left;
  };
  auto Try = [&](const std::string &Folder, ArrayRef<Words> Compilers) {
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
    Bench.Pool.finishAll();
  };

  // gcc evaluates arguments in another order than Clang does.
  if (auto Gcc = llvm::sys::findProgramByName(S.Includes.IsCXX ? "g++" : "gcc");
      Gcc && !S.OrderDependent.empty())
    Try(inFolder(Bench.Pool.scratchFolder(), "gcc"), Words{*Gcc});
  Result.Failure.clear();
  Result.IsBroken = false;
  const std::string Folder = inFolder(Bench.Pool.scratchFolder(), "measured");
  Try(Folder, measuringCompilers(Bench.Options, S.Compile));
  if (Result.Failure.empty() && !Without({}).empty())
    measureTrial(Folder, [&](const Results &Coverage) {
      Result.Measured = findMeasured(Coverage, S.Model, S.Paths);
    });
  return Result;
}

} // namespace gbt
