// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Shares out the work on one subject between the native search, the solver and
// the prover, and for sequences the two searches of states. Each gets more
// while it pays. All choices rest on counted work and never on time, so a
// campaign that ends by itself repeats exactly.

#ifndef GBT_LIB_GENERATE_CAMPAIGN_H
#define GBT_LIB_GENERATE_CAMPAIGN_H

#include "Prover.h"
#include "Search/Searcher.h"
#include "Sequence/Exhaustion.h"

namespace gbt {

class Campaign {
public:
  /// With \p Possible, as for one product of a family, it leaves the other
  /// markers alone, and proofs about single calls to its caller.
  explicit Campaign(const Workbench &Bench,
                    const llvm::BitVector *Possible = nullptr);

  /// Runs \p Tests, and keeps those that are of use.
  void start(ArrayRef<Test> Tests);
  /// After that, why the user's code cannot be run at all; or empty.
  const std::string &failure() const { return Failure; }
  /// That is so because the user's constraints allow no step.
  bool isContradictory() const { return IsContradictory; }

  /// Works until each goal is decided, nothing more comes of it, or the workers
  /// are called off. \p Patience is how much effort may go by without a gain.
  void run(Effort Patience, bool SeeksFaults = true);

  /// Only tries to refute the markers \p Asked.
  void prove(const llvm::BitVector &Asked);

  const Corpus &corpus() const { return Kept; }
  const Prover &prover() const { return Proofs; }
  /// For sequences, what no state that the system can get into allows; nothing
  /// if no marker is refuted in that way.
  const std::optional<Exhaustion> &exhaustion() const { return Exhausted; }
  /// The markers that are refuted in no way.
  const llvm::BitVector &possible() const { return Possible; }
  /// For a goal that those cannot meet, what its proof says and assumes.
  std::string reasonOf(const Goal &G) const;
  /// As Prover::obstacleIn.
  std::string obstacleIn(uint32_t Function) const;
  /// Whether any goal is neither met nor refuted.
  bool wantsAny() const { return Wanted.any(); }
  /// A guess at how many tests the suite will have.
  size_t numTests() const;

private:
  enum Activity : uint8_t {
    Search,
    Solve,
    Prove,
    Explore,
    Exhaust,
    NumActivities
  };

  struct Account {
    Effort Spent = 0;
    /// What it has spent since it last decided a marker.
    Effort InVain = 0;
  };

  /// Runs \p Work in a job, and takes in what it finds. \p Work calls its
  /// second argument to make sure of its finds so far, and returns its effort.
  using SearchWork = llvm::function_ref<Effort(
      Searcher &, llvm::function_ref<void()> Flush, const Worker &)>;
  void startSearchJob(Activity Kind, Effort Budget, SearchWork Work);
  void settle(Activity Kind, Effort Budget, Effort Spent, bool Gained);

  void startBoundaries();
  bool startSearch(Effort Budget);
  bool startSolving(Effort Budget);
  bool startProving(Effort Budget);
  bool startExploring(Effort Budget);
  bool startExhausting(Effort Budget);
  void checkConstraints();
  void takeIn(const Refuted &New);
  bool isUnderWay(Activity Kind) const;
  std::vector<EntryIndex> seeds() const;
  void checkProofs();
  bool areAllFailing() const;

  const Workbench &Bench;
  Corpus Kept;
  Prover Proofs;
  std::optional<Exhaustion> Exhausted;
  const llvm::BitVector *Given;
  llvm::BitVector Possible, Wanted;
  uint64_t NumJobs = 0;
  std::string Failure;
  bool IsContradictory = false, WasLossy = false;

  uint64_t NumExpeditions = 0;
  /// For the next attempt to exhaust the states; 0 if another would not help.
  Effort ExhaustingBudget = 400;
  bool IsExhausting = false;
  std::set<std::string> Premises;
  std::string Obstacle;

  std::array<Account, NumActivities> Accounts;
  Effort Total = 0, TotalAtLastGain = 0;
  /// By entry, how often the solver has started from it.
  llvm::DenseMap<EntryIndex, unsigned> NumSolved;
};

} // namespace gbt

#endif // GBT_LIB_GENERATE_CAMPAIGN_H
