// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What is known of a test, apart from its counts.
//
// A program that runs as the test "unit" can begin tests of its own. They are
// *inner* tests, named as in "unit/Parser.Empty", and what runs between them
// stays with the *outer* test "unit". If the program has no name, the outer
// test is the one with the empty name, which holds all that ran in no test.
// The inner test "Parser.* (set-up)" is the *set-up* of those that it matches.

#ifndef GBT_COVERAGE_TESTS_H
#define GBT_COVERAGE_TESTS_H

#include "gbt/Support/LLVM.h"
#include <optional>
#include <vector>

namespace gbt {

/// Runs of one name add up, and then the greatest value holds. Stored formats
/// have these numbers.
enum class TestOutcome : uint8_t {
  Unknown,
  Skipped,
  Passed,
  /// It began and never ended: it crashed, or is still running.
  Unfinished,
  Failed,
};

StringRef name(TestOutcome O);

struct TestInfo {
  TestOutcome Ended = TestOutcome::Unknown;
  /// `gbt generate` wrote it.
  bool IsGenerated = false;
  /// For an inner test, the length of the outer test's name.
  std::optional<uint32_t> OuterLength;

  bool hasFailed() const { return Ended >= TestOutcome::Unfinished; }
  /// Adds what another run of the test says.
  void merge(const TestInfo &Other);
  bool operator==(const TestInfo &) const = default;

  /// As stored formats have it.
  uint64_t encode() const;
  /// Nothing if \p Number cannot describe a test named \p Name.
  static std::optional<TestInfo> decode(uint64_t Number, StringRef Name);
};

struct NamedTest {
  StringRef Name;
  TestInfo Info;

  std::optional<StringRef> outerName() const;
  /// The name that its framework knows: without that of an outer test.
  StringRef ownName() const;
};

/// An index into a list of tests that is ordered by name.
using TestIndex = uint32_t;
/// In order, and each test once.
using TestList = std::vector<TestIndex>;

TestList unite(ArrayRef<TestIndex> A, ArrayRef<TestIndex> B);

std::optional<TestIndex> findTest(ArrayRef<NamedTest> Tests, StringRef Name);

/// For each of \p Tests, those that a user can run by name to have its code
/// run: itself, or else its innermost tests, or for a set-up those that it
/// serves.
std::vector<TestList> runnableTests(ArrayRef<NamedTest> Tests);

/// What an inner test is called, as <gbt/runtime.h> has it. One with the name
/// of the outer test is that test, as when CTest starts a program for each.
std::pair<std::string, TestInfo> innerTest(StringRef Outer, StringRef OwnName);

} // namespace gbt

#endif // GBT_COVERAGE_TESTS_H
