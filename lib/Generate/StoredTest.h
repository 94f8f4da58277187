// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A test as suite.json keeps it. Functions and globals go by their names, so a
// later run can take it up although the code has changed.

#ifndef GBT_LIB_GENERATE_STOREDTEST_H
#define GBT_LIB_GENERATE_STOREDTEST_H

#include "gbt/Generate/Test.h"
#include "llvm/Support/JSON.h"

namespace gbt {

/// \p T must have no closing steps.
llvm::json::Value storeTest(const Interface &Api, const Test &T);

/// The result is well formed. There is none if \p Stored calls what \p Api
/// lacks.
std::optional<Test> restoreTest(const Interface &Api,
                                const llvm::json::Value &Stored);

} // namespace gbt

#endif // GBT_LIB_GENERATE_STOREDTEST_H
