// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the directives of some sources say about all their configurations at
// once. Model/Scan.h works it out.
//
// Conditions speak of the macros as they are *before* the sources touch them:
// as the command line, the compiler or the configuration header sets them.
//
//   #ifdef TLS
//   #define CRYPTO
//   #endif
//   #ifdef CRYPTO       written:  defined(CRYPTO)
//                       presence: defined(TLS) || defined(CRYPTO)

#ifndef GBT_CONDITIONS_FAMILY_H
#define GBT_CONDITIONS_FAMILY_H

#include "gbt/Conditions/Condition.h"
#include <map>

namespace gbt {

struct SourceLine {
  std::string Path;
  uint32_t Line = 0;

  auto operator<=>(const SourceLine &) const = default;
};

/// Index into the arms of one file, which are in source order.
using ArmIndex = uint32_t;
constexpr ArmIndex NoArm = ~ArmIndex(0);

/// The text from an #if, #elif or #else to the next directive of its group.
struct FamilyArm {
  /// Those of the two directives.
  uint32_t Line = 0, EndLine = 0;
  /// The arm around it.
  ArmIndex Parent = NoArm;
  /// It is an include guard.
  bool IsGuard = false;
  /// It counts for the metric `variant`: it holds code, is no include guard,
  /// and is not switched off for good, as by `#if 0`.
  bool IsVariant = false;
  /// What this directive and those around it ask, with no macro expanded.
  Condition Written;
  /// When some unit compiles it. It may be large, and is not simplified.
  Condition Presence = Condition::constant(false);
};

struct FamilyFile {
  /// When some unit includes it.
  Condition Presence = Condition::constant(false);
  std::vector<FamilyArm> Arms;
};

/// An #error.
struct FamilyError {
  SourceLine At;
  std::string Message;
  /// When it stops some unit.
  Condition Presence;
};

struct FamilyMacro {
  enum class Kind : uint8_t {
    /// The user sets it.
    Feature,
    /// The sources define it themselves, other than as a default. Nothing keeps
    /// a user from setting it too, so conditions still ask about it.
    Derived,
    /// The compiler or a system header sets it.
    Platform,
  };

  Kind Is = Kind::Feature;
  /// The directives that test it, in order.
  std::vector<SourceLine> Tests;
  /// Where a configuration header defines or undefines it, if only in a
  /// comment.
  std::optional<SourceLine> Setting;
  /// What that header defines it as, if it does. Without a setting, what a
  /// command line or the platform of a measured build defined it as.
  std::optional<std::string> Value;
};

StringRef name(FamilyMacro::Kind K);

struct Family {
  /// By path, all that some configuration may read.
  std::map<std::string, FamilyFile, std::less<>> Files;
  /// Ordered by place.
  std::vector<FamilyError> Errors;
  /// By name, those that a directive tests, a condition asks about, or a
  /// configuration header sets. Include guards and that header's named
  /// constants are not among them.
  std::map<std::string, FamilyMacro, std::less<>> Macros;
};

} // namespace gbt

#endif // GBT_CONDITIONS_FAMILY_H
