// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Parses the comparisons that the constraints of a staged model may have:
//
//   Sensor.rate * 2 <= sum(delay)        Log.binding == 'start'

#ifndef GBT_LIB_FEATURES_STAGED_COMPARISON_H
#define GBT_LIB_FEATURES_STAGED_COMPARISON_H

#include "../UVLParser.h"

namespace gbt::staged {

/// Tells `(A.x + 1) > 2` from `(A | B)`, which start alike.
bool startsComparison(const uvl::LineParser &P);

/// \p Prefix goes before each name that is looked up in \p Model.
Expected<Truth> parseComparison(uvl::LineParser &P, const FeatureModel &Model,
                                StringRef Prefix);

/// Whether \p Name is that of an attribute or a binding time.
bool namesVariable(const FeatureModel &Model, StringRef Name);

} // namespace gbt::staged

#endif // GBT_LIB_FEATURES_STAGED_COMPARISON_H
