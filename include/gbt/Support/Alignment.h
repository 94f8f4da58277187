// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Follows the elements of a sequence through an edit, as diff does with lines.
//
//   old  a b c d
//   new  a x c d y     hunks: old [1, 2) became new [1, 2); [4, 4) became [4,
//   5)
//
// Elements that occur once on both sides are matched first, as in patience
// diff. That is quick, and does not take one closing brace for another.

#ifndef GBT_SUPPORT_ALIGNMENT_H
#define GBT_SUPPORT_ALIGNMENT_H

#include "gbt/Support/LLVM.h"
#include <vector>

namespace gbt {

/// Half-open ranges of indices, of which one may be empty.
struct Hunk {
  uint32_t OldBegin = 0, OldEnd = 0, NewBegin = 0, NewEnd = 0;

  uint32_t oldSize() const { return OldEnd - OldBegin; }
  uint32_t newSize() const { return NewEnd - NewBegin; }
  bool operator==(const Hunk &) const = default;
};

/// Where two sequences of hashes differ, in order. Before, between and after
/// the hunks, they are equal.
std::vector<Hunk> findHunks(ArrayRef<uint64_t> Old, ArrayRef<uint64_t> New);

/// The same for the parts of them that \p Within names.
std::vector<Hunk> findHunks(ArrayRef<uint64_t> Old, ArrayRef<uint64_t> New,
                            Hunk Within);

} // namespace gbt

#endif // GBT_SUPPORT_ALIGNMENT_H
