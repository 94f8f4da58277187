// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How a compiler, its flags or a configuration header set macros.

#ifndef GBT_FEATURES_MACROSETTINGS_H
#define GBT_FEATURES_MACROSETTINGS_H

#include "gbt/Support/LLVM.h"
#include <map>
#include <optional>
#include <string>

namespace gbt {

struct MacroSetting {
  bool IsDefined = false;
  /// What it is defined as; or what a comment or a default suggests.
  std::string Text;

  bool operator==(const MacroSetting &) const = default;
};

using MacroSettings = std::map<std::string, MacroSetting, std::less<>>;

/// The defined ones of \p Macros that \p Text names, or that these name in
/// turn.
MacroSettings macrosBehind(StringRef Text, const MacroSettings &Macros);

/// What #if makes of \p Text, if that depends on nothing but the defined ones
/// of \p Macros. A number beyond 63 bits counts as the largest.
std::optional<int64_t> numberIn(StringRef Text, const MacroSettings &Macros);

/// As in `\044`, for a literal of C.
std::string octalEscape(unsigned char C);

} // namespace gbt

#endif // GBT_FEATURES_MACROSETTINGS_H
