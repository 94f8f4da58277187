// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Preprocesses units in all their configurations at once, to find the presence
// condition of every #if arm. It reads only directives, but those of skipped
// arms too, and does not enter system headers. Its effort is bounded: what it
// cannot follow within that bound becomes opaque.
//
// The files may come from the disk or from a session, so the caller finds them.

#ifndef GBT_MODEL_SCAN_H
#define GBT_MODEL_SCAN_H

#include "gbt/Conditions/Family.h"
#include "gbt/Model/Source.h"

namespace gbt {

/// A condition in a file's code, as that of `if (ENABLE_X)`.
struct Question {
  uint32_t Token = 0;
  Condition Written;
  /// The scan's answer: when the token is compiled and the condition holds.
  Condition Presence = Condition::constant(false);
};

struct ScannedFile {
  /// Its key in Family::Files.
  std::string Path;
  const LexedFile *Lexed = nullptr;
  /// The macros that it sets are features, whatever values it gives them.
  bool IsConfigHeader = false;
  /// Ordered by token.
  std::vector<Question> Questions;
};

struct IncludeRequest {
  ScannedFile *From = nullptr;
  const Directive *By = nullptr;
  /// With its quotes or angle brackets; or a macro that the configuration sets.
  std::string Name;
};

/// Returns null for a system header, and for a file that cannot be found.
using IncludeFinder = llvm::function_ref<ScannedFile *(const IncludeRequest &)>;

/// The files that it is given must outlive it.
class Scanner {
public:
  /// \p Outside is what builds found about the macros that their sources test.
  /// Other macros are the platform's if their names suggest so.
  explicit Scanner(ArrayRef<OutsideMacro> Outside);
  ~Scanner();

  /// \p Roots are the forced includes of a unit, and then its main file.
  void scanUnit(ArrayRef<ScannedFile *> Roots, IncludeFinder Find);
  bool hasScanned(const ScannedFile &File) const;

  Family finish() &&;

private:
  class State;
  std::unique_ptr<State> S;
};

} // namespace gbt

#endif // GBT_MODEL_SCAN_H
