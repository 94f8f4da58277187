// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the suite of a family has beyond that of one product. Its conditions are
// expressions for #if, which mean something for valid products alone.

#ifndef GBT_GENERATE_SUITEFAMILY_H
#define GBT_GENERATE_SUITEFAMILY_H

#include "gbt/Features/ProductSpace.h"
#include "llvm/Support/JSON.h"

namespace gbt {

struct SuiteProduct {
  std::string Name;
  std::vector<std::string> Flags, Tests;
};

/// How to build the tests of one source, but for the flags of a product.
struct SuiteBuild {
  /// Relative to the suite's folder. The first is the main one.
  std::vector<std::string> Files;
  /// Absolute.
  std::string Directory;
  /// Empty for the Clang that gbt is built on.
  std::string Compiler;
  std::vector<std::string> Flags;
};

struct BuildError {
  std::string File;
  uint32_t Line = 0;
  std::string Message, Condition;
  /// Those of one product that has it.
  std::vector<std::string> Flags;
};

/// The reason of a goal that is unknown for no other than a BuildError.
inline constexpr StringRef NotCompiled = "these products do not compile";

struct SuiteFamily {
  ProductSpace Space{{}};
  std::string Mode;
  /// Each test runs on at least one of them.
  std::vector<SuiteProduct> Products;
  /// By absolute path, the hash of each file that has goals.
  std::map<std::string, uint64_t> Sources;
  std::vector<SuiteBuild> Builds;
  std::vector<std::string> ConfigHeaders;
  /// In suite.json, they are among the findings.
  std::vector<BuildError> Errors;
};

void writeFamily(llvm::json::OStream &J, const SuiteFamily &F);
/// Reads what a replay needs.
bool fromJSON(const llvm::json::Value &Stored, SuiteFamily &F,
              llvm::json::Path At);

} // namespace gbt

#endif // GBT_GENERATE_SUITEFAMILY_H
