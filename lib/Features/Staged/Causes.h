// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Causes that come from several files, and so are rules rather than indices.

#ifndef GBT_LIB_FEATURES_STAGED_CAUSES_H
#define GBT_LIB_FEATURES_STAGED_CAUSES_H

#include "gbt/Features/Analysis.h"

namespace gbt::staged {

/// Some of \p Demands and of the rules of \p Model that contradict each other,
/// as all together must. None of them can be left out.
inline std::vector<Constraint>
explainConflict(const FeatureModel &Model, std::vector<Constraint> Demands) {
  llvm::append_range(Demands, rulesOf(Model));
  const Causes Needed = findCauses(Demands, {Formula::constant(true)}).front();
  std::vector<Constraint> Because;
  for (unsigned Rule : Needed)
    Because.push_back(Demands[Rule]);
  return Because;
}

} // namespace gbt::staged

#endif // GBT_LIB_FEATURES_STAGED_CAUSES_H
