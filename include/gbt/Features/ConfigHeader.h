// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A configuration header, as far as it sets macros. A sample is written as a
// copy of it in which only the lines of the differing macros have changed, so
// that its guard, includes, checks and line numbers stay.

#ifndef GBT_FEATURES_CONFIGHEADER_H
#define GBT_FEATURES_CONFIGHEADER_H

#include "gbt/Support/LLVM.h"
#include <map>
#include <string>
#include <vector>

namespace gbt {

struct MacroSetting {
  bool IsDefined = false;
  /// What it is defined as; or what a line that is commented out suggests.
  std::string Text;

  bool operator==(const MacroSetting &) const = default;
};

using MacroSettings = std::map<std::string, MacroSetting, std::less<>>;

class ConfigHeader {
public:
  ConfigHeader(std::string Path, StringRef Text);
  static Expected<ConfigHeader> read(StringRef Path);

  StringRef path() const { return Path; }
  const MacroSettings &settings() const { return Settings; }

  /// Writes the header with those of \p Wanted that it sets, and with new lines
  /// at its top for \p Added.
  void write(const MacroSettings &Wanted, const MacroSettings &Added,
             raw_ostream &OS) const;

private:
  /// One line, with those that backslashes join to it.
  struct Line {
    std::string Text;
    /// If the line defines or undefines one, if only in a comment.
    std::string Macro;
    bool IsLive = false;
    /// Where the directive lies in Text, with the comment that disables it.
    size_t Begin = 0, End = 0;
  };

  void readDirective(Line &L);

  std::string Path;
  bool HasByteOrderMark;
  std::vector<Line> Lines;
  MacroSettings Settings;
};

} // namespace gbt

#endif // GBT_FEATURES_CONFIGHEADER_H
