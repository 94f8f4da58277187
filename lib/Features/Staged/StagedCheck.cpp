// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Features/StagedCheck.h"

namespace gbt::staged {

StagedCheck checkStages(const FeatureModel &Model,
                        std::optional<StagedProcess> Process,
                        std::optional<Automaton> Modes, bool ExplainsCore) {
  StagedCheck Check{.Found = findAnomalies(Model, ExplainsCore),
                    .Process = std::move(Process),
                    .Modes = std::move(Modes)};
  ArrayRef<Step> Taken;
  if (Check.Process) {
    Taken = Check.Process->Steps;
    if ((Check.End = findDeadEnd(Model, *Check.Process)))
      Taken = Taken.take_front(Check.End->Step);
  }
  if (Check.Modes)
    Check.Cycles = checkLifeCycles(Model, *Check.Modes, Taken);
  return Check;
}

} // namespace gbt::staged
