// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A *move* is one step that can be taken from any state: a test of a single
// call, with earlierState() for its state and with its own results of stubs.

#ifndef GBT_LIB_GENERATE_SEQUENCE_MOVES_H
#define GBT_LIB_GENERATE_SEQUENCE_MOVES_H

#include "../Native/Machine.h"
#include "../Search/Mutator.h"

namespace gbt {

class Moves {
public:
  Moves(Machine &Native, const Catalog &Menu, const Reactor &Of, Random &Dice);

  /// A test that only starts the system. It has no step if there is no start.
  std::optional<Test> inventStart();
  /// Has moves be made up as steps that follow \p Start.
  void follow(const Test &Start);
  std::optional<Test> invent();
  std::optional<Test> vary(const Test &Move, const Operands &Seen);
  /// The step \p Index of \p T, unless it needs more of that than the state.
  std::optional<Test> extract(const Test &T, size_t Index) const;

  /// Runs \p T from the program's start, or \p Move from the state \p From.
  /// Afterwards its queues have just the values that were taken.
  /// \p WithModel has a start also start the reference model.
  const Run &begin(Test &T, bool WithModel = false);
  const Run &take(Test &Move, StringRef From, const RunOptions &Options = {});
  /// What that has left; empty if no step can follow.
  const std::string &state() const { return Way.To; }

  /// Adds \p Move to \p T, which then has to conform.
  void append(Test &T, const Test &Move) const;

  /// As in Run.
  uint64_t Work = 0;

private:
  const Run &advance(Test &T, const RunOptions &Options);
  std::optional<Test> lastOf(Test T) const;

  Machine &Native;
  const Catalog &Menu;
  const Interface &Api;
  const Reactor &Of;
  Random &Dice;
  Mutator Change;
  Test Carrier;
  Passage Way;
  /// Those that the steps may take from.
  std::vector<GlobalIndex> Queues;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_SEQUENCE_MOVES_H
