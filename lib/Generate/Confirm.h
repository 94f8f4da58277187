// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The last word on a test has the file as it is written: built by a real
// compiler, under AddressSanitizer and UndefinedBehaviorSanitizer, and measured
// like any other test.

#ifndef GBT_LIB_GENERATE_CONFIRM_H
#define GBT_LIB_GENERATE_CONFIRM_H

#include "Trial.h"
#include "Workbench.h"

namespace gbt {

struct Confirmation : TrialResult {
  /// What the tests that are left cover; empty if that could not be measured.
  std::vector<MeasuredFunction> Measured;
};

Confirmation confirm(const Workbench &Bench, ArrayRef<WrittenTest> Tests);

} // namespace gbt

#endif // GBT_LIB_GENERATE_CONFIRM_H
