// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Has the code of a family ask SwitchHook wherever it depends on the product.

#ifndef GBT_LIB_GENERATE_SUBJECT_SWITCHES_H
#define GBT_LIB_GENERATE_SUBJECT_SWITCHES_H

#include "gbt/Generate/Subject.h"

namespace gbt {

/// What stands in an overlay for the value of a switch. It needs no
/// declaration, and is no constant.
std::string switchExpression(uint32_t Switch);

/// Does so for each such expression, and for each read of the \p Variables, by
/// their symbols.
void addSwitches(llvm::Module &Code,
                 ArrayRef<std::pair<std::string, uint32_t>> Variables);

} // namespace gbt

#endif // GBT_LIB_GENERATE_SUBJECT_SWITCHES_H
