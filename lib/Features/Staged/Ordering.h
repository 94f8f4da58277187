// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses the order of the items in a decision diagram. At each level, a
// diagram has to remember something of each rule that it has begun to read and
// not finished. So its size grows exponentially with the rules that span a
// level, and the order decides between a thousand nodes and a billion.

#ifndef GBT_LIB_FEATURES_STAGED_ORDERING_H
#define GBT_LIB_FEATURES_STAGED_ORDERING_H

#include "gbt/Features/Automaton.h"

namespace gbt::staged {

/// Both hold indices of items.
struct Ordering {
  /// The features that choose the mode, as far as their selection is to come
  /// before all else. Within a state it is constant, and so ties nothing.
  std::vector<unsigned> Switches;
  std::vector<unsigned> Items;
};

/// \p Model is not void.
Ordering orderItems(const FeatureModel &Model, const Automaton &A);

} // namespace gbt::staged

#endif // GBT_LIB_FEATURES_STAGED_ORDERING_H
