// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The literals that all solutions share, for the analysis and for sampling.

#ifndef GBT_LIB_FEATURES_BACKBONE_H
#define GBT_LIB_FEATURES_BACKBONE_H

#include "Solver.h"
#include "gbt/Features/Analysis.h"

namespace gbt {

/// How often each of \p Questions holds. \p S must just have found a solution,
/// and gains a clause for each that is constant.
std::vector<Occurrence> findBackbone(Solver &S, ArrayRef<Literal> Questions);

} // namespace gbt

#endif // GBT_LIB_FEATURES_BACKBONE_H
