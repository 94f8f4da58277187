// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The tests of one process can depend on code that they never run:
//
//   const Table &table() { static const Table T = load(); return T; }
//
// Only the first test to call `table` covers `load`. So tests are linked if
// they ran functions that name the same variable with static storage. A server
// keeps its state anywhere, so all its tests are linked. State that a runner
// hands to its tests, such as a local of `main`, is not seen.

#ifndef GBT_LIB_COVERAGE_TESTS_SHAREDSTATE_H
#define GBT_LIB_COVERAGE_TESTS_SHAREDSTATE_H

#include "ProjectNames.h"
#include "gbt/Coverage/Session.h"

namespace gbt {

/// A source in the text that it was compiled from. Null if that is not at hand.
struct CompiledText {
  const LexedFile *File = nullptr;
  const std::vector<uint32_t> *Live = nullptr;
};

struct CompiledUnit {
  const RecordedUnit *Recorded;
  /// Parallel to its sources.
  std::vector<CompiledText> Texts;
};

class SharedState {
public:
  SharedState(const Session &S, ArrayRef<NamedTest> Tests,
              ArrayRef<CompiledUnit> Units);

  /// The other inner tests that \p Affected are linked to, however indirectly,
  /// by the state that links them, as in "'count'".
  std::map<std::string, TestList> spread(ArrayRef<TestIndex> Affected) const;

private:
  uint32_t numberOf(const Twine &Name);
  void add(const RecordedUnit &U, ArrayRef<CompiledText> Texts);
  std::vector<uint32_t> stateOf(const Function &F, const CompiledText &Text);

  ArrayRef<NamedTest> Tests;
  ProjectNames Project;
  std::map<std::string, uint32_t> Numbers;
  std::vector<std::string> Names;
  std::vector<llvm::DenseSet<uint32_t>> StateOf;
};

} // namespace gbt

#endif // GBT_LIB_COVERAGE_TESTS_SHAREDSTATE_H
