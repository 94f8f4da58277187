// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The source of a driver, which is both C99 and C++. Its conditions have no
// branches, so that they add no paths to those of the code under test.

#ifndef GBT_LIB_GENERATE_RECONFIGURATION_DRIVERTEXT_H
#define GBT_LIB_GENERATE_RECONFIGURATION_DRIVERTEXT_H

#include "Wiring.h"

namespace gbt::reconfiguration {

/// The names by which goals speak of a driver. A state follows each prefix.
constexpr StringRef StartFunction = "spec_start",
                    RequestPrefix = "spec_request_", StatePrefix = "spec_in_";
/// The state, and of the last request: the state before it, whether it has
/// changed anything, and whether it was forbidden.
constexpr StringRef StateVariable = "spec_state", FromVariable = "spec_from",
                    ChangedVariable = "spec_changed",
                    ForbiddenVariable = "spec_forbidden";

struct DriverPlan {
  const FeatureModel &Model;
  const staged::Automaton &A;
  const Wiring &Wired;
  ArrayRef<staged::Request> Requests;
  /// What it includes, and the user's functions. There may be no Init.
  std::string Source;
  StringRef Function, Init;
  bool IsCXX = false;

  /// As in "Off -> Eco".
  std::string textOf(const staged::Request &R) const;
  /// That of its transition, or else of the state that it starts from.
  SourceLine placeOf(const staged::Request &R) const;
};

struct DriverText {
  std::string Text;
  /// As Driver::Checks.
  std::map<uint32_t, Remark> Checks;
};

DriverText writeDriver(const DriverPlan &Plan);

} // namespace gbt::reconfiguration

#endif // GBT_LIB_GENERATE_RECONFIGURATION_DRIVERTEXT_H
