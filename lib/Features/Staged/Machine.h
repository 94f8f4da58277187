// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An automaton together with the configurations of its model. A *region* has a
// set of configurations for each state, all of which match that state.

#ifndef GBT_LIB_FEATURES_STAGED_MACHINE_H
#define GBT_LIB_FEATURES_STAGED_MACHINE_H

#include "Space.h"
#include "gbt/Features/LifeCycles.h"

namespace gbt::staged {

using Region = std::vector<Diagram>;

class Machine {
public:
  /// \p Model is not void. Both must outlive this.
  Machine(const FeatureModel &Model, const Automaton &A);

  const FeatureModel &Model;
  const Automaton &A;
  Space Sets;
  /// By state.
  std::vector<std::vector<StateID>> Successors, Predecessors;
  Region Matching;

  Region at(StateID State, Diagram Set) const;
  Region initial() const { return at(A.Initial, Matching[A.Initial]); }

  /// All that can be reached from \p Start, which is part of it.
  Region reachableFrom(Region Start);
  /// The part of \p Within from which \p Goal can be reached, without leaving
  /// \p Within.
  Region leadingTo(Region Goal, const Region &Within);
  /// A shortest one from \p Start into \p Goal. There must be one.
  std::vector<Visit> path(const Region &Start, const Region &Goal);

private:
  Region close(Region R, bool IsForwards, const Region &Within);
};

} // namespace gbt::staged

#endif // GBT_LIB_FEATURES_STAGED_MACHINE_H
