// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The names that all formats give to the parts of a net.

#ifndef GBT_LIB_REPORT_MODELNETS_H
#define GBT_LIB_REPORT_MODELNETS_H

#include "gbt/Model/Net.h"
#include "gbt/Report/ModelListing.h"

namespace gbt {

/// As in "S3.sIn".
inline std::string placeId(const ListedFunction &F, const NetPlace &P) {
  return F.Items[P.Owner].Id + "." + P.Name;
}

/// As in "S3.t1", for the first of the transitions of \p Owner.
inline std::string transitionId(const ListedFunction &F, ItemIndex Owner,
                                size_t Position) {
  return F.Items[Owner].Id + ".t" + std::to_string(Position + 1);
}

} // namespace gbt

#endif // GBT_LIB_REPORT_MODELNETS_H
