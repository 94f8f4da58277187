// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Messages.h"
#include "../Trial.h"
#include "ConfigHeaders.h"
#include "Products.h"
#include "gbt/Generate/Family.h"
#include "gbt/Support/Paths.h"
#include "gbt/Support/Process.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <cstring>

namespace gbt {

namespace fs = llvm::sys::fs;

constexpr double MostProducts = 10'000;

static auto fieldsOf(Replayed &R) {
  return std::tie(R.IsBuilt, R.HasPassed, R.Output);
}

static Expected<std::vector<SuiteProduct>>
productsFor(const ReplayOptions &Options, const SuiteFamily &Family) {
  if (!Options.TakesAll && !Options.NumRandom)
    return Family.Products;
  const ProductSpace &Space = Family.Space;
  ProductSet Left = Space.valid();
  const double Count = std::min<double>(
      Space.count(Left), Options.TakesAll ? INFINITY : Options.NumRandom);
  if (Count > MostProducts)
    return llvm::createStringError(llvm::formatv(
        "that is {0:f0} products, and a replay takes {1:f0} at most; use "
        "--random with fewer",
        Count, MostProducts));
  std::mt19937_64 Dice(Options.Seed);
  std::vector<SuiteProduct> Products;
  while (Products.size() < Count) {
    const Point P =
        Options.TakesAll ? Space.pick(Left) : Space.pickAtRandom(Left, Dice);
    Left -= Space.only(P);
    Products.push_back(
        {family::nameOfProduct(Products.size()), Space.flagsOf(P)});
  }
  return Products;
}

static Words compilerFor(const ReplayOptions &Options, const SuiteBuild &Build,
                         StringRef Config, bool IsCXX, bool HasOverlay) {
  const std::string &Compiler = Options.Compiler.empty() && !HasOverlay
                                    ? Build.Compiler
                                    : Options.Compiler;
  if (!Compiler.empty())
    return {Options.Launcher, "--config=" + Config.str(), Compiler};
  Words Clang = measuringClang(Options.Plugin, IsCXX);
  Clang.push_back("-fplugin-arg-gbt-config=" + Config.str());
  return Clang;
}

/// The commands that build \p Program.
static std::vector<Words> commandsFor(const ReplayOptions &Options,
                                      const SuiteBuild &Build,
                                      const SuiteProduct &Product,
                                      const Words &OverlayFlags,
                                      const std::string &Program) {
  std::vector<Words> Commands;
  Words Objects;
  // GoogleTest for C has its cases in a second file, which has the flags.
  for (const std::string &File : llvm::reverse(Build.Files)) {
    const bool IsMain = &File == &Build.Files.front(),
               IsCXX = File.ends_with(".cpp");
    Words &Command = Commands.emplace_back(compilerFor(
        Options, Build, Product.Name, IsCXX, !OverlayFlags.empty()));
    Command.insert(Command.end(),
                   {inFolder(Options.Folder, File), "-I" + Options.Folder, "-o",
                    IsMain ? Program : Program + ".o"});
    llvm::append_range(Command, IsMain ? Objects : Words{"-c"});
    llvm::copy_if(Build.Flags, std::back_inserter(Command),
                  [&](StringRef Flag) {
                    return Objects.empty() || !Flag.starts_with("-std=");
                  });
    for (const Words *More : {&Product.Flags, &OverlayFlags, &Options.Flags})
      llvm::append_range(Command, *More);
    if (IsCXX)
      Command.emplace_back("-lstdc++");
    Objects.push_back(Program + ".o");
  }
  return Commands;
}

static Replayed replay(const ReplayOptions &Options, const SuiteFamily &Family,
                       const SuiteProduct &Product, const Words &OverlayFlags,
                       StringRef Scratch) {
  Replayed Result;
  auto Succeeds = [&](Words Command, StringRef Directory) {
    Expected<ProcessResult> Ran =
        runProcess({std::move(Command), Directory.str(),
                    /*Input=*/"", true, true});
    const bool HasSucceeded = Ran && Ran->Status == 0;
    if (!HasSucceeded)
      Result.Output =
          Ran ? Ran->Output + Ran->Errors : toString(Ran.takeError());
    if (Ran && Ran->Status > 128)
      Result.Output +=
          llvm::formatv("\nit was ended by signal {0}: {1}", Ran->Status - 128,
                        strsignal(Ran->Status - 128));
    return HasSucceeded;
  };
  const std::string Program = inFolder(Scratch, Product.Name);
  for (const SuiteBuild &Build : Family.Builds) {
    Result.IsBuilt = llvm::all_of(
        commandsFor(Options, Build, Product, OverlayFlags, Program),
        [&](const Words &Command) {
          return Succeeds(Command, Build.Directory);
        });
    if (!Result.IsBuilt || !Succeeds({Program}, Scratch))
      return Result;
  }
  fs::remove(Program);
  Result.HasPassed = true;
  return Result;
}

Error replayFamily(
    const ReplayOptions &Options,
    llvm::function_ref<void(const SuiteProduct &, const Replayed &)> Tell) {
  Expected<Suite> Stored = readSuite(Options.Folder);
  if (!Stored)
    return Stored.takeError();
  if (!Stored->Family)
    return llvm::createStringError(
        "the suite in '" + Options.Folder +
        "' is for one product; build it as the top of its test file says");
  const SuiteFamily &Family = *Stored->Family;
  if (!Family.ConfigHeaders.empty() && !Options.Compiler.empty() &&
      !llvm::sys::path::filename(Options.Compiler).contains("clang"))
    return llvm::createStringError(
        "only Clang can set aside a configuration header; leave out "
        "--compiler, "
        "or build the tests with each product's own header");
  Expected<std::vector<SuiteProduct>> Products = productsFor(Options, Family);
  if (!Products)
    return Products.takeError();
  std::unique_ptr<Workers> Pool;
  if (Error E = Workers::create(Options.NumWorkers).moveInto(Pool))
    return E;
  Expected<Words> OverlayFlags = family::overlayHeaders(
      Family.ConfigHeaders, Family.Space, Pool->scratchFolder());
  if (!OverlayFlags)
    return OverlayFlags.takeError();

  const std::string Data = inFolder(Options.Folder, ReplayFolder);
  fs::remove_directories(Data);
  setenv("GBT_DIR", Data.c_str(), /*overwrite=*/1);
  Pool->setAlarm([] { return false; }, {});
  for (const SuiteProduct &Product : *Products)
    Pool->start(
        [&](const Worker &Self) {
          Self.send(pack(replay(Options, Family, Product, *OverlayFlags,
                                Pool->scratchFolder())));
        },
        [&](ArrayRef<StringRef> Messages, bool) {
          Tell(Product,
               Messages.empty() ? Replayed() : unpack<Replayed>(Messages[0]));
        });
  Pool->finishAll();
  return Error::success();
}

} // namespace gbt
