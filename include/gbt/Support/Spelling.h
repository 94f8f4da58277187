// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Answers a mistyped name with the one that was probably meant.

#ifndef GBT_SUPPORT_SPELLING_H
#define GBT_SUPPORT_SPELLING_H

#include "gbt/Support/LLVM.h"

namespace gbt {

/// The one of \p Known that \p Name may be a slip for; empty if none is near.
StringRef nearestName(StringRef Name, ArrayRef<StringRef> Known);

/// The error for a \p Name that is not among \p Known. \p What says what it
/// names, as in "unknown metric 'brnach'; did you mean 'branch'?".
Error unknownName(StringRef What, StringRef Name, ArrayRef<StringRef> Known);

/// The entry of \p Table whose member Name is \p Name.
template <typename Entry>
Expected<const Entry &> lookUpName(StringRef What, StringRef Name,
                                   ArrayRef<Entry> Table) {
  SmallVector<StringRef> Known;
  for (const Entry &E : Table) {
    if (E.Name == Name)
      return E;
    Known.push_back(E.Name);
  }
  return unknownName(What, Name, Known);
}

} // namespace gbt

#endif // GBT_SUPPORT_SPELLING_H
