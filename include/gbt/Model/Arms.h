// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The #if arms of one file, whether a build compiled them or not. The stored
// model knows only which arms were taken, so they are read from the text.
//
// All of this is cheap, and looks at no other file. Scan.h says what the arms'
// conditions come to across includes and defines.

#ifndef GBT_MODEL_ARMS_H
#define GBT_MODEL_ARMS_H

#include "gbt/Conditions/Family.h"
#include "gbt/Model/Source.h"

namespace gbt {

struct Arm {
  /// Indices into LexedFile::Directives. Where #endif is missing, Closing is
  /// past the end.
  uint32_t Opening = 0, Closing = 0;
  ArmIndex Parent = NoArm;
  /// The arm before it in its group.
  ArmIndex Previous = NoArm;
  /// If it is an include guard, the macro.
  StringRef Guard;
  /// As in FamilyArm.
  bool IsVariant = false;
};

/// In source order. The result refers to \p File.
std::vector<Arm> findArms(const LexedFile &File);

/// For each of \p Arms, whether the inclusion \p Compiled took it.
std::vector<bool> takenArms(const LexedFile &File, ArrayRef<Arm> Arms,
                            const Source &Compiled);

/// What Source::TestHash is if \p File has not changed since \p Compiled.
uint64_t hashTests(const LexedFile &File, const Source &Compiled);

/// The innermost of \p Arms around a token, or NoArm.
ArmIndex armAround(const LexedFile &File, ArrayRef<Arm> Arms, uint32_t Token);

/// The lines of the directives that open and close \p A.
std::pair<uint32_t, uint32_t> linesOf(const LexedFile &File, const Arm &A);

/// The name of \p D, and the tokens after it.
StringRef nameOf(const LexedFile &File, const Directive &D);
SmallVector<StringRef> operandsOf(const LexedFile &File, const Directive &D);

/// What the directive \p D, which opens an arm, asks, as an expression for #if.
SmallVector<StringRef> testOf(const LexedFile &File, const Directive &D);

} // namespace gbt

#endif // GBT_MODEL_ARMS_H
