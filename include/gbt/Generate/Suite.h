// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What generation yields: a verdict for each goal, the tests, and the faults
// that it met. suite.json holds the same; see docs/generating.md.

#ifndef GBT_GENERATE_SUITE_H
#define GBT_GENERATE_SUITE_H

#include "gbt/Coverage/SourceFile.h"
#include "gbt/Generate/Writers.h"
#include "gbt/Symbolic/Prepare.h"
#include "llvm/Support/JSON.h"

namespace gbt {

/// From the weakest to the strongest.
enum class Verdict : uint8_t { Infeasible, Unknown, Covered };

StringRef name(Verdict V);

struct SuiteFamily;

/// What becomes of a goal in the products of a family.
struct GoalProducts {
  /// Conditions that share out the valid products.
  std::string Covered, Infeasible, Unknown;
  /// Tests, each with the condition on which it helps to cover the goal.
  std::vector<std::pair<std::string, std::string>> By;
  /// The products in whose real build it was seen to be met. The rest of
  /// Covered is derived.
  std::vector<std::string> Confirmed;
};

struct GoalVerdict {
  /// Absolute.
  std::string File;
  Position At;
  std::string Function;
  /// The names of a Metric and an Event, or "goal" and "reached" for a Route.
  std::string MetricName, EventName;
  /// The code, and a sentence on what has to happen to it.
  std::string Text, Description;
  /// Tells apart the goals that macros put in one place.
  uint64_t Path = 0;

  /// It is left to another shard.
  bool IsElsewhere = false;

  Verdict Is = Verdict::Unknown;
  /// If covered, the one test that shows it, or the two.
  std::vector<std::string> Tests;
  /// If not covered: why it is unknown, or what its proof assumes.
  std::string Reason;
  std::optional<GoalProducts> Products;
};

struct SuiteTest {
  std::string Name;
  /// Relative to the suite's folder.
  std::string File;
  /// Its entry point, and the absolute path of that function's file.
  std::string Function, Source;
  /// Its calls and their arguments, from which a later run can start.
  llvm::json::Value Calls = nullptr;
  /// In a family, the products that it is for.
  std::string Condition;
};

struct FoundFault {
  FaultKind Kind = FaultKind::Undefined;
  CodePlace At;
  std::string Function;
  SuiteTest Reproducer;
};

struct Suite {
  /// In the order of the sources.
  std::vector<GoalVerdict> Goals;
  std::vector<SuiteTest> Tests;
  std::vector<FoundFault> Findings;
  /// As describeProofs gives them.
  llvm::json::Array Proofs;
  /// The tests and the reproducers.
  std::vector<WrittenFile> Files;
  /// Time or the user ended the search, so another run may give another suite.
  bool WasCutShort = false;
  /// Null for the suite of one product.
  std::shared_ptr<SuiteFamily> Family;

  size_t count(Verdict V) const {
    return llvm::count_if(Goals, [&](auto &G) { return G.Is == V; });
  }
};

/// Where the reproducers are, within a suite's folder.
inline constexpr llvm::StringLiteral FindingsFolder = "findings";

/// Adds those of the \p Files that \p S lacks, within \p Subfolder. Returns the
/// paths of all.
std::vector<std::string> addFiles(Suite &S, std::vector<WrittenFile> Files,
                                  StringRef Subfolder);

/// The names of the test files for these sources, without their extensions.
std::vector<std::string> stemsOf(ArrayRef<std::string> Sources);

/// Makes \p Folder, and makes sure that test files with these \p Stems would
/// replace none of the user's own.
Error checkFolder(StringRef Folder, ArrayRef<std::string> Stems);

/// Writes the files of \p S and suite.json into \p Folder, all or nothing.
Error writeSuite(const Suite &S, StringRef Folder);

/// Reads suite.json, given its path or its folder. There are no Files or
/// Proofs.
Expected<Suite> readSuite(StringRef Path);

} // namespace gbt

#endif // GBT_GENERATE_SUITE_H
