// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The values of attributes and the binding times that all bound configurations
// have, or none. Check.h finds the same of features.

#ifndef GBT_FEATURES_ANOMALIES_H
#define GBT_FEATURES_ANOMALIES_H

#include "gbt/Features/Analysis.h"
#include "gbt/Features/Staging.h"
#include "llvm/ADT/BitVector.h"

namespace gbt::staged {

struct ValueFinding {
  FeatureID Item;
  const Variable *Of;
  /// Dead numbers that follow each other in the domain are one finding.
  int64_t First, Last;
  /// Indices into rulesOf().
  Causes Because;
};

struct ValueFindings {
  /// A dead attribute has none of these. A value that is *declared* is core
  /// too, and no anomaly: it is the only one of an item that is always there.
  std::vector<ValueFinding> Core, Dead, Declared;
};

struct Anomalies {
  ValueFindings Values, Bindings;
};

/// By ID: the root, and all that mandatory groups alone tie to it.
llvm::BitVector coreByDeclaration(const FeatureModel &Model);

/// \p Model has stages, and is not void. The result refers to it.
Anomalies findAnomalies(const FeatureModel &Model, bool ExplainsCore);

} // namespace gbt::staged

#endif // GBT_FEATURES_ANOMALIES_H
