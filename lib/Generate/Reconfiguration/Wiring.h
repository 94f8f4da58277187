// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How the items of a staged model show in the code:
//
//   bound          macro                                   variable
//   statically     as for any feature                      none
//   dynamically    none                                    the user's
//   either way     its value, or undefined to leave it     the user's
//
// Where a variable may start with several values, a macro of the driver's own
// chooses one. So a product of the family is an initial configuration.

#ifndef GBT_LIB_GENERATE_RECONFIGURATION_WIRING_H
#define GBT_LIB_GENERATE_RECONFIGURATION_WIRING_H

#include "gbt/Features/Options.h"
#include "gbt/Features/Requests.h"

namespace gbt::reconfiguration {

/// One observable, as the driver gets it.
struct Wire {
  staged::Observable Seen;
  /// An identifier that no other wire has.
  std::string Name;
  /// An expression of the user's. Without one, it is what the macro says.
  std::string Variable;
  /// Each is empty if there is none. The second gives the first value of a
  /// variable, unless the first is defined.
  std::string Macro, InitialMacro;
  /// The first value of a variable if neither macro is defined.
  int64_t Initial = 0;
  /// A macro without which the variable need not exist.
  std::string Guard;
  /// Of an attribute: its values, and the wire of its owner unless that is
  /// core.
  const staged::Domain *Values = nullptr;
  std::optional<size_t> Owner;
};

struct Wiring {
  std::vector<Wire> Wires;
  /// An identifier for each state, no two of them equal.
  std::vector<std::string> States;
  /// A plain model of the initial configurations, whose features have macros.
  FeatureModel Initial;
};

/// The result refers to \p Model.
Expected<Wiring> wireUp(const FeatureModel &Model, const staged::Automaton &A,
                        const FeatureOptions &Options);

} // namespace gbt::reconfiguration

#endif // GBT_LIB_GENERATE_RECONFIGURATION_WIRING_H
