// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef GBT_LIB_SYMBOLIC_WANTED_H
#define GBT_LIB_SYMBOLIC_WANTED_H

#include "gbt/Symbolic/Machine.h"
#include "llvm/ADT/MapVector.h"

namespace gbt::sym {

/// For each wanted marker below \p NumMarkers that \p Log may hit, the ways in
/// which it does, in the order of the run.
llvm::MapVector<uint32_t, std::vector<Event>>
hitsByMarker(const Trace &Log, uint32_t NumMarkers,
             llvm::function_ref<bool(uint32_t)> IsWanted);

} // namespace gbt::sym

#endif // GBT_LIB_SYMBOLIC_WANTED_H
