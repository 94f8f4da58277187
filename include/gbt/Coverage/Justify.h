// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads the waivers of .gbt.yaml, and drafts the justifications for gaps.

#ifndef GBT_COVERAGE_JUSTIFY_H
#define GBT_COVERAGE_JUSTIFY_H

#include "gbt/Coverage/Results.h"

namespace gbt {

struct YAMLValue;

Error fromYAML(const YAMLValue &Value, NamePattern &Out);
/// Leaves AbsoluteFile to the caller.
Error fromYAML(const YAMLValue &Value, JustificationEntry &Out);

/// Writes \p Entry as an element of a list, which fromYAML reads back.
void writeYAML(raw_ostream &OS, const JustificationEntry &Entry);

struct DraftJustification {
  /// The gap that the others follow from.
  const FileObligation *Gap = nullptr;
  /// Unset if no anchor tells its code from other code.
  std::optional<Anchor> Target;
  Event Never = Event::Started;
};

/// Few justifications that stand for all the \p Gaps, and claim nothing that
/// the tests have refuted. They are in source order.
std::vector<DraftJustification>
draftJustifications(const Results &R, ArrayRef<const FileObligation *> Gaps,
                    const Lexer &Lex);

} // namespace gbt

#endif // GBT_COVERAGE_JUSTIFY_H
