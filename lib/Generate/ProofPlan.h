// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides which refutations would show that a marker is impossible.
//
// It is if its function cannot pass it, however that is called. Failing that,
// it is impossible if no entry point can get there; but this says something
// only if the user has named the entry points, or if nothing else can call the
// function.

#ifndef GBT_LIB_GENERATE_PROOFPLAN_H
#define GBT_LIB_GENERATE_PROOFPLAN_H

#include "Solving/Solving.h"
#include "Workbench.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace gbt {

class ProofPlan {
public:
  explicit ProofPlan(const Workbench &Bench);

  struct Task {
    const llvm::Function *Start = nullptr;
    /// The function of the model that it starts from; or NoIndex if it starts
    /// from the callable Entry.
    uint32_t Function = NoIndex;
    CallableIndex Entry = NoIndex;
    /// Why it is not to be attempted; or empty.
    std::string Obstacle;
  };

  /// Sets of tasks. One set that agrees on a marker refutes it.
  struct Ways {
    SmallVector<uint32_t, 1> Own, FromEntries;
    /// FromEntries has all the callers that there can be.
    bool IsClosed = false;
  };

  std::vector<Task> Tasks;
  /// By function of the model.
  std::vector<Ways> Functions;

  ArrayRef<uint32_t> ownTasksOf(uint32_t Marker) const;
  ArrayRef<uint32_t> entryTasksOf(uint32_t Marker) const;
  /// Why none is attempted for the function; or empty.
  std::string whyNoProof(uint32_t Function) const;

  /// No marker in unexplored code is impossible in the result.
  Refutation attempt(uint32_t Index, const llvm::BitVector &Asked,
                     Effort Budget, sym::Variability *Products = nullptr) const;

  /// What a refutation may assume.
  std::vector<std::string> assumptions() const;
  /// As a clause; empty if there are none.
  std::string premises(bool Assumes, bool NeedsEntries) const;

private:
  bool isRoot(CallableIndex Index) const;
  bool isClosed(const llvm::Function &F,
                llvm::SmallPtrSetImpl<const llvm::Function *> &Seen) const;
  bool isRouteMarker(uint32_t Marker) const {
    return Marker >= Bench.S.Model.NumProbes;
  }

  const Workbench &Bench;
  std::vector<uint32_t> AllEntries;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_PROOFPLAN_H
