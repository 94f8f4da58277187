// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the directives of one file say by themselves, whoever includes it.

#ifndef GBT_LIB_MODEL_STEPS_H
#define GBT_LIB_MODEL_STEPS_H

#include "gbt/Conditions/MacroHistory.h"
#include "gbt/Model/Arms.h"
#include "gbt/Model/Scan.h"

namespace gbt {

/// A directive that bears on presence conditions.
struct ScanStep {
  enum class Kind : uint8_t {
    Ignored,
    OpenArm,
    Define,
    Undefine,
    Push,
    Pop,
    Include,
    PragmaOnce,
    Error,
  };

  Kind Is = Kind::Ignored;
  /// The arm that it opens.
  ArmIndex Opens = NoArm;
  /// The test of an arm, and otherwise the directive's operands. For what
  /// changes a macro, the first is its name.
  SmallVector<StringRef, 3> Tokens;
  MacroText Definition;

  bool changesMacro() const { return Is >= Kind::Define && Is <= Kind::Pop; }
};

struct FileSteps {
  std::vector<Arm> Arms;
  /// Parallel to LexedFile::Directives.
  std::vector<ScanStep> Steps;
  /// With no presence yet.
  FamilyFile Described;
  /// The step that keeps all of the file from being read twice, if any: the
  /// #define of the guard that is the first arm, or else `#pragma once`.
  const ScanStep *Seal = nullptr;
};

/// Also tells \p Macros what the file sets and derives.
FileSteps readSteps(const ScannedFile &File, decltype(Family::Macros) &Macros);

/// The operands of \p D as they are written.
StringRef textOf(const LexedFile &File, const Directive &D, unsigned Skip = 0);

} // namespace gbt

#endif // GBT_LIB_MODEL_STEPS_H
