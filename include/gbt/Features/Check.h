// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What `gbt features check` finds out about a model and the code that goes with
// it, each finding with its causes.

#ifndef GBT_FEATURES_CHECK_H
#define GBT_FEATURES_CHECK_H

#include "gbt/Features/Analysis.h"
#include "gbt/Features/ProductLine.h"

namespace gbt {

struct FeatureFinding {
  FeatureID Feature;
  Causes Because;
};

struct ArmFinding {
  SourceLine At;
  /// As its directive and those around it say.
  Condition Written;
  Causes Because;
};

struct OpaqueCondition {
  /// The first directive that has it.
  SourceLine At;
  std::string Text;

  auto operator<=>(const OpaqueCondition &) const = default;
};

struct FeatureCheck {
  /// If no product is valid. Then there are no other findings.
  std::optional<Causes> Void;
  /// In all products of the model, and in none. No #error has a say in these.
  std::vector<FeatureFinding> Core, Dead;
  /// Arms that all valid products compile, and that none does. Those inside a
  /// dead arm are left out, and so is an arm that is dead by its own #error.
  std::vector<ArmFinding> AlwaysCompiled, NeverCompiled;
  /// These may come out either way, and so hide findings. Ordered by place.
  std::vector<OpaqueCondition> Opaque;
};

/// \p Line must have been made for the variantArms() of \p Code. Core features,
/// which may be thousands, get their causes only if \p ExplainsCore.
FeatureCheck checkFeatures(const ProductLine &Line, const Family &Code,
                           bool ExplainsCore);

} // namespace gbt

#endif // GBT_FEATURES_CHECK_H
