// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Makes one suite for all the products of a family, after Bürdek's dissertation
// (2018). Each test has a presence condition, and each goal is covered on every
// product that can reach it. See docs/families.md.
//
// Where features choose among statements, they are *lifted*: the code asks for
// them as it runs, so that one subject stands for many products. All else is
// *enumerated* as variants, and only for the functions that it concerns.
//
//   Outline -> Variants -> Visit -> Ledger -> SourceTests -> Products
//
// A visit runs ordinary campaigns on a few products, and generalises each
// test and each proof to all the products for which it holds.

#ifndef GBT_GENERATE_FAMILY_H
#define GBT_GENERATE_FAMILY_H

#include "gbt/Features/CodeBase.h"
#include "gbt/Features/FeatureModel.h"
#include "gbt/Features/Options.h"
#include "gbt/Generate/Generate.h"
#include "gbt/Generate/SuiteFamily.h"

namespace gbt {

enum class FamilyMode : uint8_t {
  /// Each goal on each product that can reach it.
  Complete,
  /// Each goal on some one product.
  Once,
  /// Product by product, as a baseline; with or without reuse of tests.
  Products,
  ProductsWithoutReuse,
};

StringRef name(FamilyMode Mode);
Expected<FamilyMode> parseFamilyMode(StringRef Name);

struct FamilyOptions {
  FeatureModel Model;
  /// One of its Macros may be `NAME=VALUES`, with numbers and ranges such as
  /// `1..4` between colons.
  FeatureOptions Features;
  /// What `gbt features` knows of the files.
  CodeBase Base;
  FamilyMode Mode = FamilyMode::Complete;
};

Expected<Suite> generateFamily(const GenerateOptions &Options,
                               const FamilyOptions &Products);

struct ReplayOptions {
  /// That of the suite; absolute.
  std::string Folder;
  /// Instead of the suite's own products: all that are valid, or so many.
  bool TakesAll = false;
  unsigned NumRandom = 0;
  uint64_t Seed = 0;
  /// Instead of the one that the suite was made for.
  std::string Compiler;
  std::vector<std::string> Flags;
  /// As in GenerateOptions.
  std::string Plugin, Launcher;
  unsigned NumWorkers = 1;
};

struct Replayed {
  bool IsBuilt = false, HasPassed = false;
  /// What the compiler or the tests have printed, if they have failed.
  std::string Output;
};

/// Where a replay leaves its coverage, within the suite's folder.
inline constexpr llvm::StringLiteral ReplayFolder = "replay";

/// Builds a family's tests for some products, with probes, and runs them.
Error replayFamily(
    const ReplayOptions &Options,
    llvm::function_ref<void(const SuiteProduct &, const Replayed &)> Tell);

} // namespace gbt

#endif // GBT_GENERATE_FAMILY_H
