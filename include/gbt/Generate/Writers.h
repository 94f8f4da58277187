// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Prints tests as a person would write them, for a choice of frameworks.

#ifndef GBT_GENERATE_WRITERS_H
#define GBT_GENERATE_WRITERS_H

#include "gbt/Generate/Harness.h"
#include "gbt/Generate/Test.h"

namespace gbt {

enum class TestFormat : uint8_t {
  /// With a main of its own, in the language of the source. Given names, it
  /// runs
  /// only those tests. It prints `ok NAME` or `FAILED NAME` as each test ends,
  /// and exits with 1 if one has failed.
  Plain,
  GoogleTest,
  Unity,
  TestComp,
};

Expected<TestFormat> parseTestFormat(StringRef Name);

struct WrittenTest {
  /// Identifiers. The name starts with the group, and is unique in its file.
  std::string Group, Name;
  /// Lines of any text, for the comment above it.
  std::vector<std::string> Comment;
  Test Calls;
  Outcome Expected;
};

struct WrittenFamily;

struct WriteRequest {
  const Harness &Includes;
  const Interface &Api;
  ArrayRef<WrittenTest> Tests;
  /// The absolute folder of the files. They include sources by relative paths.
  std::string Folder;
  /// The main file's name without its extension, such as "a_test".
  std::string Stem;
  /// They are reproducers of faults, and are meant to fail.
  bool AreFindings = false;
  /// Null for the tests of one product.
  const WrittenFamily *Family = nullptr;
};

struct WrittenFile {
  /// Relative to the folder.
  std::string Path;
  std::string Text;
};

/// The first file is the main one. Tests run in the order given.
Expected<std::vector<WrittenFile>> writeTests(TestFormat Format,
                                              const WriteRequest &Request);

} // namespace gbt

#endif // GBT_GENERATE_WRITERS_H
