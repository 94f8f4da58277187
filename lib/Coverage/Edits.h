// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which tokens of a file an edit has touched. Lines are compared by their
// tokens, so comments, spacing, line endings and line breaks are no edit.

#ifndef GBT_LIB_COVERAGE_EDITS_H
#define GBT_LIB_COVERAGE_EDITS_H

#include "gbt/Model/Source.h"
#include "llvm/ADT/BitVector.h"

namespace gbt {

/// Its indices are those of the new file's tokens.
class Edits {
public:
  Edits(const LexedFile &Old, const LexedFile &New);

  bool empty() const { return Written.none() && FollowsCut.none(); }
  /// The tokens on new or changed lines.
  const llvm::BitVector &written() const { return Written; }
  /// Whether one of these tokens is written, or lines were cut between them.
  bool touch(uint32_t First, uint32_t Last) const;

private:
  llvm::BitVector Written, FollowsCut;
};

} // namespace gbt

#endif // GBT_LIB_COVERAGE_EDITS_H
