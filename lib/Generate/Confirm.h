// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The last word on a test has the file as it is written: built by a real
// compiler, under AddressSanitizer and UndefinedBehaviorSanitizer, and measured
// like any other test.

#ifndef GBT_LIB_GENERATE_CONFIRM_H
#define GBT_LIB_GENERATE_CONFIRM_H

#include "Workbench.h"

namespace gbt {

struct Confirmation {
  /// By name, the tests that do not build, fail, or trip a sanitizer, and how.
  std::map<std::string, std::string> Rejected;
  /// What the others cover; empty if that could not be measured.
  std::vector<MeasuredFunction> Measured;
  /// Why they could not be built or run at all; or empty.
  std::string Failure;
  /// That is the fault of the file, and not for lack of time.
  bool IsBroken = false;
};

Confirmation confirm(const Workbench &Bench, ArrayRef<WrittenTest> Tests);

} // namespace gbt

#endif // GBT_LIB_GENERATE_CONFIRM_H
