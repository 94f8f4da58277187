// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Places the probes of one function. PlanStatements.cpp has its blocks and
// jumps, and PlanDecisions.cpp its expressions; both write calls of the
// functions in the runtime's probes.h.
//
// The walk is in source order, so insertions after one token nest properly in
// the order in which they are made.
//
// Four kinds of local variable carry state, each numbered so that nested
// items do not share one:
//   l   of a loop: how often its body has started, up to 2;
//       of a switch: 1 from its start until a label has been reached
//   t   in place of a loop's `l` in an optimised, hosted build: the same with
//       no bound, which the compiler can work out and vectorise
//   b   whether a `break` has left a loop whose condition takes no probe
//   v   the vector of a decision, while it is evaluated

#ifndef GBT_LIB_INSTRUMENT_PLANNER_H
#define GBT_LIB_INSTRUMENT_PLANNER_H

#include "Economy.h"
#include "gbt/Instrument/Plan.h"
#include "gbt/Model/VectorNumbering.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace gbt {

/// What the functions of a unit share.
struct UnitPlan {
  bool IsCXX = false;
  uint32_t MaxVectors = 0;
  /// Probes that are sums of others are left out.
  bool Saves = false;
  bool IsBare = false;
  uint64_t NumProbes = 0;
  /// In the order made.
  std::vector<Insertion> Insertions;
};

/// Makes \p Arm no constant, so that Clang branches around it.
void separateArm(const FoldableArm &Arm, UnitPlan &Unit);

/// Places the probes of \p F, and records them there.
void planFunction(Function &F, const FunctionSites &Facts, UnitPlan &Unit);

/// A first run numbers all the probes that there can be. A second one is given
/// the savings, writes no code for those, and closes the gaps in the numbers.
class Planner {
public:
  Planner(Function &F, const FunctionSites &Facts, UnitPlan &Unit);

  /// Returns which of the function's probes are optional.
  llvm::BitVector run();
  void runWith(Savings Found, size_t NumProbes);

private:
  using Probes = SmallVector<ProbeIndex, 2>;
  /// Expressions that are evaluated in turn, for their effects.
  using Actions = SmallVector<std::string, 2>;

  /// A block's local variables: the declaration of each, by name.
  struct Scope {
    size_t Insertion = 0;
    std::map<std::string, std::string> Locals;
  };

  // Planner.cpp
  ProbeIndex allocate(uint64_t Count = 1);
  ProbeIndex allocateOptional();
  /// Where the probe is among the unit's counters.
  ProbeIndex slot(ProbeIndex Probe) const;
  /// Empty if the probe has no code.
  std::string hit(ProbeIndex Probe) const;
  static std::string hitAt(const Twine &Slot);
  /// The slot of one of \p Count probes from \p Probe on.
  std::string among(ProbeIndex Probe, unsigned Count, StringRef Choice) const;
  bool countsRuns() const;
  bool runsOnce(ItemIndex Loop) const;
  std::string tallyOf(ItemIndex Loop);
  std::string classOf(ItemIndex Loop);
  void measure(ItemIndex Index, Counter C, ArrayRef<ProbeIndex> Sum);
  Probes probesOf(ItemIndex Index, Counter C) const;
  void insert(TokenIndex After, const Twine &Text);
  void perform(TokenIndex After, ArrayRef<std::string> Steps,
               bool AsDeclaration = false);
  ProbeIndex probeAfter(TokenIndex After, bool AsDeclaration = false);
  void withScope(TokenIndex After, llvm::function_ref<void()> PlanContents);
  std::string local(const Twine &Name, StringRef Type, const Twine &Suffix);
  std::string stateOf(ItemIndex LoopOrSwitch, char Kind = 'l');

  // PlanStatements.cpp
  void planItem(ItemIndex Index);
  void planChildren(ItemIndex Index);
  void planBlock(ItemIndex Block);
  void planEntry(ItemIndex Block);
  void planSequence(ItemIndex Block);
  void planEnd(ItemIndex Block, ItemIndex Last);
  void planFunctionTry(ItemIndex Block);
  void planIf(ItemIndex If);
  void planLoop(ItemIndex Loop);
  bool isOnlyDispatched(ItemIndex Case) const;
  void planSingleRun(ItemIndex Loop);
  void planSwitch(ItemIndex Switch);
  void planReturn(ItemIndex Return);
  void planGoto(ItemIndex Goto);
  void observeOutcome(ItemIndex Condition, bool Value,
                      ArrayRef<ProbeIndex> Sum);
  bool showsInBranches(ItemIndex Condition, bool Value) const;
  bool needsBreakFlag(ItemIndex Loop) const;
  SmallVector<std::string, 2> classesLeft(ItemIndex Jump);
  void prepareEntry(ItemIndex Index, Actions &Steps);
  Actions enter(ItemIndex Label, ItemIndex From);
  Actions enterAnywhere(ItemIndex Jump);

  // PlanDecisions.cpp
  struct Recorder;
  void planConditional(ItemIndex Conditional);
  void planDecision(ItemIndex Root);
  Recording chooseRecording(ItemIndex Root, const VectorNumbering &Numbering);
  void planRecorded(Decision &D, Recorder &R);
  void planTerm(ItemIndex Term, Recorder &R);
  void planOperand(ItemIndex Node, Recorder &R);
  void planBoolean(ItemIndex Node, Recorder &R);
  void planOutcomes(ItemIndex Term);
  void planKeptValue(ItemIndex Term);
  ProbeIndex allocateOutcomes(ItemIndex Node);
  void wrap(ItemIndex Node, const Twine &Before, const Twine &After,
            llvm::function_ref<void()> PlanInside);
  void pass(ItemIndex Node, const Twine &Call,
            llvm::function_ref<void()> PlanInside);

  Function &F;
  const FunctionSites &Facts;
  ArrayRef<Site> Sites;
  UnitPlan &Unit;

  const ProbeIndex First;
  llvm::BitVector Optional;
  Savings Saved;
  llvm::DenseSet<ProbeIndex> Silent;
  /// From First on; empty if there are no savings.
  std::vector<ProbeIndex> Slots;

  Scope *CurrentScope = nullptr;
  /// The number of loops and switches around each item.
  std::vector<unsigned> Depths;
  /// The blocks with a label of each switch, the nested ones included.
  llvm::DenseMap<ItemIndex, SmallVector<ItemIndex>> Cases;
  /// The loops and switches that hold a label of a `goto`.
  llvm::SetVector<ItemIndex> Enterable;
  /// Those of one depth can share variables, unless a jump whose target is
  /// unknown may lead from one into another.
  bool SharesState;
  /// The loops that a Break leaves.
  llvm::DenseSet<ItemIndex> Broken;
  /// A loop's three class probes; a case's two, for falling in and dispatch.
  llvm::DenseMap<ItemIndex, ProbeIndex> FirstProbes;
  /// The `v` variables from FirstFree on are free when a statement starts, and
  /// those from NextFree on are free now.
  unsigned FirstFree = 0, NextFree = 0;
};

} // namespace gbt

#endif // GBT_LIB_INSTRUMENT_PLANNER_H
