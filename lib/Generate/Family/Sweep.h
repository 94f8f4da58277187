// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Looks for faults that take both a certain input and a certain product, by
// letting the solver choose the two together.

#ifndef GBT_LIB_GENERATE_FAMILY_SWEEP_H
#define GBT_LIB_GENERATE_FAMILY_SWEEP_H

#include "../Workbench.h"
#include "Standing.h"

namespace gbt::family {

struct Hunt {
  /// Its calls and pointers stay.
  Test Seed;
  ProductSet Among;
  /// Whether a fault of this kind, in this file and line, is of interest.
  std::function<bool(const std::tuple<std::string, uint32_t, FaultKind> &)>
      Wants;
};

/// Returns simple reproducers, each with a product in which it has faulted.
std::vector<std::pair<Test, Point>>
sweep(const Workbench &Bench, const Standing &Stands, ArrayRef<Hunt> Hunts);

} // namespace gbt::family

#endif // GBT_LIB_GENERATE_FAMILY_SWEEP_H
