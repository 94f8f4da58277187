// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Command.h"
#include "FamilyFlags.h"
#include "gbt/Report/Wording.h"
#include "gbt/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"

namespace gbt {

static Expected<ExitStatus> run(CommandLine &Line) {
  cl::opt<std::string> Folder{cl::Positional, cl::desc("DIR")};
  cl::opt<bool> TakesAll{"all", cl::desc("Take all valid products")};
  cl::opt<unsigned> NumRandom{"random", cl::value_desc("N"),
                              cl::desc("Take N valid products at random")};
  cl::opt<uint64_t> Seed{"seed", cl::value_desc("N"),
                         cl::desc("Make other random choices (default: 0)")};
  cl::opt<std::string> Compiler{
      "compiler", cl::value_desc("CC"),
      cl::desc("Build with this, and not as the suite was made")};
  cl::opt<unsigned> Jobs{
      "j", cl::value_desc("N"), cl::Prefix,
      cl::desc("Build N products at a time (default: one for each core)")};
  const std::optional<std::vector<std::string>> Flags = Line.takeTrailing();
  if (std::optional<ExitStatus> Done = Line.parse())
    return *Done;
  if (Folder.empty())
    return llvm::createStringError(
        "name the folder of a family's suite: gbt replay DIR");
  if (TakesAll && NumRandom)
    return llvm::createStringError(
        "give either --all or --random, and not both");

  const Installation Tools = findInstallation();
  const ReplayOptions Options{
      realPathOf(Folder),
      TakesAll,
      NumRandom,
      Seed,
      Compiler,
      Flags.value_or(std::vector<std::string>()),
      Tools.Plugin,
      Tools.Launcher,
      llvm::hardware_concurrency(Jobs).compute_thread_count()};
  size_t NumProducts = 0, NumFailed = 0;
  if (Error E = replayFamily(
          Options, [&](const SuiteProduct &Product, const Replayed &Result) {
            ++NumProducts;
            NumFailed += !Result.HasPassed;
            llvm::outs() << (Result.HasPassed ? "ok "
                             : Result.IsBuilt ? "FAILED "
                                              : "NOT BUILT ")
                         << Product.Name << ": "
                         << llvm::join(Product.Flags, " ") << '\n';
            for (StringRef Said : llvm::split(Result.Output, '\n'))
              if (!Said.empty() && !Said.starts_with("ok "))
                llvm::outs() << "  " << Said << '\n';
            llvm::outs().flush();
          }))
    return E;
  llvm::outs() << counted(NumProducts, "product") << ": "
               << NumProducts - NumFailed << " passed, " << NumFailed
               << " failed; the coverage is in "
               << inFolder(Folder, ReplayFolder) << '\n';
  return NumFailed ? CheckFailed : Success;
}

const Command ReplayCommand = {
    "replay", "Build and run a family's generated tests on some products",
    "DIR [--all | --random N] [OPTION...] [-- FLAG...]",
    "Builds the tests in DIR with probes for each of the products that its "
    "suite lists, on which every test runs at least once, and runs them. "
    "'gbt report DIR/replay' then shows what they cover.",
    run};

} // namespace gbt
