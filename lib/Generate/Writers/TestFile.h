// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A file of tests in the making. It does all that frameworks have in common; a
// format brings its spelling of checks, the heads of its tests, and its runner.

#ifndef GBT_LIB_GENERATE_WRITERS_TESTFILE_H
#define GBT_LIB_GENERATE_WRITERS_TESTFILE_H

#include "Surroundings.h"

namespace gbt::writers {

/// In a pattern, $a is the actual value, $e the expected one, and $n the size.
/// $A and $E are fit to be operands, and $u is $e as an unsigned number.
struct CheckSpelling {
  Line::Kind Is;
  StringRef Pattern;
};

class TestFile {
public:
  /// \p HasFailed is the expression that tells whether the current test has.
  TestFile(const WriteRequest &Request, ArrayRef<CheckSpelling> Spellings,
           StringRef HasFailed, std::vector<StringRef> Traits = {});

  Toolbox Tools;
  Surroundings Around;

  /// `static void NAME(void)`
  std::string head(StringRef Name) const;
  /// The statements that run the test \p Function apart from the others, and
  /// fail it if it throws.
  std::vector<Line> isolatedCall(StringRef Function);
  std::string function(StringRef Head, ArrayRef<Line> Statements,
                       ArrayRef<Line> Declarations = {}, unsigned Margin = 0);
  /// Each test of the request, as its cases. Outside a family it has one.
  std::vector<ArrayRef<WrittenTest>> tests() const;
  /// \p Text, for just the products that have the test.
  std::string where(ArrayRef<WrittenTest> Cases, StringRef Text) const;
  /// The test with its comment.
  std::string test(ArrayRef<WrittenTest> Cases, StringRef Head);
  /// What a file needs at its top before it can use where().
  std::string prologue() const;

  /// The whole file, with as little as possible ahead of \p Tests, and with
  /// \p Runner last. \p Command builds it. \p Framework is the directive that
  /// includes the framework, whose \p Macros the tests use.
  std::string finish(StringRef Command, StringRef Tests, StringRef Runner,
                     StringRef Framework = "", ArrayRef<StringRef> Macros = {});

private:
  std::string spell(const Line &Check);
  std::vector<std::string> body(ArrayRef<Line> Statements,
                                ArrayRef<Line> Declarations, unsigned Margin);
  std::string recipesOf(size_t Case) const;

  const WriteRequest &Request;
  ArrayRef<CheckSpelling> Spellings;
};

} // namespace gbt::writers

#endif // GBT_LIB_GENERATE_WRITERS_TESTFILE_H
