// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The key `check` of .gbt.yaml.

#ifndef GBT_LIB_COVERAGE_GATESETTINGS_H
#define GBT_LIB_COVERAGE_GATESETTINGS_H

#include "gbt/Coverage/Settings.h"
#include "gbt/Support/YAML.h"

namespace gbt {

Error readGate(const YAMLValue &Check, Settings &S);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_GATESETTINGS_H
