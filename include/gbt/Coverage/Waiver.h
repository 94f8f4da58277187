// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The user's word that some obligations need not be met.
//
// An *exclusion* takes them out of the figures, whether they were met or not. A
// *justification* gives a reason why they cannot be met. They stay in the
// total, are counted apart from the covered ones, and satisfy a gate.

#ifndef GBT_COVERAGE_WAIVER_H
#define GBT_COVERAGE_WAIVER_H

#include "gbt/Coverage/Metrics.h"
#include "gbt/Coverage/SourceFile.h"

namespace gbt {

struct Waiver {
  enum class Kind : uint8_t { Marker, Macro, Function, Justification };

  /// What is wrong with a justification. One that is flagged justifies nothing,
  /// and has a caveat that says why.
  enum class Flag : uint8_t {
    None,
    /// Its code is gone, or cannot be told from other code.
    Stale,
    /// The tests did what it says that they cannot do.
    Ran,
    /// It is malformed, or has no reason.
    Refused,
  };

  Kind Is = Kind::Marker;
  /// For a justification the user's words, in any encoding. Otherwise ours, as
  /// in "LCOV_EXCL_LINE" or "macro 'assert'".
  std::string Reason;
  /// Where it is written: in a source, in .gbt.yaml, or (empty) in a flag.
  std::string Path;
  Position At;
  /// The code of a justification, if that was found, and what is said never to
  /// happen to it.
  Range Code;
  Event Never = Event::Started;
  Flag Flagged = Flag::None;

  bool isJustification() const { return Is == Kind::Justification; }
};

StringRef name(Waiver::Kind K);
StringRef name(Waiver::Flag F);

} // namespace gbt

#endif // GBT_COVERAGE_WAIVER_H
