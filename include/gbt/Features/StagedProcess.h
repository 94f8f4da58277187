// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A product is configured stage by stage, and a choice that is fine by itself
// may leave no way to finish. This finds the first step that does.

#ifndef GBT_FEATURES_STAGEDPROCESS_H
#define GBT_FEATURES_STAGEDPROCESS_H

#include "gbt/Features/Staging.h"

namespace gbt::staged {

/// A decision, or the end of a stage.
struct Step {
  SourceLine At;
  /// As in "selecting Log in start", and "leaving start".
  std::string Text;
  std::vector<Constraint> Demands;
};

struct StagedProcess {
  std::string Path;
  std::vector<Step> Steps;
  /// The items that are still to be decided.
  std::vector<FeatureID> Open;
};

/// A mistake in it is a PlacedError. A step that is not allowed is no mistake,
/// and demands the impossible.
Expected<StagedProcess> readProcess(StringRef Path, const FeatureModel &Model);

struct DeadEnd {
  /// The first after which the configuration cannot be completed.
  size_t Step;
  std::vector<Constraint> Because;
};

/// \p Model must not be void.
std::optional<DeadEnd> findDeadEnd(const FeatureModel &Model,
                                   const StagedProcess &Process);

} // namespace gbt::staged

#endif // GBT_FEATURES_STAGEDPROCESS_H
