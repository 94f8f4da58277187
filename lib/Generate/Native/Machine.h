// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs tests on the processor, a few microseconds each. The subject's code is
// compiled once, with checks, and then shared by the workers that are forked.

#ifndef GBT_LIB_GENERATE_NATIVE_MACHINE_H
#define GBT_LIB_GENERATE_NATIVE_MACHINE_H

#include "Checks.h"
#include "Snapshots.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace gbt {

struct RunOptions {
  /// As in Run, the most that any run may spend.
  static constexpr uint64_t MostWork = 20'000'000;
  /// What a variation may spend of a test that has spent \p Work. Most of those
  /// that take much more would never end.
  static uint64_t limitAfter(uint64_t Work) {
    return std::min(MostWork, 100'000 + 8 * Work);
  }

  /// Fresh memory holds other bytes than usual, and lies elsewhere.
  bool Varies = false;
  /// It holds zeros, which go another way than any other bytes in a bit-field.
  bool Zeroes = false;
  /// State that a test file cannot restore stays as the last run left it.
  bool Continues = false;
  bool KeepsOperands = false;
  uint32_t Salt = 0;
  uint64_t WorkLimit = MostWork;
  /// If not null, it receives what the test did.
  Outcome *Observed = nullptr;
};

/// A run that goes on from a stored state, and leaves one.
struct Passage {
  /// Of the object that holds the state, or NoIndex.
  TypeIndex State = NoIndex;
  /// As Snapshots has them. From is empty at the program's start, and To unless
  /// the last step has returned.
  StringRef From;
  std::string To;
  /// What points to that object afterwards; Zero if there is none.
  Value Holder;
  /// For each queue that the test sets, how many of its values were taken.
  SmallVector<std::pair<GlobalIndex, size_t>> Taken;
};

class Machine {
public:
  /// Runs none of the user's code. The arguments must outlive the machine. With
  /// \p OnlyEntries, markers count only within calls of entry points.
  static Expected<std::unique_ptr<Machine>>
  create(const Subject &S, const CodeMap &Map, bool OnlyEntries);
  ~Machine();

  const Subject &subject() const { return S; }
  const FaultSite &site(SiteIndex Index) const { return Code.Sites[Index]; }
  ArrayRef<FaultSite> sites() const { return Code.Sites; }
  /// Where the user's function \p Symbol starts.
  SiteIndex siteOf(StringRef Symbol) const {
    return Code.Starts.lookup(Symbol);
  }
  /// As CheckedCode::Comparisons.
  ArrayRef<uint32_t> comparisons() const { return Code.Comparisons; }
  ArrayRef<const llvm::Instruction *> comparers() const {
    return Code.Comparers;
  }

  // The rest is for workers alone.

  /// Loads the user's shared libraries. It needs access to files.
  Error load();
  /// Chooses a product of a family, for the start and for all runs from now on.
  void setSwitches(std::vector<int32_t> Values) {
    Watcher.Switches = std::move(Values);
  }
  /// Initialises the program's globals.
  Error start();
  /// The switches that this has read. Runs are those of another product only if
  /// it agrees on them.
  ArrayRef<uint32_t> switchesOfStart() const { return SwitchesOfStart; }
  /// The result lasts until the next run.
  const Run &run(const Test &T, const RunOptions &Options = {});
  /// As run, but by performPart.
  const Run &advance(const Test &T, Passage &Way,
                     const RunOptions &Options = {});
  /// Whether the last run has left alive what its step \p Step returned, or
  /// what the first element of the block \p Block points to.
  bool ownsResult(size_t Step) const;
  bool ownsOutput(BlockId Block) const;
  /// How many objects from the heap the last run has left alive.
  size_t numLeftOver() const;

private:
  class Performance;

  Machine(const Subject &S, std::unique_ptr<Arena> Memory);
  Error compile(const CodeMap &Map);
  void reset(const RunOptions &Options);
  void noteAftermath(Outcome &Observed);
  void closeStreams();
  bool isOnHeap(uintptr_t Cell) const;

  const Subject &S;
  bool OnlyEntries = false;
  std::unique_ptr<Arena> Memory;
  Monitor Watcher;
  CheckedCode Code;
  std::unique_ptr<llvm::orc::LLJIT> Jit;
  void *const *Exports = nullptr;
  /// Why the code could not be compiled, which load reports.
  std::string Failure;
  std::vector<uint32_t> SwitchesOfStart;
  /// By GlobalIndex.
  std::vector<uintptr_t> Globals;
  /// Those outside the arena, and their initial bytes.
  std::vector<std::pair<uintptr_t, std::string>> ForeignState;
  /// The address and size of all state that a test file cannot restore.
  std::map<uintptr_t, uint64_t> Hidden;

  /// Those of the variables that clauses and routes keep.
  std::vector<uintptr_t> Ghosts;
  std::optional<Snapshots> States;

  // Of the last run.
  std::vector<uintptr_t> Results;
  /// Among the arena's objects.
  ptrdiff_t FirstOfLastStep = 0;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_NATIVE_MACHINE_H
