// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How a test file takes in the code under test. gbt analyses the very unit that
// the file will be, with thunks in the place of tests:
//
//   #include <stdio.h>                SystemHeaders
//   #define fopen stub_fopen          a System stub
//   #include "a.c"                    Sources
//   int read_sensor(void) { ... }     an Undefined stub
//
// The definitions of stubs build on these, which both kinds of unit define
// ahead of them, as they do each queue and each undefined variable:
//
//   struct stub_queue { const void *values; size_t count, next; };
//   const void *stub_next(struct stub_queue *, size_t size)   null if empty
//   void stub_ran_out(void)                                   ends the test

#ifndef GBT_GENERATE_HARNESS_H
#define GBT_GENERATE_HARNESS_H

#include "gbt/Generate/Interface.h"

namespace gbt {

struct IncludedSource {
  /// Absolute.
  std::string Path;
  /// Names that an earlier source uses too, and what macros make of them here.
  std::vector<std::pair<std::string, std::string>> Renames;
  /// Macros of earlier sources that it must not see.
  std::vector<std::string> Undefines;
};

struct Harness {
  /// The file under test, and then those of the other given files that it
  /// needs.
  std::vector<IncludedSource> Sources;
  /// The lines by which the sources choose features of system headers, such as
  /// `#define _GNU_SOURCE`.
  std::vector<std::string> FeatureMacros;
  /// Those that the user's files include, in order, as in `<stdio.h>`.
  std::vector<std::string> SystemHeaders;
  /// The absolute paths of the user's headers that the first source includes.
  std::vector<std::string> Headers;
  /// Lines that follow the sources. They define undefined variables that are no
  /// Globals and C's `inline` functions, and turn off warnings of mere use.
  std::vector<std::string> Definitions;
  /// Statements that set the variables which are features, before each test.
  std::vector<std::string> Settings;
  /// The text of <gbt/harness.h>, if the sources include it and their flags do
  /// not find it. It then belongs beside the test file, which needs an -I.
  std::string HarnessHeader;
  /// Tests include Headers and link with the user's objects, and not Sources.
  bool IsLinked = false;

  bool IsCXX = false;
  /// The year of the language standard: 1989, 1999, 1998, 2017 and so on.
  unsigned Standard = 0;
  bool HasExceptions = false;
  /// Some source defines `main`.
  bool HasMain = false;
  /// It calls a __VERIFIER_nondet function.
  bool IsVerifierTask = false;
  /// Those of the allocation functions, free, exit, _exit, _Exit, quick_exit,
  /// abort, fopen and fclose that the user's files name. gbt supplies these
  /// itself: fopen gives the next stream of the queue OpenedFiles, or null.
  std::vector<std::string> Intercepted;
  GlobalIndex OpenedFiles = NoIndex;
  /// Every macro, and every name at file scope, which a test must not declare.
  std::vector<std::string> TakenNames;
};

} // namespace gbt

#endif // GBT_GENERATE_HARNESS_H
