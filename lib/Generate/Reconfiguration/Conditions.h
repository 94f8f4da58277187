// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The formulas of requests, as functions of a driver.

#ifndef GBT_LIB_GENERATE_RECONFIGURATION_CONDITIONS_H
#define GBT_LIB_GENERATE_RECONFIGURATION_CONDITIONS_H

#include "Wiring.h"

namespace gbt::reconfiguration {

/// The definition of `int NAME(void)`, which reads the fields of `spec_was` and
/// `spec_now`. \p Holds is not constant.
std::string defineCondition(StringRef Name, const Formula &Holds,
                            ArrayRef<Wire> Wires);

} // namespace gbt::reconfiguration

#endif // GBT_LIB_GENERATE_RECONFIGURATION_CONDITIONS_H
