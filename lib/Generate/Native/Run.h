// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What one native run of a test shows.

#ifndef GBT_LIB_GENERATE_NATIVE_RUN_H
#define GBT_LIB_GENERATE_NATIVE_RUN_H

#include "gbt/Generate/Test.h"
#include "gbt/Symbolic/Prepare.h"

namespace gbt {

/// A place in the user's code where a run can fail; 0 is none.
using SiteIndex = uint32_t;

struct Fault {
  FaultKind Kind = FaultKind::Undefined;
  SiteIndex Site = 0;

  auto operator<=>(const Fault &) const = default;
};

/// Each but the first is a reason why a run cannot be a passing test.
enum class RunStatus : uint8_t {
  Passed,
  Faulted,
  /// It broke an assumption, or its arguments make no sense.
  Rejected,
  /// It took too many steps, or too much stack or heap.
  OverLimit,
  /// It would have touched the system, or called what is defined nowhere.
  Blocked,
  /// It loses memory from `new`.
  Leaks,
  /// It goes another way if its memory lies elsewhere or starts out otherwise.
  Unsteady,
  /// It needs calls intercepted, which a linked test cannot have.
  Intercepts,
};

/// Two values that the code compared.
struct ComparedPair {
  uint32_t Index = 0;
  /// In bytes.
  uint8_t Width = 0;
  bool IsFloat = false;
  /// A float is given as the bits of a double.
  uint64_t Left = 0, Right = 0;
};

/// A read of bytes that have the value of fresh memory.
struct SuspectRead {
  /// How many reads came before it.
  uint64_t Ordinal = 0;
  SiteIndex Site = 0;
};

struct Run {
  RunStatus Status = RunStatus::Passed;
  Outcome::Ending Ended = Outcome::Ending::Returned;
  /// Unless it has passed, where it stopped; and if it has faulted, why.
  Fault Stop;
  /// If the fault lies outside a block of the test's, that block, and how many
  /// bytes it would have needed.
  BlockId Overrun = 0;
  uint64_t Needed = 0;
  int ExitStatus = 0;
  std::string Exception;
  /// How many steps began.
  uint32_t NumSteps = 0;
  /// A step that has returned released an object that it was given.
  bool HasGivenUp = false;
  /// The queue that was empty, if it ended so.
  GlobalIndex EmptyQueue = NoIndex;
  uint32_t NumAllocations = 0;
  /// In about nanoseconds, but the same on every machine.
  uint64_t Work = 0;

  /// The markers that it passed, and by marker how often.
  std::vector<uint32_t> Markers, Counts;

  /// The switches of a family that it read, or that the program's start did.
  std::vector<uint32_t> Switches;

  struct Nearness {
    /// The least difference between the operands, and those operands.
    uint64_t Distance = 0, Left = 0, Right = 0;
    /// Bit 0 if it was false at some time, and bit 1 if it was true.
    uint8_t Outcomes = 0;
  };
  /// The comparisons that it made, and by comparison how near they came.
  std::vector<uint32_t> Compared;
  std::vector<Nearness> Comparisons;
  /// Hashes of a constant string and of how much of it was matched.
  std::vector<uint16_t> Matches;
  std::vector<SuspectRead> Suspects;

  /// Only if asked for: a sample of the operands.
  std::vector<ComparedPair> Numbers;
  std::vector<std::pair<std::string, std::string>> Strings;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_NATIVE_RUN_H
