// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The waivers that are written outside the sources, in flags and .gbt.yaml.

#ifndef GBT_COVERAGE_WAIVEROPTIONS_H
#define GBT_COVERAGE_WAIVEROPTIONS_H

#include "gbt/Coverage/Metrics.h"
#include "gbt/Coverage/SourceFile.h"

namespace gbt {

/// The name of a macro or function, or a glob.
struct NamePattern {
  std::string Text;
  /// Where it is written; empty for a flag.
  std::string Path;
  Position At;
};

/// Names an item by its tokens, so that it can be found again after an edit.
///
///   int parse(Reader *r) {      Function  parse
///     while (more(r)) {         Within    while (more(r))
///       rc = next(r);           After     rc = next(r)
///       if (rc < 0)             Code      if (rc < 0)
///
/// Each part only narrows the choice, and none ranks it. So an anchor that fits
/// one item cannot slip to another when the first is deleted.
struct Anchor {
  std::string Function;
  /// If empty, the function itself.
  std::string Code;
  /// The innermost of the constructs around the code, from the outside in.
  std::vector<std::string> Within;
  /// The statement before the code, or before one that holds it.
  std::string After;
};

/// An entry of the list `justifications`.
struct JustificationEntry {
  /// As it is written, and made absolute.
  std::string File, AbsoluteFile;
  Anchor Target;
  Event Never = Event::Started;
  std::string Reason;
  /// Where the entry is written.
  std::string Path;
  Position At;
};

struct WaiverOptions {
  /// Of every kind, also those in the sources.
  bool IgnoresAll = false;
  bool IgnoresMarkers = false;
  std::vector<NamePattern> Macros, Functions;
  std::vector<JustificationEntry> Justifications;
};

} // namespace gbt

#endif // GBT_COVERAGE_WAIVEROPTIONS_H
