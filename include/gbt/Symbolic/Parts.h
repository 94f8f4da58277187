// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes terms and traces apart, for those who need more than a solver's answer.

#ifndef GBT_SYMBOLIC_PARTS_H
#define GBT_SYMBOLIC_PARTS_H

#include "gbt/Symbolic/Machine.h"
#include "llvm/ADT/MapVector.h"

namespace gbt::sym {

/// None for a constant, a variable or an address.
SmallVector<Term, 3> operandsOf(Term T);
/// What the operation of \p T gives for these constants.
Term computeWith(Term T, ArrayRef<Term> Operands);
/// Whether the Extract \p T starts at the lowest bit.
bool isTruncation(Term T);

/// Calls \p Visit for each part of \p Root that is neither a constant nor
/// \p IsDone, operands first. A visit must make it so.
void forEachPart(Term Root, llvm::function_ref<bool(const Node *)> IsDone,
                 llvm::function_ref<void(Term)> Visit);

/// For each wanted marker below \p NumMarkers that \p Log may hit, the ways in
/// which it does, in the order of the run.
llvm::MapVector<uint32_t, std::vector<Event>>
hitsByMarker(const Trace &Log, uint32_t NumMarkers,
             llvm::function_ref<bool(uint32_t)> IsWanted);

} // namespace gbt::sym

#endif // GBT_SYMBOLIC_PARTS_H
