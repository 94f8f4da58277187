// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads the waivers that are written in the comments of a source: the markers
// of lcov and gcovr, and our own `gbt-justify`. It knows text, and no items.

#ifndef GBT_LIB_COVERAGE_WAIVERS_COMMENTS_H
#define GBT_LIB_COVERAGE_WAIVERS_COMMENTS_H

#include "gbt/Coverage/Metrics.h"
#include "gbt/Coverage/SourceFile.h"

namespace gbt {

/// Where a word in a comment stands.
struct CommentPlace {
  Position At;
  /// The first token after the comment, or the number of tokens.
  uint32_t NextToken = 0;
  /// It is on the same logical line as the token before it.
  bool FollowsCode = false;
  /// The directive that holds it, if any.
  const Directive *Within = nullptr;
};

struct Marker : CommentPlace {
  enum class Scope : uint8_t { Everything, Branches, Handlers };
  enum class Form : uint8_t {
    Line,
    /// From a START up to, and without, the line of its STOP.
    Region,
    Function,
    /// The branches that lead to the line.
    Source,
    /// The branches of the line that were not taken.
    WithoutHit,
  };

  StringRef Name;
  Scope Takes = Scope::Everything;
  Form Is = Form::Line;
  /// It has no effect if the code ran.
  bool MustNotRun = false;
  uint32_t LastLine = 0;
  /// For WithoutHit, the figures that it expects.
  uint32_t Missed = 0, Total = 0;
  /// If not empty, why it has no effect.
  std::string Mistake;

  /// As Waiver::Reason has it, for a marker of lines.
  std::string reason() const {
    return Is == Form::Line ? Name.str()
                            : (Name + " up to line " + Twine(LastLine)).str();
  }
};

struct JustifyingComment : CommentPlace {
  /// What stands in its parentheses, as in `(n < 0 never true)`.
  std::string Code;
  std::optional<Event> Never;
  std::string Reason;
  /// If not empty, why it has no effect.
  std::string Mistake;
};

std::vector<Marker> findMarkers(const SourceFile &File);
std::vector<JustifyingComment> findJustifications(const SourceFile &File);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_WAIVERS_COMMENTS_H
