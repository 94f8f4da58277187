// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What follows from a set of rules: whether any product obeys them, and which
// formulas then hold in all products or in none. Core and dead features are
// such formulas, and so are the conditions of #if arms.

#ifndef GBT_FEATURES_ANALYSIS_H
#define GBT_FEATURES_ANALYSIS_H

#include "gbt/Features/FeatureModel.h"

namespace gbt {

enum class Occurrence { Never, Sometimes, Always };

/// How often each of \p Questions holds in the products that obey \p Rules, or
/// nothing if there is no such product.
std::optional<std::vector<Occurrence>> classify(ArrayRef<Constraint> Rules,
                                                ArrayRef<Formula> Questions);

/// The indices of some rules that together prevent something. None of them can
/// be left out, though a different and smaller set may exist.
using Causes = std::vector<unsigned>;

/// No product may satisfy any of \p Impossible.
std::vector<Causes> findCauses(ArrayRef<Constraint> Rules,
                               ArrayRef<Formula> Impossible);

/// Why no product obeys \p Rules; nothing if one does.
std::optional<Causes> findContradiction(ArrayRef<Constraint> Rules);

} // namespace gbt

#endif // GBT_FEATURES_ANALYSIS_H
