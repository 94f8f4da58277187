// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the text of some sources says about macros, beyond the conditions that a
// Family holds: which names occur at all, and where they are defined.

#ifndef GBT_FEATURES_MENTIONS_H
#define GBT_FEATURES_MENTIONS_H

#include "gbt/Conditions/Family.h"
#include "gbt/Model/Source.h"
#include "llvm/ADT/StringSet.h"
#include <set>

namespace gbt {

/// A #define or an #undef.
struct MacroDirective {
  SourceLine At;
  std::string Name;
  bool Defines = false;
  bool IsFunctionLike = false;
  /// What follows the name, on one line and without comments.
  std::string Text;
};

std::optional<MacroDirective>
readMacroDirective(StringRef Path, const LexedFile &File, const Directive &D);

struct Mentions {
  /// The identifiers outside of configuration headers.
  llvm::StringSet<> Words;
  /// By the name of the macro.
  llvm::StringMap<std::vector<MacroDirective>> Directives;
  /// What includes name between angle brackets.
  std::set<std::string> AngledHeaders;
  /// Those of `#include MACRO`.
  llvm::StringSet<> IncludedMacros;

  void add(StringRef Path, const LexedFile &File, bool IsConfigHeader);
  ArrayRef<MacroDirective> directivesFor(StringRef Macro) const;
};

} // namespace gbt

#endif // GBT_FEATURES_MENTIONS_H
