// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Not all that a configuration header defines is a feature:
//
//   #define MODE_FAST 1       a named constant
//   #define MODE_SLOW 2       another, since it has the same prefix
//   #define MODE MODE_FAST    the feature that chooses among them
//
// To take a feature for a constant would make live arms look dead. So a macro
// stays a feature if a condition does anything but compare it with its chooser.

#ifndef GBT_LIB_MODEL_NAMEDCONSTANTS_H
#define GBT_LIB_MODEL_NAMEDCONSTANTS_H

#include "gbt/Conditions/Family.h"
#include "llvm/ADT/StringMap.h"

namespace gbt {

class NamedConstants {
public:
  /// \p Atoms are those of all presence conditions.
  NamedConstants(const decltype(Family::Macros) &Macros, ArrayRef<Atom> Atoms);

  bool empty() const { return Values.empty(); }
  bool contains(StringRef Macro) const { return Values.contains(Macro); }
  /// What \p A comes to, if it is a comparison with a named constant.
  std::optional<Condition> resolve(const Atom &A) const;

private:
  llvm::StringMap<std::string> Values;
};

} // namespace gbt

#endif // GBT_LIB_MODEL_NAMEDCONSTANTS_H
