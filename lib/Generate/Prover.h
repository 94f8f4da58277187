// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides which refutations to ask for, and what they add up to.
//
// A marker is impossible if its function cannot pass it, however that is
// called. Failing that, it is impossible if no entry point can get there; but
// this says something only if the user has named the entry points, or if
// nothing else can call the function.

#ifndef GBT_LIB_GENERATE_PROVER_H
#define GBT_LIB_GENERATE_PROVER_H

#include "Solving/Solving.h"
#include "Workbench.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace gbt {

class Prover {
public:
  explicit Prover(const Workbench &Bench);

  /// Starts a job on the refutations that could decide some of \p Wanted, with
  /// about this \p Budget. Returns false if none is worth trying with so
  /// little.
  bool startJob(const llvm::BitVector &Wanted, const llvm::BitVector &Reached,
                Effort Budget, std::function<void(Effort, bool Gained)> Done);

  /// The markers that are not refuted.
  const llvm::BitVector &possible() const { return Possible; }
  /// Withdraws all that rests on a refutation of \p Marker, which a run has
  /// passed.
  void withdraw(uint32_t Marker);

  /// What the proof of \p G assumes, as a clause; empty if nothing.
  std::string premisesOf(const Goal &G) const;
  /// What stood in the way of a proof for the function, as a clause; or empty.
  std::string obstacleIn(uint32_t Function) const;
  /// For suite.json: the proofs that hold for any caller of the user's code.
  llvm::json::Value describe() const;

  /// What one refutation has shown.
  struct Answer {
    uint32_t Task = 0;
    std::vector<uint32_t> Impossible, ReliesOn;
    bool Assumes = false, WasShortOfEffort = false;
    std::string Obstacle;
    Effort Spent = 0;
  };

private:
  struct Task {
    const llvm::Function *Start = nullptr;
    /// The function of the model that it starts from; or NoIndex if it starts
    /// from the callable Entry.
    uint32_t Function = NoIndex;
    CallableIndex Entry = NoIndex;
    /// For the next attempt; 0 if another would not help.
    Effort Budget = 0;
    bool IsRunning = false;
    llvm::BitVector Impossible;
    std::set<uint32_t> ReliesOn;
    bool Assumes = false;
    std::string Obstacle;
  };

  /// Sets of tasks. One set that agrees on a marker refutes it.
  struct Ways {
    SmallVector<uint32_t, 1> Own, FromEntries;
    /// FromEntries has all the callers that there can be.
    bool IsClosed = false;
  };

  bool isRoot(CallableIndex Index) const;
  bool isClosed(const llvm::Function &F,
                llvm::SmallPtrSetImpl<const llvm::Function *> &Seen) const;
  /// Why none is attempted for the function; or empty.
  std::string whyNoProof(uint32_t Function) const;
  bool isRouteMarker(uint32_t Marker) const {
    return Marker >= Bench.S.Model.NumProbes;
  }
  ArrayRef<uint32_t> entryTasksOf(uint32_t Marker) const;
  /// Empty unless it is refuted.
  ArrayRef<uint32_t> refuters(uint32_t Marker) const;
  Answer attempt(uint32_t Index, const llvm::BitVector &Asked) const;
  bool update();
  std::vector<std::string> assumptionsOf(const std::set<uint32_t> &Used) const;

  const Workbench &Bench;
  std::vector<Task> Tasks;
  /// By function of the model.
  std::vector<Ways> Functions;
  std::vector<uint32_t> AllEntries;
  llvm::BitVector Possible;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_PROVER_H
