// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A configuration header, as far as it sets macros. A sample is written as a
// copy of it in which only the lines of the differing macros have changed, so
// that its guard, includes and checks stay.
//
//   #define A            a setting
//   // #define B 4       a setting that is off, and suggests a value
//   #ifdef A
//   #define C            no setting: it is part of the conditions, and stays
//   #endif

#ifndef GBT_FEATURES_CONFIGHEADER_H
#define GBT_FEATURES_CONFIGHEADER_H

#include "gbt/Conditions/Family.h"
#include "gbt/Features/MacroSettings.h"
#include "gbt/Model/Source.h"

namespace gbt {

class ConfigHeader {
public:
  /// \p Arms are those that a scan has found in \p File.
  ConfigHeader(std::string Path, const LexedFile &File,
               ArrayRef<FamilyArm> Arms);

  StringRef path() const { return Path; }
  const MacroSettings &settings() const { return Settings; }
  /// Whether a line of it can be rewritten to set \p Macro.
  bool hasLineFor(StringRef Macro) const;

  /// Writes the header with those of \p Wanted that it has lines for, and with
  /// new lines at its top for \p Added.
  void write(const MacroSettings &Wanted, const MacroSettings &Added,
             raw_ostream &OS) const;

private:
  /// A #define or an #undef, if only in a comment.
  struct Line {
    std::string Macro;
    bool IsLive = false;
    /// Where it lies in Text, with the comment that disables it.
    size_t Begin = 0, End = 0;
  };

  void readComment(StringRef Comment, bool IsConditional);

  std::string Path, Text;
  /// Where new lines go: at the start, or behind that of the include guard.
  size_t Top = 0;
  /// In order. None is under a condition, but for a default's own.
  std::vector<Line> Lines;
  MacroSettings Settings;
};

} // namespace gbt

#endif // GBT_FEATURES_CONFIGHEADER_H
