// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What `gbt features check` finds out about a model with stages, besides what
// it does about any model.

#ifndef GBT_FEATURES_STAGEDCHECK_H
#define GBT_FEATURES_STAGEDCHECK_H

#include "gbt/Features/Anomalies.h"
#include "gbt/Features/LifeCycles.h"

namespace gbt::staged {

struct StagedCheck {
  Anomalies Found;
  std::optional<StagedProcess> Process;
  std::optional<DeadEnd> End;
  /// There are both or neither.
  std::optional<Automaton> Modes;
  std::optional<LifeCycleCheck> Cycles;
};

/// \p Model has stages, and is not void. The result refers to it.
StagedCheck checkStages(const FeatureModel &Model,
                        std::optional<StagedProcess> Process,
                        std::optional<Automaton> Modes, bool ExplainsCore);

} // namespace gbt::staged

#endif // GBT_FEATURES_STAGEDCHECK_H
