// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef GBT_LIB_REPORT_DECISIONTABLE_H
#define GBT_LIB_REPORT_DECISIONTABLE_H

#include "gbt/Coverage/FunctionResult.h"
#include "llvm/ADT/DenseMap.h"

namespace gbt {

/// A to Z, then AA, AB and so on.
std::string termLabel(size_t Index);
/// As in "A && !B".
std::string formula(const DecisionResult &D);
/// T, F, or - for a term that was skipped.
char valueLetter(std::optional<bool> Value);

/// The status of each term under MC/DC.
using TermStatuses = llvm::DenseMap<const ItemResult *, Status>;

/// Writes the terms of \p D, the vectors seen and those that MC/DC still needs,
/// with \p Margin before each line:
///
///   decision A && !B
///     A  n > 0  independent by vectors 1 and 2
///     B  done   no independence pair
///              A  B  result  count
///           1  F* -  F           2
///           2  T* F* T           1
///     missing  T  T  F
void writeDecisionTable(raw_ostream &OS, StringRef Margin,
                        const FunctionResult &F, const DecisionResult &D,
                        const TermStatuses &Terms);

} // namespace gbt

#endif // GBT_LIB_REPORT_DECISIONTABLE_H
