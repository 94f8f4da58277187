// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Plays the token game on nets: exhaustively, and at random.

#ifndef GBT_UNITTESTS_MODEL_REACHABILITY_H
#define GBT_UNITTESTS_MODEL_REACHABILITY_H

#include "gbt/Model/Net.h"
#include <deque>
#include <map>
#include <set>

namespace gbt::build {

/// The tokens on each place that has any.
using Marking = std::map<PlaceIndex, uint64_t>;

inline bool isEnabled(const Transition &T, const Marking &M) {
  return llvm::all_of(T.Inputs, [&](PlaceIndex P) { return M.contains(P); });
}

inline void fire(const Transition &T, Marking &M) {
  for (PlaceIndex P : T.Inputs)
    if (--M[P] == 0)
      M.erase(P);
  for (PlaceIndex P : T.Outputs)
    ++M[P];
}

inline std::vector<Transition> allTransitions(const Net &N) {
  std::vector<Transition> All;
  for (const ItemNet &Part : N.Items)
    llvm::append_range(All, Part.Transitions);
  return All;
}

/// The net of one item, with each child collapsed to a choice among its exits.
inline std::vector<Transition> collapsed(const Function &F, const Net &N,
                                         ItemIndex Index) {
  std::vector<Transition> Result = N.Items[Index].Transitions;
  for (ItemIndex Child : F.Items[Index].Children) {
    PlaceIndex Entry = N.Items[Child].Entry;
    size_t Before = Result.size();
    for (PlaceIndex P : N.Items[Child].places())
      if (N.Places[P].Is == NetPlace::Kind::Exit)
        Result.push_back({{Entry}, {P}});
    // A child without an exit runs for ever.
    if (Result.size() == Before)
      Result.push_back({{Entry}, {Entry}});
  }
  return Result;
}

/// Loops make counter places unbounded, so exploring them needs this.
inline std::vector<Transition> withoutCounters(const Net &N,
                                               std::vector<Transition> All) {
  for (Transition &T : All)
    llvm::erase_if(T.Outputs, [&](PlaceIndex P) {
      return N.Places[P].Is == NetPlace::Kind::Counter;
    });
  return All;
}

/// Explores breadth-first from \p Start, and returns the markings in which no
/// transition is enabled.
inline std::vector<Marking> deadMarkings(ArrayRef<Transition> Transitions,
                                         const Marking &Start) {
  std::vector<Marking> Dead;
  std::set<Marking> Reached = {Start};
  for (std::deque<Marking> Queue = {Start}; !Queue.empty(); Queue.pop_front()) {
    bool IsDead = true;
    for (const Transition &T : Transitions) {
      if (!isEnabled(T, Queue.front()))
        continue;
      IsDead = false;
      Marking Next = Queue.front();
      fire(T, Next);
      if (Reached.insert(Next).second)
        Queue.push_back(std::move(Next));
    }
    if (IsDead)
      Dead.push_back(Queue.front());
  }
  return Dead;
}

} // namespace gbt::build

#endif // GBT_UNITTESTS_MODEL_REACHABILITY_H
