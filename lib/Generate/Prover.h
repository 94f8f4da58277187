// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Works through a plan of proofs for one product, and adds up what they show.

#ifndef GBT_LIB_GENERATE_PROVER_H
#define GBT_LIB_GENERATE_PROVER_H

#include "ProofPlan.h"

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
  /// How far a task of the plan has come.
  struct Task {
    /// For the next attempt; 0 if another would not help.
    Effort Budget = 0;
    bool IsRunning = false;
    llvm::BitVector Impossible;
    std::set<uint32_t> ReliesOn;
    bool Assumes = false;
    std::string Obstacle;
  };

  /// Empty unless it is refuted.
  ArrayRef<uint32_t> refuters(uint32_t Marker) const;
  Answer attempt(uint32_t Index, const llvm::BitVector &Asked) const;
  bool update();
  bool assumes(const std::set<uint32_t> &Used) const;

  const Workbench &Bench;
  const ProofPlan Plan;
  std::vector<Task> Tasks;
  llvm::BitVector Possible;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_PROVER_H
