// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What stands around the tests of a file, whatever their framework: the code
// under test, the macros and stubs that cut it off from the world, and what
// keeps one test from disturbing the next.

#ifndef GBT_LIB_GENERATE_WRITERS_SURROUNDINGS_H
#define GBT_LIB_GENERATE_WRITERS_SURROUNDINGS_H

#include "Script.h"
#include "gbt/Generate/Writers.h"

namespace gbt::writers {

class Surroundings {
public:
  Surroundings(Toolbox &Tools, const WriteRequest &Request);

  /// The request's, with the names that our macros have made of them.
  const Interface &api() const { return Api; }

  /// The directives that take in the code under test. \p Framework, if any,
  /// comes before it, and keeps the meaning of its \p Macros.
  std::string subject(StringRef Framework, ArrayRef<std::string> Macros);
  /// The queues, variables and stubs that tests may name, and the other stubs.
  std::string Ahead, Behind;
  /// What is to be done before and after each test.
  std::vector<Line> SetUp, TearDown;
  /// What the test file's own main is declared as, if it is not `main`.
  std::string OwnMain;

private:
  void chooseInterceptions();
  void renameMain();
  void rename();
  void defineStubs();
  void keepGlobals();
  void mapRegisters();
  std::string sources() const;
  std::string declareMain() const;

  Toolbox &Tools;
  const WriteRequest &Request;
  const Harness &Includes;
  Interface Api;
  /// By the name in the source, the helper that takes its place.
  std::map<std::string, std::string> Intercepted;
  std::string MainName, MainDeclarations;
};

/// \p Path as a file in \p Folder would name it.
std::string pathFrom(StringRef Folder, StringRef Path);

} // namespace gbt::writers

#endif // GBT_LIB_GENERATE_WRITERS_SURROUNDINGS_H
