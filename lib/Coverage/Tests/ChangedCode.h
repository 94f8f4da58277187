// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells which probes a test must hit to notice an edit. Where it is in doubt,
// it goes outwards: from a statement to its block, its function and its whole
// unit.
//
//   if (a) {
//     x = 1;     1 -> 2        those of the statement
//     int y;     int -> long   those of the block, which is y's scope
//   }

#ifndef GBT_LIB_COVERAGE_TESTS_CHANGEDCODE_H
#define GBT_LIB_COVERAGE_TESTS_CHANGEDCODE_H

#include "ProjectNames.h"
#include "gbt/Model/Unit.h"
#include "gbt/Support/Alignment.h"
#include "llvm/ADT/BitVector.h"

namespace gbt {

/// How the tokens of a recorded text differ from those of another.
struct TokenEdits {
  TokenEdits(const LexedFile &Recorded, const LexedFile &Other);

  struct Side {
    const LexedFile *File;
    std::vector<StringRef> W;
    llvm::BitVector IsDirective;
  };
  Side Old, New;
  std::vector<Hunk> Hunks;
};

struct ChangedCode {
  enum class Kind : uint8_t {
    /// In an #if arm that the unit skipped.
    Skipped,
    /// Only a test that hits one of Probes can notice.
    Items,
    /// Any test that loads the unit can.
    Unit,
  };

  Kind Is = Kind::Unit;
  /// What has changed, as in "a directive".
  std::string What;
  /// In order.
  std::vector<ProbeIndex> Probes;
};

/// \p H is one of the hunks of \p Edits, whose old side is the source with the
/// index \p Source of \p U, with the live tokens \p Live.
ChangedCode classifyEdit(const Unit &U, uint32_t Source,
                         ArrayRef<uint32_t> Live, const TokenEdits &Edits,
                         const Hunk &H, const ProjectNames &Project);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_TESTS_CHANGEDCODE_H
