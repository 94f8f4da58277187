// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef GBT_LIB_COVERAGE_TESTS_TESTSETTINGS_H
#define GBT_LIB_COVERAGE_TESTS_TESTSETTINGS_H

#include "gbt/Coverage/Settings.h"
#include "gbt/Support/YAML.h"

namespace gbt {

/// Read the keys `hints` and `select` of .gbt.yaml.
Error readHintSettings(const YAMLValue &Hints, Settings &S);
Error readSelectSettings(const YAMLValue &Select, Settings &S);

} // namespace gbt

#endif // GBT_LIB_COVERAGE_TESTS_TESTSETTINGS_H
