// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the tests that a change can affect. A test that ran none of the changed
// code does what it did before (Rothermel and Harrold, 1997). Where coverage
// cannot show that, because the change is to a type, a macro or a build file,
// or because data is missing, the test is selected.
//
// It compares the text that each unit was recorded from with the revision and
// with the working tree. So the data may be of either, or of a session file.

#ifndef GBT_COVERAGE_IMPACT_H
#define GBT_COVERAGE_IMPACT_H

#include "gbt/Coverage/Sources.h"
#include "gbt/Coverage/TestOptions.h"

namespace gbt {

struct ImpactReason {
  /// Empty if it is about no file. The line is that of the working tree, or 0.
  std::string Path;
  uint32_t Line = 0;
  std::string Why;
  /// It is no change to code that these tests ran, so the user will wonder.
  bool IsWide = false;
  TestList Tests;
};

/// Refers to the session that it was made from.
struct Impact {
  std::vector<NamedTest> Tests;
  /// Those that can be run by name, and those of them that are affected.
  TestList Runnable, Selected;
  std::vector<ImpactReason> Reasons;
  /// What leaving the others out rests on, and the data cannot show.
  std::vector<std::string> Assumptions;
  /// There may now be tests that no data names: any, or only inner ones.
  bool MayAddTests = false, MayAddInnerTests = false;
};

/// The change is that since the merge base of HEAD and the revision \p Since.
Expected<Impact> findImpact(const Session &S, StringRef Since,
                            const SourceOptions &Sources,
                            const ImpactOptions &Options, const Lexer &Lex);

} // namespace gbt

#endif // GBT_COVERAGE_IMPACT_H
